using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

/// <summary>A tensor of any element type, and the home of the static operations. No tensor needs disposing.</summary>
public abstract partial class Tensor
{
    private protected Tensor(Layout layout)
    {
        Layout = layout;
        Length = Layout.Count(layout.Dimensions);
    }

    /// <summary>The type of the elements.</summary>
    public abstract Type ElementType { get; }

    /// <summary>The number of axes, from 0 to 32.</summary>
    public int Rank => Layout.Rank;

    /// <summary>The number of elements: 1 for rank 0, and 0 if any axis is empty.</summary>
    public long Length { get; }

    /// <summary>The size of each axis.</summary>
    public ReadOnlySpan<int> Dimensions => Layout.Dimensions;

    /// <summary>How many elements apart neighbours along each axis are in memory. A view's may be negative or zero.</summary>
    public ReadOnlySpan<int> Strides => Layout.Strides;

    /// <summary>Whether storage and flat order are column-major. Only a <see cref="DenseTensor{T}"/>'s can be.</summary>
    public bool IsReversedStride => Layout.IsReversed;

    internal Layout Layout { get; }

    /// <summary>The layout for a new result of this shape to share, if this tensor is dense.</summary>
    internal virtual Layout DenseLayout => default;

    internal abstract DType DType { get; }

    /// <summary>Wraps memory as a row-major tensor, without copying it.</summary>
    /// <typeparam name="T">Any element type.</typeparam>
    /// <param name="memory">The memory, which the tensor shares.</param>
    /// <param name="dimensions">The size of each axis.</param>
    /// <exception cref="ArgumentException">A size is negative, the rank is above 32, or the memory has another length.</exception>
    public static DenseTensor<T> FromMemory<T>(Memory<T> memory, ReadOnlySpan<int> dimensions) => new(memory, dimensions);

    /// <inheritdoc cref="FromMemory{T}(Memory{T}, ReadOnlySpan{int})"/>
    public static DenseTensor<T> FromMemory<T>(T[] memory, ReadOnlySpan<int> dimensions)
    {
        ArgumentNullException.ThrowIfNull(memory);
        return new(memory, dimensions);
    }

    /// <summary>Wraps memory in any strided layout, without copying it.</summary>
    /// <typeparam name="T">Any element type.</typeparam>
    /// <param name="memory">The memory, which the tensor shares.</param>
    /// <param name="dimensions">The size of each axis.</param>
    /// <param name="strides">The stride of each axis, in elements and of any sign.</param>
    /// <param name="offset">Where in the memory the element at index zero is.</param>
    /// <exception cref="ArgumentException">The layout reaches outside the memory.</exception>
    public static Tensor<T> FromMemory<T>(Memory<T> memory, ReadOnlySpan<int> dimensions, ReadOnlySpan<int> strides, int offset = 0)
    {
        if (dimensions.Length != strides.Length)
        {
            throw Errors.Argument($"shape {Errors.List(dimensions)} and strides {Errors.List(strides)} differ in rank", nameof(strides));
        }

        Layout layout = Layout.Sized(dimensions, offset);
        for (int axis = 0; axis < strides.Length; axis++)
        {
            layout.Strides[axis] = strides[axis];
        }

        Kernels.Check(Borrowed.Of<T>(memory.Span, layout.Axes, offset), destination: false);
        return new Tensor<T>(memory, layout);
    }

    /// <inheritdoc cref="FromMemory{T}(Memory{T}, ReadOnlySpan{int}, ReadOnlySpan{int}, int)"/>
    public static Tensor<T> FromMemory<T>(T[] memory, ReadOnlySpan<int> dimensions, ReadOnlySpan<int> strides, int offset = 0)
    {
        ArgumentNullException.ThrowIfNull(memory);
        return FromMemory(memory.AsMemory(), dimensions, strides, offset);
    }

    /// <summary>Wraps native memory in any strided layout, without copying it.</summary>
    /// <typeparam name="T">Any unmanaged element type.</typeparam>
    /// <param name="data">The memory, at any alignment. It must stay valid while the tensor or any view of it is used.</param>
    /// <param name="length">The number of elements at <paramref name="data"/>.</param>
    /// <param name="dimensions">The size of each axis.</param>
    /// <param name="strides">The stride of each axis, in elements and of any sign.</param>
    /// <param name="offset">Where in the memory the element at index zero is.</param>
    /// <exception cref="ArgumentException">The pointer is null, or the layout reaches outside the memory.</exception>
    public static unsafe Tensor<T> FromPointer<T>(T* data, int length, ReadOnlySpan<int> dimensions, ReadOnlySpan<int> strides, int offset = 0)
        where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfNegative(length);
        if (length > 0)
        {
            ArgumentNullException.ThrowIfNull(data);
        }

        return FromMemory(new PointerMemory<T>(data, length).Memory, dimensions, strides, offset);
    }

    /// <summary>Refuses a loop over a view that repeats its elements so often that it would take hours.</summary>
    internal void CheckVisits()
    {
        if (Length > Constants.MaxVisits)
        {
            throw Errors.Argument($"shape {Errors.List(Dimensions)} has more than {Constants.MaxVisits} elements, the most that one call visits");
        }
    }

    /// <summary>The elements, for a kernel that may move them or compute with them.</summary>
    internal abstract Borrowed Borrow();

    /// <summary>Checks and borrows a tensor that values are computed into.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static Borrowed Destination<T>(Tensor<T> destination, [CallerArgumentExpression(nameof(destination))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(destination, name);
        return destination.BorrowValues();
    }

    /// <summary>Checks a tensor of any type that is written in several steps, before the first of them.</summary>
    private protected static void CheckDestination(Tensor destination, ReadOnlySpan<int> result)
    {
        ArgumentNullException.ThrowIfNull(destination);
        Shapes.CheckDestination(destination.Layout.Dimensions, result);
        Kernels.Check(destination.Borrow(), destination: true);
    }

    /// <summary>The dtype of a type that an operation on values is asked for.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static DType Numeric<T>() => DTypes.Of<T>() != 0 ? DTypes.Of<T>() : throw Errors.NotNumeric<T>();
}
