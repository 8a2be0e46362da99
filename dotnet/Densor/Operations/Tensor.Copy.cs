using Densor.Native;

namespace Densor;

// Copies and casts.
public partial class Tensor<T>
{
    /// <summary>A copy with each element cast, in this tensor's stride order.</summary>
    /// <remarks>Floats truncate and saturate to integers, and NaN gives 0. Integers keep their low bits. Anything but zero is true.</remarks>
    public DenseTensor<TOut> To<TOut>() => CopyAs<TOut>(IsReversedStride);

    /// <summary>Casts as <see cref="To{TOut}"/> does, broadcasts and changes layout, in one pass. The two may overlap.</summary>
    /// <exception cref="ArgumentException">This shape does not broadcast to the destination's, or the destination's own elements overlap.</exception>
    public void CopyTo<TOut>(Tensor<TOut> destination)
    {
        ArgumentNullException.ThrowIfNull(destination);
        if (typeof(T) == typeof(TOut))
        {
            Elements<T>.Copy(Borrow(), destination.Borrow());
        }
        else
        {
            Kernels.Copy(BorrowValues(), destination.BorrowValues());
        }
    }

    /// <summary>Copies the elements, in flat order, to the start of a span.</summary>
    /// <exception cref="ArgumentException">The span is too short.</exception>
    public void CopyTo(Span<T> destination)
    {
        if (destination.Length < Length)
        {
            throw Errors.Argument($"the destination has room for {destination.Length} elements, but there are {Length}", nameof(destination));
        }

        Elements<T>.Copy(Borrow(), Borrowed.Of<T>(destination, Shapes.Dense(Layout.Dimensions, IsReversedStride, stackalloc int[2 * Rank])));
    }

    /// <summary>A new array of the elements in flat order: column-major if <see cref="Tensor.IsReversedStride"/>, else row-major.</summary>
    public T[] ToArray() => ToDenseTensor()._storage.Array!;

    /// <summary>A dense copy in this tensor's stride order.</summary>
    public DenseTensor<T> ToDenseTensor() => CopyAs<T>(IsReversedStride);

    /// <summary>A dense copy: column-major if <paramref name="reverseStride"/>, else row-major.</summary>
    public DenseTensor<T> ToDenseTensor(bool reverseStride) => CopyAs<T>(reverseStride);

    /// <summary>Sets every element to <paramref name="value"/>.</summary>
    /// <exception cref="ArgumentException">This tensor's own elements overlap.</exception>
    public void Fill(T value) => Elements<T>.Copy(Borrowed.Of(new ReadOnlySpan<T>(in value), []), Borrow());

    private DenseTensor<TOut> CopyAs<TOut>(bool reverseStride)
    {
        Layout dense = this is DenseTensor<T> && reverseStride == IsReversedStride ? Layout : Layout.Sized(Dimensions).Dense(reverseStride);
        if (typeof(T) != typeof(TOut))
        {
            Numeric<T>();
            Numeric<TOut>();
        }

        return Elements<TOut>.Copy(Borrow(), dense);
    }
}
