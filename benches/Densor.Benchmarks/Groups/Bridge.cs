using System.Diagnostics;
using Densor.Benchmarks.Workloads;
using Densor.Tests;
using Microsoft.ML.OnnxRuntime;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Benchmarks.Groups;

/// <summary>Runs of a model so small that the call is all there is, beside the same runs written with <see cref="OrtValue"/>.</summary>
internal sealed class Bridge() : Group("bridge", "Running a tiny model", order: 105)
{
    private const int Width = 16;

    private static readonly string[] Inputs = ["a"], Outputs = ["y"];
    private static readonly long[] Shape = [1, Width];

    public override bool Published => false;

    public override Workload[] Workloads =>
    [
        new("run-first", "`Run<float>(x)` of a negation of [1,16]", () => Returning((session, x) => session.Run<float>(x))),
        new("run-named", "the same through `ModelOutputs`", () => Returning((session, x) => session.Run(("a", x)).Get<float>("y"))),
        new("run-into", "the same into a destination", Into),
    ];

    private static Contest Returning(Func<InferenceSession, Tensor, Tensor> run)
    {
        (InferenceSession session, DenseTensor<float> x) = Prepare();
        float[] input = x.ToArray(), output = [];
        Tensor result = x;
        var options = new RunOptions();
        void WithValues()
        {
            using OrtValue value = OrtValue.CreateTensorValueFromMemory(input, Shape);
            using IDisposableReadOnlyCollection<OrtValue> results = session.Run(options, Inputs, [value], Outputs);
            output = results[0].GetTensorDataAsSpan<float>().ToArray();
        }

        return new Contest(() => result = run(session, x), () => result)
        {
            Allocates = true,
            Peers = () => [Contender.Of(Peer.OnnxRuntime, WithValues, () => Tensor.FromMemory(output, x.Dimensions))],
        };
    }

    private static Contest Into()
    {
        (InferenceSession session, DenseTensor<float> x) = Prepare();
        float[] input = x.ToArray();
        var y = new DenseTensor<float>(x.Dimensions);
        var options = new RunOptions();
        void WithValues(float[] output)
        {
            using OrtValue from = OrtValue.CreateTensorValueFromMemory(input, Shape), to = OrtValue.CreateTensorValueFromMemory(output, Shape);
            session.Run(options, Inputs, [from], Outputs, [to]);
        }

        return new Contest(() => session.Run([("a", x)], [("y", y)]), () => y) { Peers = () => [Peer.Into(Peer.OnnxRuntime, y, WithValues)] };
    }

    private static (InferenceSession Session, DenseTensor<float> Input) Prepare()
    {
        byte[] model = new OnnxModel().Input("a", Onnx.Float, $"batch {Width}").Node("y = Neg a").Output("y", Onnx.Float, $"batch {Width}").ToBytes();
        using var options = new SessionOptions { IntraOpNumThreads = 1 };
        var session = new InferenceSession(model, options);
        DenseTensor<float> x = Data.Values<float>(1, Width);

        // Both sides go through ONNX Runtime's C#, which is not precompiled, and takes longer to be optimised than the harness allows.
        for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < 1;)
        {
            session.Run<float>(x);
        }

        return (session, x);
    }
}
