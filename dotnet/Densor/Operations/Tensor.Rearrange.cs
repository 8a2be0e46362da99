using Densor.Native;

namespace Densor;

// Copies that repeat, pad or blank out elements of any type. New results are row-major.
public partial class Tensor<T>
{
    /// <summary>This tensor repeated so many times along each axis. The counts line up with the last axes, and further ones add leading axes.</summary>
    /// <exception cref="ArgumentException">A count is negative, the rank is above 32, or an array cannot hold the elements.</exception>
    public DenseTensor<T> Tile(params ReadOnlySpan<int> repeats)
    {
        DenseTensor<T> result = DenseTensor<T>.Unwritten(TiledShape(repeats, stackalloc int[Layout.MaxRank]));
        Tile(repeats, result);
        return result;
    }

    /// <inheritdoc cref="Tile(ReadOnlySpan{int})"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap this tensor.</remarks>
    public void Tile(ReadOnlySpan<int> repeats, Tensor<T> destination)
    {
        CheckDestination(destination, TiledShape(repeats, stackalloc int[Layout.MaxRank]));
        if (destination.Length == 0)
        {
            return;
        }

        // Each axis becomes two: the repeats, along which the source stands still, and its own elements. Those of size 1
        // are left out, so the destination's length keeps the rank within the limit.
        Span<int> sizes = stackalloc int[Layout.MaxRank], reads = stackalloc int[Layout.MaxRank], writes = stackalloc int[Layout.MaxRank];
        int rank = 0;
        for (int axis = 0, own = Rank - destination.Rank; axis < destination.Rank; axis++, own++)
        {
            (int size, int stride) = (own < 0 ? 1 : Dimensions[own], destination.Strides[axis]);
            if (destination.Dimensions[axis] > size)
            {
                (sizes[rank], reads[rank], writes[rank++]) = (destination.Dimensions[axis] / size, 0, stride * size);
            }

            if (size > 1)
            {
                (sizes[rank], reads[rank], writes[rank++]) = (size, Strides[own], stride);
            }
        }

        Span<int> from = stackalloc int[2 * rank], to = stackalloc int[2 * rank];
        for (int axis = 0; axis < rank; axis++)
        {
            (from[axis], from[rank + axis], to[axis], to[rank + axis]) = (sizes[axis], reads[axis], sizes[axis], writes[axis]);
        }

        Elements<T>.Copy(Borrow().With(from, Layout.Offset), destination.Borrow().With(to, destination.Layout.Offset));
    }

    /// <summary>A copy with so many elements of <paramref name="value"/> before and after its own along an axis. As in PyTorch, a negative number cuts elements off.</summary>
    /// <exception cref="ArgumentException">There is no such axis, more is cut off than the axis has, or an array cannot hold the elements.</exception>
    public DenseTensor<T> Pad(int axis, int before, int after, T value = default!)
    {
        DenseTensor<T> result = DenseTensor<T>.Unwritten(PaddedShape(ref axis, before, after, stackalloc int[Rank]));
        Pad(axis, before, after, value, result);
        return result;
    }

    /// <inheritdoc cref="Pad(int, int, int, T)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap this tensor.</remarks>
    public void Pad(int axis, int before, int after, T value, Tensor<T> destination)
    {
        // C# brings a mode here if the elements are objects.
        if (!typeof(T).IsValueType && value is PadMode mode)
        {
            Pad(axis, before, after, mode, destination);
            return;
        }

        CheckDestination(destination, PaddedShape(ref axis, before, after, stackalloc int[Rank]));
        (int lead, int trail) = (Math.Max(before, 0), Math.Max(after, 0));
        int kept = destination.Dimensions[axis] - lead - trail;
        Span<int> from = stackalloc int[2 * Rank], to = stackalloc int[2 * Rank];
        Borrowed output = destination.Borrow(), filler = Borrowed.Of(new ReadOnlySpan<T>(in value), []);
        // The copy goes first, since the padding may land on this tensor.
        Elements<T>.Copy(Borrow().Narrow(axis, lead - before, kept, from), output.Narrow(axis, lead, kept, to));
        Elements<T>.Copy(filler, output.Narrow(axis, 0, lead, to));
        Elements<T>.Copy(filler, output.Narrow(axis, lead + kept, trail, to));
    }

