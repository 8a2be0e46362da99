namespace Densor.Benchmarks.Groups;

/// <summary>Batches of small square matrices, of about 1 Mi elements in all. A cliff would show between them.</summary>
internal sealed class Products() : Group("products", "Batches of products", order: 135)
{
    public override bool Published => false;

    public override Workload[] Workloads => [.. new[] { 3, 6, 10, 12, 18, 19, 24, 33, 64 }.Select(Batch)];

    private static Workload Batch(int side) => new($"products-{side}", $"[n,{side},{side}] times the same", () =>
    {
        int[] shape = [Mi / (side * side), side, side];
        DenseTensor<float> a = Data.Values<float>(shape), b = Data.Values<float>(shape), y = new(shape);
        return new Contest(() => a.MatMul(b, y), () => y) { Python = ("vocabulary.product", new() { ["a"] = a, ["b"] = b }), Tolerance = 1e-5 };
    });
}
