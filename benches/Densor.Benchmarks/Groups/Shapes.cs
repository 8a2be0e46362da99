namespace Densor.Benchmarks.Groups;

/// <summary>Joins, copies and ranges over many, short or thin pieces, where a cliff would show.</summary>
internal sealed class Shapes() : Group("shapes", "Neighbours of the shape operations", order: 125)
{
    public override bool Published => false;

    public override Workload[] Workloads =>
    [
        new("many-parts-strided", "`Concat` of 10,007 transposed [2,3]", () => Join([10_007, 3, 2], 0, stack: false, transposed: true)),
        new("many-pairs", "`Concat` of 10,007 [2,2] along axis 1", () => Join([10_007, 2, 2], 1, stack: false)),
        new("many-rows", "`Stack` of 5003 [384]", () => Join([5003, 384], 0, stack: true)),
        new("many-columns", "the same along axis 1", () => Join([5003, 384], 1, stack: true)),
        new("many-tiles", "`Concat` of 2003 [9,11] along axis 1", () => Join([2003, 9, 11], 1, stack: false)),
        new("many-images", "`Stack` of 61 [3,96,96]", () => Join([61, 3, 96, 96], 0, stack: true)),
        new("many-sequences", "`PadSequences` of 10,007 of up to 12", () => Sequences(10_007, 12)),
        new("triangle", "`Tril` of [1025,1023]", () => Triangle(1025, 1023)),
        new("triangles-4", "[65537,4,4]", () => Triangle(65_537, 4, 4)),
        new("triangle-tall", "[200003,5]", () => Triangle(200_003, 5)),
        new("tile-rows", "[1021] to [1021,1021]", () => Tile([1021], 1021, 1)),
        new("tile-short", "[100003,3] to [100003,9]", () => Tile([100_003, 3], 1, 3)),
        new("pad-rows", "3 around the rows of [1021,1021]", () => Pad(1021, 1021)),
        new("pad-short", "3 around the rows of [100003,4]", () => Pad(100_003, 4)),
        new("arange", "1,000,003 values", () => Into("arange", [1_000_003], [], y => Tensor.Arange(0, 1_000_003f, 1, y))),
        new("linspace", "1,000,003 values", () => Into("linspace", [1_000_003], [], y => Tensor.Linspace(0, 1, 1_000_003, y))),
    ];

    private static Contest Into(string function, ReadOnlySpan<int> shape, Dictionary<string, object> arguments, Action<Tensor<float>> call)
    {
        var y = new DenseTensor<float>(shape);
        return new Contest(() => call(y), () => y) { Python = ($"shapes.{function}", arguments), Tolerance = 1e-6 };
    }

    private static Contest Join(int[] shape, int axis, bool stack, bool transposed = false)
    {
        DenseTensor<float> x = Data.Values<float>(shape);
        Tensor<float>[] parts = [.. x.Split(1).Select(part => part.Squeeze(0).ToDenseTensor()).Select(part => transposed ? part.Transpose(0, 1) : part)];
        Dictionary<string, object> arguments = new() { ["x"] = x, ["axis"] = axis, ["stack"] = stack, ["transposed"] = transposed };
        return stack
            ? Into("join", Tensor.Stack(parts, axis).Dimensions, arguments, y => Tensor.Stack(parts, axis, y))
            : Into("join", Tensor.Concat(parts, axis).Dimensions, arguments, y => Tensor.Concat(parts, axis, y));
    }

    private static Contest Sequences(int count, int longest)
    {
        DenseTensor<float> x = Data.Values<float>(count, longest);
        Tensor<float>[] rows = [.. Enumerable.Range(0, count).Select(row => x[row, ..(1 + (row % longest))].ToDenseTensor())];
        return Into("sequences", x.Dimensions, new() { ["x"] = x }, y => Tensor.PadSequences(rows, 0, false, y));
    }

    private static Contest Triangle(params int[] shape)
    {
        DenseTensor<float> x = Data.Values<float>(shape);
        return Into("tril", shape, new() { ["x"] = x }, y => x.Tril(0, y));
    }

    private static Contest Tile(int[] shape, params int[] repeats)
    {
        DenseTensor<float> x = Data.Values<float>(shape);
        return Into("tile", x.Tile(repeats).Dimensions, new() { ["x"] = x, ["repeats"] = repeats }, y => x.Tile(repeats, y));
    }

    private static Contest Pad(int rows, int columns)
    {
        DenseTensor<float> x = Data.Values<float>(rows, columns);
        return Into("pad", [rows, columns + 6], new() { ["x"] = x, ["width"] = 3 }, y => x.Pad(1, 3, 3, 0, y));
    }
}
