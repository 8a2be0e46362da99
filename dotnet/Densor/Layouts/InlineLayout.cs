namespace Densor;

/// <summary>A copy of a small layout in fields, which the element indexers read without bounds checks or indirection.</summary>
internal readonly struct InlineLayout
{
    /// <summary>The rank, if the elements are in an array; otherwise none that an indexer has.</summary>
    public readonly int Rank;

    /// <summary>Where in that array the element at index zero is.</summary>
    public readonly int Origin;

    public readonly uint Size0, Size1, Size2, Size3;
    public readonly int Stride0, Stride1, Stride2, Stride3;

    public InlineLayout(Layout layout, int? arrayStart)
    {
        Rank = arrayStart is null ? -1 : layout.Rank;
        Origin = arrayStart.GetValueOrDefault() + layout.Offset;
        (Size0, Stride0) = Axis(layout, 0);
        (Size1, Stride1) = Axis(layout, 1);
        (Size2, Stride2) = Axis(layout, 2);
        (Size3, Stride3) = Axis(layout, 3);
    }

    private static (uint Size, int Stride) Axis(Layout layout, int axis) =>
        axis < layout.Rank ? ((uint)layout.Axes[axis], (int)layout.Axes[layout.Rank + axis]) : default;
}