    /// <summary>A copy with default elements above a diagonal of the last two axes: the main one, or one above it if positive.</summary>
    /// <exception cref="ArgumentException">The rank is below 2.</exception>
    public DenseTensor<T> Tril(int diagonal = 0) => Triangle(diagonal, upper: false);

    /// <inheritdoc cref="Tril(int)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap this tensor.</remarks>
    public void Tril(int diagonal, Tensor<T> destination) => Triangle(diagonal, upper: false, destination);

    /// <summary>A copy with default elements below a diagonal of the last two axes: the main one, or one above it if positive.</summary>
    /// <exception cref="ArgumentException">The rank is below 2.</exception>
    public DenseTensor<T> Triu(int diagonal = 0) => Triangle(diagonal, upper: true);

    /// <inheritdoc cref="Triu(int)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap this tensor.</remarks>
    public void Triu(int diagonal, Tensor<T> destination) => Triangle(diagonal, upper: true, destination);

    private Span<int> TiledShape(ReadOnlySpan<int> repeats, Span<int> room)
    {
        Span<nint> shape = stackalloc nint[Layout.CheckRank(Math.Max(Rank, repeats.Length))];
        for (int back = 1; back <= shape.Length; back++)
        {
            nint times = back <= repeats.Length ? repeats[^back] : 1;
            shape[^back] = times >= 0
                ? times * (back <= Rank ? Dimensions[^back] : 1)
                : throw Errors.Argument($"the repeats {Errors.List(repeats)} have a negative count", nameof(repeats));
        }

        return Shapes.Narrow(shape, room);
    }

    private Span<int> PaddedShape(scoped ref int axis, int before, int after, Span<int> shape)
    {
        axis = CheckOwnAxis(axis, nameof(Pad));
        Layout.Dimensions.CopyTo(shape);
        if ((long)shape[axis] + Math.Min(before, 0) + Math.Min(after, 0) < 0)
        {
            throw Errors.Argument($"padding by {before} and {after} cuts more off axis {axis} of shape {Errors.List(Dimensions)} than it has");
        }

        Shapes.SetSize(shape, axis, (long)shape[axis] + before + after);
        return shape;
    }

    private DenseTensor<T> Triangle(int diagonal, bool upper)
    {
        ReadOnlySpan<int> shape = MatricesShape(upper);
        if (DType != 0)
        {
            return Kernels.Triangle<T>(Borrow(), diagonal, upper);
        }

        DenseTensor<T> result = DenseTensor<T>.Unwritten(shape);
        Triangle(diagonal, upper, result);
        return result;
    }

    private void Triangle(int diagonal, bool upper, Tensor<T> destination)
    {
        CheckDestination(destination, MatricesShape(upper));
        if (DType != 0)
        {
            Kernels.Triangle(Borrow(), diagonal, upper, destination.Borrow());
            return;
        }

        // Other types are copied, and then blanked a line of every matrix at a time. Rows of a lower triangle, and columns
        // of an upper one, are blank from one past the diagonal on. Those before the diagonal begins are blank as a block.
        CopyTo(destination);
        (int across, int along, long edge) = upper ? (Rank - 1, Rank - 2, 1L - diagonal) : (Rank - 2, Rank - 1, 1L + diagonal);
        (int lines, int length) = (Length == 0 ? 0 : Dimensions[across], Dimensions[along]);
        Span<int> line = stackalloc int[2 * Rank], part = stackalloc int[2 * Rank];
        Borrowed output = destination.Borrow(), blank = Borrowed.Of<T>([default!], []);
        int whole = (int)Math.Clamp(-edge, 0, lines);
        Elements<T>.Copy(blank, output.Narrow(across, 0, whole, part));
        for (int number = whole; number < lines && number + edge < length; number++)
        {
            int start = (int)(number + edge);
            Elements<T>.Copy(blank, output.Narrow(across, number, 1, line).Narrow(along, start, length - start, part));
        }
    }

    private ReadOnlySpan<int> MatricesShape(bool upper) => Rank >= 2
        ? Layout.Dimensions
        : throw Errors.Argument($"{(upper ? nameof(Triu) : nameof(Tril))} needs a rank of 2 or more, but the shape is {Errors.List(Dimensions)}");
}
