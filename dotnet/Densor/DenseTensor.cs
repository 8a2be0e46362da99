using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

/// <summary>A tensor whose elements fill <see cref="Buffer"/>: row-major, or column-major with <c>reverseStride</c>.</summary>
/// <typeparam name="T">The element type.</typeparam>
public sealed partial class DenseTensor<T> : Tensor<T>
{
    /// <summary>A tensor of rank 1 with <paramref name="length"/> default elements.</summary>
    /// <exception cref="OverflowException"><paramref name="length"/> is negative, as for an array.</exception>
    public DenseTensor(int length)
        : this([length >= 0 ? length : throw new OverflowException(FormattableString.Invariant($"the length {length} is negative"))])
    {
    }

    /// <summary>A tensor of default elements, stored column-major if <paramref name="reverseStride"/>.</summary>
    /// <exception cref="ArgumentException">A size is negative, the rank is above 32, or an array cannot hold the elements.</exception>
    public DenseTensor(ReadOnlySpan<int> dimensions, bool reverseStride = false)
        : this(Layout.Sized(dimensions).Dense(reverseStride))
    {
    }

    /// <summary>A tensor that shares <paramref name="memory"/>, which is column-major if <paramref name="reverseStride"/>.</summary>
    /// <exception cref="ArgumentException">A size is negative, the rank is above 32, or the memory has another length.</exception>
    public DenseTensor(Memory<T> memory, ReadOnlySpan<int> dimensions, bool reverseStride = false)
        : base(memory, Layout.Sized(dimensions).Dense(reverseStride, memory.Length))
    {
    }

    internal DenseTensor(Memory<T> memory, Layout dense)
        : base(memory, dense)
    {
    }

    internal DenseTensor(in Storage<T> storage, Layout dense)
        : base(storage, dense)
    {
    }

    private DenseTensor(Layout dense)
        : base(new Storage<T>(new T[Layout.Count(dense.Dimensions)]), dense) => AdviseFresh();

    /// <summary>The elements in flat order. The memory is the tensor's own.</summary>
    public Memory<T> Buffer => Memory;

    internal override Layout DenseLayout => Layout;

    /// <summary>For C# to fill. It holds old data, and must not reach a user until all of it is written.</summary>
    internal static DenseTensor<T> Unwritten(ReadOnlySpan<int> dimensions, bool reverseStride = false)
    {
        Layout dense = Layout.Sized(dimensions).Dense(reverseStride);
        var tensor = new DenseTensor<T>(new Storage<T>(GC.AllocateUninitializedArray<T>((int)Layout.Count(dimensions))), dense);
        tensor.AdviseFresh();
        return tensor;
    }

    private void AdviseFresh()
    {
        // The kernels have their own, higher threshold; this one spares small tensors the call.
        if (Length * Unsafe.SizeOf<T>() >= 1 << 20 && !RuntimeHelpers.IsReferenceOrContainsReferences<T>())
        {
            Kernels.Advise(Borrow());
        }
    }
}
