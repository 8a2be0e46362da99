namespace Densor.Probe.Conformance;

/// <summary>The shape that a case's result would have but for its fault, where there is one.</summary>
internal static class LikelyShape
{
    private static readonly string[] Operands = ["input", "min", "max", "other", "left", "right", "condition", "mean", "std"];

    public static int[] Of(Case item)
    {
        int[][] shapes = [.. Operands.Select(key => item.Find(key)?.Find("shape")?.Integers).OfType<int[]>()];
        int[] first = shapes.FirstOrDefault() ?? item["tensors"].Items[0]["shape"].Integers;
        int axis = first.Length == 0 ? 0 : (int)(((item.Find("axis")?.Number ?? 0) + (64 * first.Length)) % first.Length);
        int[] Resized(params int[] sizes) => first.Length == 0 ? first : [.. first[..axis], .. sizes, .. first[(axis + 1)..]];
        return item["op"].Text switch
        {
            "index" => Indexed(item, first),
            "topk" => Resized((int)Math.Max(0, item["k"].Number)),
            _ when item.Find("keep") is { } keep => keep.Flag ? Resized(1) : Resized(),
            _ => shapes.Aggregate(first, Broadcast),
        };
    }

    private static int[] Broadcast(int[] a, int[] b) => a.Length < b.Length ? Broadcast(b, a)
        : [.. a[..^b.Length], .. a[^b.Length..].Zip(b, (own, other) => own == 1 ? other : own)];

    /// <summary>The shape that the same indices give with every position 0.</summary>
    private static int[] Indexed(Case item, int[] shape)
    {
        static TensorIndex Harmless(Case index) => index["t"].Text == "tensor" && index["v"]["dtype"].Text is "i32" or "i64" && index["v"]["shape"].Integers is [_, ..] sizes
            ? new DenseTensor<long>(sizes)
            : index.AsIndex();
        try
        {
            return new DenseTensor<byte>(shape).Index([.. item["indices"].Items.Select(Harmless)]).Dimensions.ToArray();
        }
        catch (Exception failure) when (failure is ArgumentException or IndexOutOfRangeException)
        {
            return shape;
        }
    }
}
