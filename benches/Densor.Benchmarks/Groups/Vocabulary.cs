namespace Densor.Benchmarks.Groups;

/// <summary>The operations that ported NumPy and PyTorch code leans on.</summary>
internal sealed class Vocabulary() : Group("vocabulary", "Everyday operations", order: 30)
{
    public override Workload[] Workloads =>
    [
        new("log", "1 Mi", () => Into("log", Data.Values<float>(Mi) + 1, (x, y) => x.Log(y))),
        new("log-softmax", "the rows of [64,51865]", () => Into("log_softmax", Signed(64, 51865), (x, y) => x.LogSoftmax(-1, y))),
        new("cumsum", "the rows of [64,51865]", () => Into("cumsum", Signed(64, 51865), (x, y) => x.CumSum(-1, y))),
        new("top-1", "`TopK(1)` of the rows of [64,51865]; new", () => New("top_1", Signed(64, 51865), x => x.TopK(1).Positions)),
        new("l2-normalize", "the rows of [20000,384]", () => Into("l2_normalize", Signed(20000, 384), (x, y) => x.L2Normalize(-1, y))),
        new("search", "[20000,384] times [384]", () => Product([20000, 384], [384])),
        new("mask-heads", "[100,32] times [32,25600]", () => Product([100, 32], [32, 25600])),
        new("matmul-512", "[512,512] times [512,512]", () => Product([512, 512], [512, 512])),
        new("sort", "151,936, descending, with positions; new", () => New("sort", Signed(151_936), x => x.Sort(descending: true).Values)),
        new("non-zero", "4 Mi, 2% true; new", () => New("non_zero", Data.Mask(4 * Mi, 0.02), x => x.NonZero())),
        new("tiny-axis", "`Sum(1)` of [250000,2,2]", () => Into("tiny_axis", Signed(250_000, 2, 2), (x, y) => x.Sum(1, false, y), [250_000, 2])),
        new("many-parts", "`Concat` of 10,000 tensors of 4; new", () => ManyParts(10_000, 4)),
    ];

    /// <summary>From -10 to 10, as logits are.</summary>
    private static DenseTensor<float> Signed(params int[] shape) => (Data.Values<float>(shape) / 6) - 10;

    /// <summary>A call into a destination, which has the input's shape unless one is given.</summary>
    private static Contest Into(string function, DenseTensor<float> x, Action<Tensor<float>, Tensor<float>> call, int[]? shape = null)
    {
        var y = new DenseTensor<float>(shape ?? x.Dimensions);
        return new Contest(() => call(x, y), () => y) { Python = ($"vocabulary.{function}", new() { ["x"] = x }), Tolerance = 2e-5 };
    }

    /// <summary>A call that allocates its result, which the peers give exactly.</summary>
    private static Contest New<T>(string function, DenseTensor<T> x, Func<Tensor<T>, Tensor> call)
    {
        Tensor y = x;
        return new Contest(() => y = call(x), () => y) { Python = ($"vocabulary.{function}", new() { ["x"] = x }), Allocates = true };
    }

    private static Contest Product(int[] first, int[] second)
    {
        DenseTensor<float> a = Signed(first), b = Signed(second), y = new([first[0], .. second[1..]]);
        return new Contest(() => a.MatMul(b, y), () => y) { Python = ("vocabulary.product", new() { ["a"] = a, ["b"] = b }), Tolerance = 1e-5 };
    }

    private static Contest ManyParts(int count, int length)
    {
        DenseTensor<float> rows = Signed(count, length);
        Tensor<float>[] parts = [.. Enumerable.Range(0, count).Select(row => rows[row, ..].ToDenseTensor())];
        return New("many_parts", rows, _ => Tensor.Concat<float>(parts));
    }
}
