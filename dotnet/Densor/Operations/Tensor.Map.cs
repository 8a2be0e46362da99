namespace Densor;

// The way out: a C# function of each element.
public partial class Tensor<T>
{
    /// <summary>What <paramref name="selector"/> gives for each element, in this tensor's shape and stride order. Both types may be any.</summary>
    /// <remarks>It is called once for each element, in flat order, on the calling thread. The built-in operations are much faster.</remarks>
    /// <exception cref="ArgumentException">An array cannot hold the elements.</exception>
    public DenseTensor<TOut> Map<TOut>(Func<T, TOut> selector)
    {
        ArgumentNullException.ThrowIfNull(selector);
        DenseTensor<TOut> result = DenseTensor<TOut>.Unwritten(Layout.Dimensions, IsReversedStride);
        MapFlat(selector, result.Buffer.Span);
        return result;
    }

    /// <inheritdoc cref="Map{TOut}(Func{T, TOut})"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap this tensor, and stays as it was if the selector throws.</remarks>
    public void Map<TOut>(Func<T, TOut> selector, Tensor<TOut> destination)
    {
        ArgumentNullException.ThrowIfNull(selector);
        CheckDestination(destination, Layout.Dimensions);
        using var results = new Rented<TOut>((int)Length);
        MapFlat(selector, results.Span);
        Elements<TOut>.Copy(Native.Borrowed.Of<TOut>(results.Span, Shapes.Dense(Layout.Dimensions, IsReversedStride, stackalloc int[2 * Rank])), destination.Borrow());
    }

    private static void MapLine<TOut>(Func<T, TOut> selector, ReadOnlySpan<T> source, int offset, int stride, Span<TOut> results)
    {
        for (int i = 0; i < results.Length; i++, offset += stride)
        {
            results[i] = selector(source[offset]);
        }
    }

    private void MapFlat<TOut>(Func<T, TOut> selector, Span<TOut> results)
    {
        if (this is DenseTensor<T> || Shapes.IsRowMajor(Layout))
        {
            MapLine(selector, _storage.Span, Layout.Offset, 1, results);
        }
        else
        {
            MapFrom(0, Layout.Offset, selector, _storage.Span, results);
        }

        GC.KeepAlive(this);
    }

    /// <summary>Maps the part, which is not empty, that starts at an offset and spans the axes from one on.</summary>
    private void MapFrom<TOut>(int axis, int offset, Func<T, TOut> selector, ReadOnlySpan<T> source, Span<TOut> results)
    {
        (int size, int stride) = (Dimensions[axis], Strides[axis]);
        if (size == results.Length)
        {
            MapLine(selector, source, offset, stride, results);
            return;
        }

        for (int i = 0, each = results.Length / size; i < size; i++)
        {
            MapFrom(axis + 1, offset + (i * stride), selector, source, results.Slice(i * each, each));
        }
    }
}
