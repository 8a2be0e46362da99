using Densor.Native;

namespace Densor;

/// <summary>Where a tensor's elements are in its buffer. Strides and the offset count elements.</summary>
/// <param name="Axes">The size of each axis, then the stride of each. Never changed once a tensor has it, so tensors may share it.</param>
/// <param name="Offset">Where the element at index zero is.</param>
/// <param name="IsReversed">Whether flat order is column-major, which only a dense tensor's can be.</param>
internal readonly record struct Layout(int[] Axes, int Offset, bool IsReversed = false)
{
    public const int MaxRank = Constants.MaxRank;

    public int Rank => Axes.Length / 2;

    public Span<int> Dimensions => Axes.AsSpan(0, Rank);

    public Span<int> Strides => Axes.AsSpan(Rank);

    /// <summary>A layout for the caller to fill in.</summary>
    public static Layout Blank(int rank, int offset) => new(new int[2 * CheckRank(rank)], offset);

    /// <summary>A user's sizes, with strides yet to be filled in.</summary>
    public static Layout Sized(ReadOnlySpan<int> dimensions, int offset = 0)
    {
        Layout layout = Blank(dimensions.Length, offset);
        for (int axis = 0; axis < dimensions.Length; axis++)
        {
            if ((layout.Axes[axis] = dimensions[axis]) < 0)
            {
                throw new ArgumentOutOfRangeException(nameof(dimensions), $"shape {Errors.List(dimensions)} has a negative size");
            }
        }

        return layout;
    }

    /// <summary>Sizes that a kernel gave, with strides yet to be filled in.</summary>
    public static Layout Sized(ReadOnlySpan<nint> dimensions)
    {
        Layout layout = Blank(dimensions.Length, 0);
        Shapes.Narrow(dimensions, layout.Axes);
        return layout;
    }

    public static int CheckRank(int rank) => rank <= MaxRank ? rank : Errors.ThrowRank(rank);

    /// <summary><paramref name="axis"/> counted from the start, among <paramref name="count"/> choices.</summary>
    public static int CheckAxis(int axis, int count, string parameter) => axis >= -count && axis < count
        ? (axis < 0 ? axis + count : axis)
        : throw Errors.Argument($"axis {axis} is out of range: it must be from {-count} to {count - 1}", parameter);

    /// <summary>The element count of sizes that are known to have one.</summary>
    public static long Count(ReadOnlySpan<int> dimensions)
    {
        long count = 1;
        foreach (int size in dimensions)
        {
            count *= size;
        }

        return count;
    }

    /// <summary>Fills in the strides of storage without gaps, in a buffer of the given length or in a new one.</summary>
    public Layout Dense(bool reverseStride, int? bufferLength = null)
    {
        int length = FillStrides(Axes, reverseStride, bufferLength is null ? Array.MaxLength : int.MaxValue);
        return length == (bufferLength ?? length)
            ? this with { IsReversed = reverseStride }
            : throw Errors.Argument($"shape {Errors.List<int>(Dimensions)} has {length} elements, but the memory holds {bufferLength}");
    }

    /// <summary>Writes the strides of storage without gaps after the sizes, and gives the element count.</summary>
    /// <remarks>A stride above the limit, which only an empty shape can have, is given as 0.</remarks>
    public static int FillStrides(Span<int> axes, bool reverseStride, int limit)
    {
        int rank = axes.Length / 2;
        long count = 1;
        for (int minor = 0; minor < rank; minor++)
        {
            int axis = reverseStride ? minor : rank - 1 - minor;
            axes[rank + axis] = count <= limit ? (int)count : 0;
            count = Math.Min(count * axes[axis], limit + 1L);
        }

        return count <= limit ? (int)count : throw Errors.Argument($"shape {Errors.List<int>(axes[..rank])} has more than {limit} elements");
    }
}
