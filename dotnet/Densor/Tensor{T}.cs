using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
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
    private readonly Memory<T> _memory;

    /// <summary>The array behind the memory, if there is one, and where the memory starts in it.</summary>
    private readonly T[]? _array;
    private readonly int _arrayStart;

    /// <summary>The layout must lie within the memory.</summary>
    internal Tensor(Memory<T> memory, Layout layout)
        : base(layout)
    {
        _memory = memory;
        // Memory over a covariant array would let a write break the array's type; its own span refuses that.
        if (MemoryMarshal.TryGetArray<T>(memory, out ArraySegment<T> segment) && (typeof(T).IsValueType || segment.Array!.GetType() == typeof(T[])))
        {
            (_array, _arrayStart) = (segment.Array, segment.Offset);
        }

        _inline = new InlineLayout(layout, _array is null ? null : _arrayStart);
    }

    /// <inheritdoc/>
    public sealed override Type ElementType => typeof(T);

    internal sealed override DType DType => DTypes.Of<T>();

    private protected Memory<T> Memory => _memory;

    private Span<T> Span
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => _array is null
            ? _memory.Span
            : MemoryMarshal.CreateSpan(ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(_array), _arrayStart), _memory.Length);
    }

    private string DebuggerText => TensorText.Summarise(this, oneLine: true);

    /// <summary>A tensor of rank 0, so that a value can stand where a tensor does: <c>t[mask] = 0</c>.</summary>
    public static implicit operator Tensor<T>(T value) => new DenseTensor<T>(new[] { value }, new Layout([], 0));

    /// <summary>The type, the shape and the values, the same in every culture. Long axes are elided as NumPy does.</summary>
    public sealed override string ToString() => TensorText.Summarise(this, oneLine: false);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal sealed override Borrowed Borrow() => Borrowed.Of<T>(Span, Layout.Axes, Layout.Offset, this);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Borrowed BorrowValues()
    {
        Numeric<T>();
        return Borrow();
    }

    /// <summary>Another layout within the same memory.</summary>
    internal Tensor<T> View(Layout layout) => new(_memory, layout);
}
