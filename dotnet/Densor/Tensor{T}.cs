using System.Buffers;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

/// <summary>A strided view of memory. Every operation takes every layout.</summary>
/// <typeparam name="T">
/// Any type, for creating, viewing, indexing and copying. Operations on values need <c>bool</c>, one of the eight integer
/// types, <see cref="Half"/>, <see cref="BF16"/>, <c>float</c> or <c>double</c>, and throw <see cref="NotSupportedException"/> otherwise.
/// </typeparam>
[DebuggerDisplay("{DebuggerText,nq}")]
public partial class Tensor<T> : Tensor
{
    private readonly Storage<T> _storage;

    /// <summary>The layout must lie within the memory.</summary>
    internal Tensor(Memory<T> memory, Layout layout)
        : this(new Storage<T>(memory), layout)
    {
    }

    private protected Tensor(in Storage<T> storage, Layout layout)
        : base(layout)
    {
        _storage = storage;
    }

    /// <inheritdoc/>
    public sealed override Type ElementType => typeof(T);

    internal sealed override DType DType => DTypes.Of<T>();

    /// <summary>All the memory that the layout lies in.</summary>
    private protected Memory<T> Memory => _storage.Memory;

    private string DebuggerText => TensorText.Summarise(this, oneLine: true);

    /// <summary>A tensor of rank 0, so that a value can stand where a tensor does: <c>t[mask] = 0</c>.</summary>
    public static implicit operator Tensor<T>(T value) => new DenseTensor<T>(new[] { value }, new Layout([], 0));

    /// <summary>The type, the shape and the values, the same in every culture. Long axes are elided as NumPy does.</summary>
    public sealed override string ToString() => TensorText.Summarise(this, oneLine: false);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal sealed override Borrowed Borrow() => Borrowed.Of<T>(_storage.Span, Layout.Axes, Layout.Offset, this);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Borrowed BorrowValues()
    {
        Numeric<T>();
        return Borrow();
    }

    /// <summary>Pins all the memory that the layout lies in.</summary>
    internal MemoryHandle Pin() => Memory.Pin();

    /// <summary>Another layout within the same memory.</summary>
    internal Tensor<T> View(Layout layout) => new(_storage, layout);
}
