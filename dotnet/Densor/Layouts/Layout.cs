using Densor.Native;

namespace Densor;

/// <summary>Where a tensor's elements are in its buffer. Strides and the offset count elements.</summary>
/// <param name="Axes">The size of each axis, then the stride of each. Never changed, and never given to a user.</param>
/// <param name="Offset">Where the element at index zero is.</param>
/// <param name="IsReversed">Whether flat order is column-major, which only a dense tensor's can be.</param>
internal readonly record struct Layout(nint[] Axes, int Offset, bool IsReversed = false)
{
    public const int MaxRank = NativeShape.MaxRank;

    public int Rank => Axes.Length / 2;

    public Span<nint> Dimensions => Axes.AsSpan(0, Rank);

    public Span<nint> Strides => Axes.AsSpan(Rank);

    /// <summary>A layout for the caller to fill in.</summary>
    public static Layout Blank(int rank, int offset) => new(new nint[2 * CheckRank(rank)], offset);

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
        for (int axis = 0; axis < dimensions.Length; axis++)
        {
            if ((nuint)(layout.Axes[axis] = dimensions[axis]) > int.MaxValue)
            {
                throw Errors.Argument($"shape {Errors.List(dimensions)} has an axis of more than {int.MaxValue} elements");
            }
        }

        return layout;
    }

    public static int CheckRank(int rank) => rank <= MaxRank ? rank : throw Errors.Argument($"rank {rank} is above the limit of {MaxRank}");

    /// <summary><paramref name="axis"/> counted from the start, among <paramref name="count"/> choices.</summary>
    public static int CheckAxis(int axis, int count, string parameter) => axis >= -count && axis < count
        ? (axis < 0 ? axis + count : axis)
        : throw Errors.Argument($"axis {axis} is out of range: it must be from {-count} to {count - 1}", parameter);

    /// <summary>The element count of sizes that are known to have one.</summary>
    public static long Count(ReadOnlySpan<nint> dimensions)
    {
        long count = 1;
        foreach (nint size in dimensions)
        {
            count *= size;
        }

        return count;
    }

    /// <summary>Fills in the strides of storage without gaps, in a buffer of the given length or in a new one.</summary>
    public unsafe Layout Dense(bool reverseStride, int? bufferLength = null)
    {
        nuint length;
        fixed (nint* axes = Axes)
        {
            int limit = bufferLength is null ? Array.MaxLength : int.MaxValue;
            Kernels.Create(axes, (nuint)Rank, reverseStride, (nuint)limit, bufferLength ?? -1, &length);
        }

        return this with { IsReversed = reverseStride };
    }
}
