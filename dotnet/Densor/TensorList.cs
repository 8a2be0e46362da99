using System.Buffers;
using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>Any number of tensors, pinned and described until it is disposed. An export takes <see cref="Items"/> and <see cref="Count"/>.</summary>
/// <remarks>It allocates nothing managed once warm. Its pools are of .NET's own types: one of ours could keep a plugin loaded.</remarks>
internal unsafe ref struct TensorList(int count)
{
    /// <summary>A copy, since another thread could change the list. It also keeps the owners of native memory alive, as a pin need not.</summary>
    private readonly object[] _tensors = ArrayPool<object>.Shared.Rent(count);
    private readonly MemoryHandle[] _pins = ArrayPool<MemoryHandle>.Shared.Rent(count);
    private int _pinned;

    public ListedTensor* Items { get; private set; }

    public readonly nuint Count => (nuint)count;

    /// <exception cref="ArgumentException">A tensor is null.</exception>
    public static TensorList Of<T>(scoped ReadOnlySpan<Tensor<T>> tensors, string name)
    {
        var list = new TensorList(tensors.Length);
        try
        {
            list.Describe(tensors, name);
            return list;
        }
        catch
        {
            list.Dispose();
            throw;
        }
    }

    public readonly void Dispose()
    {
        NativeMemory.Free(Items);
        foreach (ref MemoryHandle pin in _pins.AsSpan(0, _pinned))
        {
            pin.Dispose();
        }

        ArrayPool<MemoryHandle>.Shared.Return(_pins, clearArray: true);
        ArrayPool<object>.Shared.Return(_tensors, clearArray: true);
    }

    private void Describe<T>(scoped ReadOnlySpan<Tensor<T>> tensors, string name)
    {
        long axes = 0;
        for (int i = 0; i < count; i++)
        {
            Tensor<T> tensor = tensors[i] ?? throw new ArgumentNullException(name, FormattableString.Invariant($"tensor {i} is null"));
            _tensors[i] = tensor;
            axes += 2 * tensor.Rank;
        }

        Items = (ListedTensor*)NativeMemory.Alloc((nuint)(((long)count * sizeof(ListedTensor)) + (axes * sizeof(nint))));
        var layout = (nint*)(Items + count);
        for (int i = 0; i < count; i++)
        {
            var tensor = (Tensor<T>)_tensors[i];
            _pins[i] = tensor.Pin();
            _pinned++;
            tensor.Borrow().Describe((byte*)_pins[i].Pointer, layout, &Items[i].Pinned);
            layout += 2 * tensor.Rank;
        }
    }
}
