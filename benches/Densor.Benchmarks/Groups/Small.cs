using Densor.Benchmarks.Workloads;
using TensorPrimitives = System.Numerics.Tensors.TensorPrimitives;

namespace Densor.Benchmarks.Groups;

/// <summary>Calls on so few elements that the call is all there is, as in code for each token or box.</summary>
internal sealed class Small() : Group("small", "Calls on 16 floats", order: 5)
{
    private const int Count = 16;

    public override Workload[] Workloads =>
    [
        new("small-add", "`Add`", () => Into("add", (x, y, z) => Tensor.Add(x, y, z), (x, y, z) => TensorPrimitives.Add(x, y, z))),
        new("small-clamp", "`Clamp`", () => Into("clamp", (x, _, z) => x.Clamp(3, 9, z), (x, _, z) => TensorPrimitives.Clamp<float>(x, 3, 9, z))),
        new("small-softmax", "`Softmax`", () => Into("softmax", (x, _, z) => x.Softmax(-1, z), (x, _, z) => Softmax(x, z))),
        new("small-sum", "`SumAll`", () => Whole("total", x => x.SumAll(), x => TensorPrimitives.Sum(x))),
        new("small-argmax", "`ArgMaxAll`", () => Whole("argmax", x => x.ArgMaxAll(), x => TensorPrimitives.IndexOfMax(x))),
        new("small-new", "`x + y`; new", New),
        new("small-broadcast", "[4,4] + [4]", Broadcast),
        new("small-expression", "a kept `(y - x) * 7.5 + x`", Expression),
    ];

    /// <summary>From 0 to 12, so that a softmax has no subnormal results.</summary>
    private static DenseTensor<float> Values(params int[] shape) => Data.Values<float>(shape) / 10;

    private static Contest Of(string function, Action call, Func<Tensor> result, Tensor x, Tensor y, Func<Contender> peer, bool allocates = false) =>
        new(call, result) { Python = ($"small.{function}", new() { ["x"] = x, ["y"] = y }), Peers = () => [peer()], Tolerance = 1e-5, Allocates = allocates };

    private static Contest Into(string function, Action<Tensor<float>, Tensor<float>, Tensor<float>> call, Action<float[], float[], float[]> peer)
    {
        DenseTensor<float> x = Values(Count), y = Values(Count), z = new(Count);
        (float[] first, float[] second) = (x.Backing(), y.Backing());
        return Of(function, () => call(x, y, z), () => z, x, y, () => Peer.Into(Peer.Numerics, z, output => peer(first, second, output)));
    }

    private static Contest Whole<T>(string function, Func<Tensor<float>, T> call, Func<float[], T> peer)
    {
        DenseTensor<float> x = Values(Count);
        (float[] elements, T[] results) = (x.Backing(), new T[2]);
        return Of(function, () => results[0] = call(x), () => (Tensor<T>)results[0], x, x, () => Contender.Of(Peer.Numerics, () => results[1] = peer(elements), () => (Tensor<T>)results[1]));
    }

    private static Contest New()
    {
        DenseTensor<float> x = Values(Count), y = Values(Count), z = x;
        float[] first = x.Backing(), second = y.Backing(), sum = [];
        Contender Numerics() => Contender.Of(Peer.Numerics, () => TensorPrimitives.Add(first, second, sum = new float[Count]), () => sum.ToTensor());
        return Of("add_new", () => z = x + y, () => z, x, y, Numerics, allocates: true);
    }

    private static Contest Broadcast()
    {
        DenseTensor<float> x = Values(4, 4), y = Values(4), z = new([4, 4]);
        (float[] rows, float[] row) = (x.Backing(), y.Backing());
        return Of("add", () => Tensor.Add(x, y, z), () => z, x, y, () => Peer.Into(Peer.Numerics, z, output =>
        {
            for (int start = 0; start < Count; start += row.Length)
            {
                TensorPrimitives.Add(rows.AsSpan(start, row.Length), row, output.AsSpan(start, row.Length));
            }
        }));
    }

    private static Contest Expression()
    {
        DenseTensor<float> x = Values(Count), y = Values(Count), z = new(Count);
        (float[] first, float[] second) = (x.Backing(), y.Backing());
        // Bound as it runs, so that --against can time a build whose operators have other signatures.
        TensorExpression<float> kept = (((dynamic)y.Lazy() - x) * 7.5) + x;
        return Of("guidance", () => kept.Evaluate(z), () => z, x, y, () => Peer.Into(Peer.Numerics, z, output =>
        {
            TensorPrimitives.Subtract(second, first, output);
            TensorPrimitives.MultiplyAdd(output, 7.5f, first, output);
        }));
    }

    /// <summary>TensorPrimitives' own does not shift by the maximum, and would overflow.</summary>
    private static void Softmax(float[] x, float[] output)
    {
        TensorPrimitives.Subtract(x, TensorPrimitives.Max(x), output);
        TensorPrimitives.SoftMax(output, output);
    }
}
