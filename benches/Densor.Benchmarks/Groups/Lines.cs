namespace Densor.Benchmarks.Groups;

/// <summary>Reductions, scans and sorts of about 1 Mi elements, in lines that are short, long, strided or many. A cliff would show between them.</summary>
internal sealed class Lines() : Group("lines", "Lines of every kind", order: 130)
{
    public override bool Published => false;

    public override Workload[] Workloads =>
    [
        Along("sum-2", "sum", [Mi / 2, 2], 1, (x, y) => x.Sum(1, true, y)),
        Along("sum-4", "sum", [Mi / 4, 4], 1, (x, y) => x.Sum(1, true, y)),
        Along("sum-11", "sum", [95_325, 11], 1, (x, y) => x.Sum(1, true, y)),
        Along("sum-middle-2", "sum", [8192, 2, 64], 1, (x, y) => x.Sum(1, true, y)),
        Along("sum-middle-17", "sum", [20_560, 17, 3], 1, (x, y) => x.Sum(1, true, y)),
        Along("sum-40", "sum", [26_214, 40], 1, (x, y) => x.Sum(1, true, y)),
        Along("sum-columns-3", "sum", [349_525, 3], 0, (x, y) => x.Sum(0, true, y)),
        Along("sum-columns-20", "sum", [52_428, 20], 0, (x, y) => x.Sum(0, true, y)),
        Along("max-middle-3", "amax", [70_000, 3, 5], 1, (x, y) => x.Max(1, true, y)),
        Along("norm-3", "norm", [349_525, 3], 1, (x, y) => x.Norm(1, true, y)),
        Along("std-rows", "std", [1365, 768], 1, (x, y) => x.Std(1, true, 1, y)),
        Along("softmax-5", "softmax", [209_715, 5], 1, (x, y) => x.Softmax(1, y)),
        Along("log-softmax-40", "log_softmax", [26_214, 40], 1, (x, y) => x.LogSoftmax(1, y)),
        Along("cumsum-4", "cumsum", [Mi / 4, 4], 1, (x, y) => x.CumSum(1, y)),
        Along("cumsum-columns", "cumsum", [1000, 1049], 0, (x, y) => x.CumSum(0, y)),
        Along("cumsum-line", "cumsum", [Mi], 0, (x, y) => x.CumSum(0, y)),
        Ranked("sort-4", [Mi / 4, 4], 1, 4),
        Ranked("sort-rows", [5243, 200], 1, 200),
        Ranked("sort-500", [2097, 500], 1, 500),
        Ranked("sort-columns", [1000, 1049], 0, 1000),
        Ranked("top-2", [Mi / 64, 64], 1, 2),
        Ranked("top-8", [Mi / 256, 256], 1, 8),
        Ranked("top-columns", [1000, 1049], 0, 5),
        new("sum-all-reversed", "`SumAll` of [1024,1024], transposed", SumAllReversed),
        new("gather-rows", "1 Mi positions on axis 1 of [1024,1024]", GatherRows),
    ];

    private static Workload Along(string name, string function, int[] shape, int axis, Action<Tensor<float>, Tensor<float>> call) =>
        new(name, $"`{function}` on axis {axis} of [{string.Join(',', shape)}]", () =>
        {
            bool reduces = function is "sum" or "amax" or "norm" or "std";
            DenseTensor<float> x = Data.Values<float>(shape) / 6, y = new([.. shape.Select((size, i) => reduces && i == axis ? 1 : size)]);
            return new Contest(() => call(x, y), () => y)
            {
                Python = ("lines.along", new() { ["x"] = x, ["name"] = function, ["axis"] = axis, ["reduces"] = reduces }),
                Tolerance = 1e-4,
            };
        });

    private static Workload Ranked(string name, int[] shape, int axis, int k) => new(name, $"the greatest {k} on axis {axis} of [{string.Join(',', shape)}]", () =>
    {
        int[] kept = [.. shape.Select((size, i) => i == axis ? k : size)];
        (DenseTensor<float> x, DenseTensor<float> values, DenseTensor<long> positions) = (Data.Values<float>(shape), new(kept), new(kept));
        return new Contest(() => x.TopK(k, axis, true, values, positions), () => values) { Python = ("lines.ranked", new() { ["x"] = x, ["k"] = k, ["axis"] = axis }) };
    });

    private static Contest SumAllReversed()
    {
        (DenseTensor<float> x, float sum) = (Data.Values<float>(Ki, Ki), 0);
        Tensor<float> reversed = x.Permute(1, 0);
        return new Contest(() => sum = reversed.SumAll(), () => (Tensor<float>)sum) { Python = ("lines.sum_all_reversed", new() { ["x"] = x }), Tolerance = 1e-4 };
    }

    private static Contest GatherRows()
    {
        (DenseTensor<float> x, Tensor<long> positions, DenseTensor<float> y) = (Data.Values<float>(Ki, Ki), Data.Positions<long>(Ki, Mi).Reshape(Ki, Ki), new([Ki, Ki]));
        return new Contest(() => x.Gather(1, positions, y), () => y) { Python = ("lines.gather", new() { ["x"] = x, ["positions"] = positions }) };
    }
}
