using System.Runtime.CompilerServices;

namespace Densor;

/// <summary>Arithmetic on the shapes of views.</summary>
internal static class Shapes
{
    public static void CheckDestination(ReadOnlySpan<int> destination, ReadOnlySpan<int> result)
    {
        if (!destination.SequenceEqual(result))
        {
            throw Errors.Argument($"the destination has shape {Errors.List(destination)}, but the result has shape {Errors.List(result)}");
        }
    }

    /// <summary>A user's new sizes for <paramref name="count"/> elements, with the -1 among them worked out.</summary>
    public static Layout Resolve(ReadOnlySpan<int> dimensions, long count)
    {
        Span<int> sizes = stackalloc int[Layout.CheckRank(dimensions.Length)];
        dimensions.CopyTo(sizes);
        int free = sizes.Count(-1) == 1 ? sizes.IndexOf(-1) : -1;
        if (free >= 0)
        {
            sizes[free] = 1;
        }

        Layout layout = Layout.Sized(sizes);
        Int128 known = 1;
        foreach (int size in sizes)
        {
            known = Int128.Min(known * size, ulong.MaxValue);
        }

        if (free >= 0 && known != 0 && count / known <= int.MaxValue)
        {
            layout.Axes[free] = (int)(count / known);
            known *= count / known;
        }

        return known == count && (free < 0 || !sizes.Contains(0))
            ? layout
            : throw Errors.Argument($"{count} elements do not make exactly one shape {Errors.List(dimensions)}", nameof(dimensions));
    }

    /// <summary>Fills in strides with which <paramref name="to"/> visits the elements of <paramref name="from"/> in row-major order, if there are any.</summary>
    public static bool TryRestride(Layout from, Layout to)
    {
        if (from.Dimensions.Contains(0))
        {
            return true;
        }

        // From the innermost axis out, each new axis takes its size from a run of evenly spaced old elements.
        (int old, long left, long stride) = (from.Rank - 1, 1, 1);
        for (int axis = to.Rank - 1; axis >= 0; axis--)
        {
            long size = to.Dimensions[axis];
            for (; left % size != 0; left *= from.Dimensions[old--])
            {
                if (left == 1)
                {
                    stride = from.Strides[old];
                }
                else if (from.Dimensions[old] != 1 && from.Strides[old] != stride * left)
                {
                    return false;
                }
            }

            to.Strides[axis] = (int)stride;
            (left, stride) = (left / size, stride * size);
        }

        return true;
    }

    /// <summary>Writes the sizes, then the strides of storage without gaps, to <paramref name="room"/>.</summary>
    public static Span<int> Dense(scoped ReadOnlySpan<int> dimensions, bool reverseStride, Span<int> room)
    {
        dimensions.CopyTo(room);
        Layout.FillStrides(room[..(2 * dimensions.Length)], reverseStride, int.MaxValue);
        return room;
    }

    /// <summary>Writes sizes that were worked out in a wider type to <paramref name="room"/>, and refuses one that an axis cannot have.</summary>
    public static Span<int> Narrow(scoped ReadOnlySpan<nint> dimensions, Span<int> room)
    {
        for (int axis = 0; axis < dimensions.Length; axis++)
        {
            room[axis] = (nuint)dimensions[axis] <= int.MaxValue
                ? (int)dimensions[axis]
                : throw Errors.Argument($"shape {Errors.List(dimensions)} has an axis of more than {int.MaxValue} elements");
        }

        return room[..dimensions.Length];
    }

    /// <summary>Gives one axis of a shape a size that may be too large.</summary>
    public static void SetSize(Span<int> shape, int axis, long size)
    {
        Span<nint> wide = stackalloc nint[shape.Length];
        for (int other = 0; other < shape.Length; other++)
        {
            wide[other] = other == axis ? (nint)size : shape[other];
        }

        Narrow(wide, shape);
    }

    /// <summary>Whether the elements follow each other in row-major order, without gaps.</summary>
    public static bool IsRowMajor(Layout layout) => IsRowMajor(layout.Dimensions, layout.Strides);

    /// <inheritdoc cref="IsRowMajor(Layout)"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsRowMajor(ReadOnlySpan<int> dimensions, ReadOnlySpan<int> strides)
    {
        long expected = 1;
        for (int axis = dimensions.Length - 1; axis >= 0; expected *= dimensions[axis--])
        {
            if (dimensions[axis] != 1 && strides[axis] != expected)
            {
                return dimensions.Contains(0);
            }
        }

        return true;
    }
}
