using System.Buffers;
using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>Any number of tensors, pinned and described until it is disposed. An export takes <see cref="Items"/> and <see cref="Count"/>.</summary>
internal sealed unsafe class TensorList : IDisposable
{
    private readonly Tensor[] _tensors;
    private readonly MemoryHandle[] _pins;

    private TensorList(Tensor[] tensors)
    {
        _tensors = tensors;
        _pins = new MemoryHandle[tensors.Length];
        long axes = tensors.Sum(tensor => 2L * tensor.Rank);
        Items = (ListedTensor*)NativeMemory.Alloc((nuint)(((long)tensors.Length * sizeof(ListedTensor)) + (axes * sizeof(nint))));
    }

    public ListedTensor* Items { get; private set; }

    public nuint Count => (nuint)_tensors.Length;

    /// <exception cref="ArgumentException">A tensor is null.</exception>
    public static TensorList Of<T>(ReadOnlySpan<Tensor<T>> tensors, string name)
    {
        // A copy, since another thread could change the list.
        Tensor<T>[] own = tensors.ToArray();
        int missing = Array.FindIndex(own, tensor => tensor is null);
        var list = new TensorList(missing < 0 ? own : throw new ArgumentNullException(name, FormattableString.Invariant($"tensor {missing} is null")));
        try
        {
            var layout = (nint*)(list.Items + own.Length);
            for (int i = 0; i < own.Length; layout += 2 * own[i++].Rank)
            {
                list._pins[i] = own[i].Pin();
                own[i].Borrow().Describe((byte*)list._pins[i].Pointer, layout, &list.Items[i].Pinned);
            }

            return list;
        }
        catch
        {
            list.Dispose();
            throw;
        }
    }

    public void Dispose()
    {
        NativeMemory.Free(Items);
        Items = null;
        foreach (ref MemoryHandle pin in _pins.AsSpan())
        {
            pin.Dispose();
        }

        // A pin need not keep the owner of native memory alive.
        GC.KeepAlive(_tensors);
    }
}
