namespace Densor;

// Views that merge, repeat, reverse or cut up an axis.
public partial class Tensor<T>
{
    /// <summary>The axes from <paramref name="startAxis"/> to <paramref name="endAxis"/> as one, in row-major order: a view where the strides allow it, else a copy.</summary>
    /// <remarks>Unlike <see cref="Reshape"/>, it reads a column-major tensor in row-major order too. Rank 0 gives shape [1].</remarks>
    /// <exception cref="ArgumentException">There is no such axis, the end comes before the start, or the new axis or the copy would be too large.</exception>
    public Tensor<T> Flatten(int startAxis = 0, int endAxis = -1)
    {
        (int start, int end) = (CheckAxis(startAxis, nameof(startAxis)), CheckAxis(endAxis, nameof(endAxis)));
        if (start > end)
        {
            throw Errors.Argument($"axis {endAxis} comes before axis {startAxis} in shape {Errors.List(Dimensions)}", nameof(endAxis));
        }

        ReadOnlySpan<int> sizes = Rank == 0 ? [1] : Dimensions;
        long merged = 1;
        foreach (int size in sizes[start..(end + 1)])
        {
            merged = Math.Min(merged * size, int.MaxValue + 1L);
        }

        if (merged > int.MaxValue)
        {
            throw Errors.Argument($"axes {start} to {end} of shape {Errors.List(Dimensions)} make an axis of more than {int.MaxValue} elements");
        }

        return (IsReversedStride ? View(Layout with { IsReversed = false }) : this).Reshape([.. sizes[..start], (int)merged, .. sizes[(end + 1)..]]);
    }

    /// <summary>A view that repeats each axis of size 1 to its new size, and the whole along new leading axes. -1 keeps an axis's size.</summary>
    /// <remarks>The repeats share memory, so a view that has any cannot be a destination. <c>Tile</c> copies.</remarks>
    /// <exception cref="ArgumentException">This shape does not broadcast to the new one, or that has more elements than a <c>long</c> counts.</exception>
    public Tensor<T> Expand(params ReadOnlySpan<int> dimensions)
    {
        Layout layout = Layout.Blank(dimensions.Length, Layout.Offset);
        bool fits = dimensions.Length >= Rank;
        for (int axis = 0, own = Rank - dimensions.Length; fits && axis < dimensions.Length; axis++, own++)
        {
            int size = dimensions[axis];
            bool kept = own >= 0 && (size == -1 || size == Dimensions[own]);
            fits = kept || (size >= 0 && (own < 0 || Dimensions[own] == 1));
            (layout.Dimensions[axis], layout.Strides[axis]) = kept ? (Dimensions[own], Strides[own]) : (size, 0);
        }

        return fits
            ? CheckedView(layout)
            : throw Errors.Argument($"shape {Errors.List(Dimensions)} does not expand to {Errors.List(dimensions)}: only an axis of size 1 can change, and new axes go first", nameof(dimensions));
    }

    /// <summary>A view with the order along one axis reversed. PyTorch's <c>flip</c> copies; NumPy's does not.</summary>
    /// <exception cref="ArgumentException">There is no such axis.</exception>
    public Tensor<T> Flip(int axis)
    {
        axis = CheckAxis(axis, nameof(axis));
        var layout = new Layout([.. Layout.Axes], Layout.Offset);
        if (Length > 1 && Dimensions[axis] > 1)
        {
            layout.Strides[axis] = -Strides[axis];
            layout = layout with { Offset = layout.Offset + ((Dimensions[axis] - 1) * Strides[axis]) };
        }

        return View(layout);
    }

    /// <summary>A view of each whole window of <paramref name="size"/> elements, <paramref name="step"/> apart. The axis counts the windows, and a new last axis runs through each.</summary>
    /// <remarks>Windows that overlap share memory, so a view of such cannot be a destination.</remarks>
    /// <exception cref="ArgumentException">There is no such axis, the size is negative or above the axis's, the step is below 1, or the view would be too large.</exception>
    public Tensor<T> Unfold(int axis, int size, int step)
    {
        axis = CheckAxis(axis, nameof(axis));
        int length = Rank == 0 ? 1 : Dimensions[axis];
        if (size < 0 || size > length || step < 1)
        {
            throw Errors.Argument($"windows of size {size} and step {step} do not fit axis {axis} of shape {Errors.List(Dimensions)}: the size must be from 0 to {length}, and the step at least 1");
        }

        if (Rank == 0)
        {
            return CheckedView(new Layout([size, 1], Layout.Offset));
        }

        long windows = ((length - size) / step) + 1L;
        Layout layout = Layout.Sized([.. Dimensions, size]);
        Shapes.SetSize(layout.Dimensions, axis, windows);
        Layout.Strides.CopyTo(layout.Strides);
        // A step that leaves the axis is never taken, and could overflow.
        (layout.Strides[axis], layout.Strides[^1]) = (Layout.Strides[axis] * (windows > 1 ? step : 1), Strides[axis]);
        return CheckedView(layout with { Offset = Layout.Offset });
    }

    /// <summary>Views of consecutive parts of <paramref name="size"/> along an axis. The last may be shorter, and an empty axis gives one empty part.</summary>
    /// <exception cref="ArgumentException">There is no such axis, or the size is negative, or 0 for an axis that is not empty.</exception>
    public Tensor<T>[] Split(int size, int axis = 0)
    {
        axis = CheckOwnAxis(axis, nameof(Split));
        int length = Dimensions[axis];
        long count = length == 0 ? 1 : size < 1 ? 0 : (length + (size - 1L)) / size;
        if (size < 0 || count == 0 || count > Array.MaxLength)
        {
            throw Errors.Argument($"axis {axis} of shape {Errors.List(Dimensions)} cannot be split into parts of size {size}", nameof(size));
        }

        var parts = new Tensor<T>[count];
        for (int number = 0; number < parts.Length; number++)
        {
            int start = number * size;
            var layout = new Layout([.. Layout.Axes], Length == 0 ? 0 : Layout.Offset + (start * Strides[axis]));
            layout.Dimensions[axis] = Math.Min(size, length - start);
            parts[number] = View(layout);
        }

        return parts;
    }

    /// <summary>An axis for an operation that rank 0 does not have.</summary>
    private int CheckOwnAxis(int axis, string operation) =>
        Rank > 0 ? CheckAxis(axis, nameof(axis)) : throw Errors.Argument($"{operation} needs a rank of 1 or more, but the shape is []");

    /// <summary>A view that may have more elements than this tensor, or none.</summary>
    private Tensor<T> CheckedView(Layout layout)
    {
        if (layout.Dimensions.Contains(0))
        {
            layout.Strides.Clear();
            layout = layout with { Offset = 0 };
        }

        Native.Kernels.Check(Borrow().With(layout.Axes, layout.Offset), destination: false);
        return View(layout);
    }
}
