using Microsoft.ML.OnnxRuntime;
using static Densor.Tests.Models;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests;

/// <summary>What a run gives.</summary>
public class RunTests
{
    [Fact]
    public void EveryTypeAndLayout_SurvivesEachWayThroughAModel()
    {
        Assert.All(EveryNumberType(), it => { RoundTrips(it.Type, (dynamic)it.Tensor); });
        RoundTrips(Onnx.String, Of("", "a", "é", "猫", "x\0y", "f").Reshape(2, 3));
    }

    [Fact]
    public void Outputs_ComeInTheModelsOrderAndOutliveIt()
    {
        ModelOutputs all, some;
        using (InferenceSession session = new OnnxModel().Input("a", Onnx.Int32).Input("b", Onnx.Int32)
            .Node("sum = Add a b").Node("less = Less a b").Node("minus = Neg a")
            .Output("sum", Onnx.Int32).Output("less", Onnx.Bool).Output("minus", Onnx.Int32).Open())
        {
            using var options = new RunOptions();
            all = session.Run(("b", Of(1, 1, 1)), ("a", A(3)));
            some = session.Run([("a", A(3) + 5), ("b", A(3))], ["minus", "sum", "minus"], options);
        }

        Collect();
        Assert.Equal(["sum", "less", "minus"], all.Keys);
        Assert.Equal(all.Keys.Zip(all.Values, KeyValuePair.Create), all.ToArray());
        Holds(all.Get<int>("sum"), [3], 1, 2, 3);
        Holds((Tensor<bool>)all["less"], [3], true, false, false);
        Assert.Equal(["sum", "minus"], some.Keys);
        Holds(some.Get<int>("minus"), [3], -5, -6, -7);
        Assert.Equal((2, true, false), (some.Count, some.ContainsKey("sum"), some.TryGetValue("less", out _)));
        Refused<KeyNotFoundException>("'less' is state, or was not asked for", () => _ = some["less"]);
        Refused<ArgumentException>("no output 'more'", () => some.Get<int>("more"));
    }

    [Fact]
    public void Describe_ListsTypesAndNamedAxes()
    {
        using InferenceSession session = new OnnxModel().Input("pixels", Onnx.Float16, "batch 3 ?").Input("bias", Onnx.Int64, "2").Constant("bias", 1, 2)
            .Node("y = Identity pixels").Node("all = SequenceConstruct bias").Output("y", Onnx.Float16, "batch 3 width").SequenceOutput("all", Onnx.Int64).Open();
        Assert.Equal(
            ["inputs:", "  pixels: Half [batch, 3, ?]", "  bias: long [2], optional", "outputs:", "  y: Half [batch, 3, width]", "  all: sequence of long []"],
            session.Describe().Split('\n'));
    }

    [Fact]
    public void AnInputWithADefault_MayBeLeftOut()
    {
        using InferenceSession session = new OnnxModel().Input("a", Onnx.Int64).Input("bias", Onnx.Int64, "2").Constant("bias", 1, 2)
            .Node("y = Add a bias").Output("y", Onnx.Int64).Open();
        Holds(session.Run<long>(Of(10L, 20)), [2], 11, 22);
        Holds(session.Run(("a", Of(10L, 20)), ("bias", Of(5L, 5))).Get<long>("y"), [2], 15, 25);
    }

    [Fact]
    public void AnOutputThatIsNoTensor_IsRefusedOnlyIfWanted()
    {
        using InferenceSession session = new OnnxModel().Input("a", Onnx.Int32).Node("y = Neg a").Node("all = SequenceConstruct a")
            .Output("y", Onnx.Int32).SequenceOutput("all", Onnx.Int32).Open();
        Holds(session.Run<int>(A(2)), [2], 0, -1);
        ModelOutputs outputs = session.Run(("a", A(2)));
        Assert.Equal(["y"], outputs.Keys);
        Refused<ArgumentException>("'all' is no tensor", () => outputs.Get<int>("all"));
        Refused<ArgumentException>("but sequence of int", () => session.Run([("a", A(2))], ["all"]));
    }

    [Fact]
    public void Integers_ConvertIfNoValueChanges()
    {
        using InferenceSession longs = Unary("Identity", Onnx.Int64), bytes = Unary("Identity", Onnx.UInt8);
        Holds(longs.Run<long>(Of(int.MinValue, 7).Flip(0)), [2], 7, int.MinValue);
        Holds(longs.Run<long>(Of<ulong>(long.MaxValue)), [1], long.MaxValue);
        Holds(longs.Run<long>(new DenseTensor<ulong>([0, 2])), [0, 2]);
        Holds<byte>(bytes.Run<byte>(Of(0L, 255)), [2], 0, 255);
        Refused<ArgumentException>("Input 'a' holds 256, which is outside the range of byte", () => bytes.Run<byte>(Of(1, 256)));
        Refused<ArgumentException>("holds -1,", () => bytes.Run<byte>(Of<sbyte>(-1)));
        Refused<ArgumentException>("holds 9223372036854775808,", () => longs.Run<long>(Of(1UL << 63)));
    }

    [Fact]
    public void SinglesAndHalves_ConvertBothWaysUnlessOneOverflows()
    {
        using InferenceSession halves = Unary("Identity", Onnx.Float16), singles = Unary("Identity", Onnx.Float);
        DenseTensor<float> x = Of(0.1f, 65519.996f, float.NegativeInfinity, float.NaN), into = new(4);
        float[] rounded = [(float)(Half)0.1f, 65504, float.NegativeInfinity, float.NaN];
        Holds(halves.Run<float>(x), [4], rounded);
        Holds(halves.Run(("a", x)).Get<float>("y"), [4], rounded);
        Holds(singles.Run<Half>(x).To<float>(), [4], rounded);
        Holds(singles.Run<float>(x.To<Half>()), [4], rounded);
        halves.Run([("a", x)], [("y", into)]);
        Holds(into, [4], rounded);

        DenseTensor<float> large = Of(float.NaN, float.PositiveInfinity, -65520);
        DenseTensor<Half> untouched = Tensor.Ones<Half>(3);
        Refused<ArgumentException>("Input 'a' holds -65520, which is outside the range of Half", () => halves.Run<Half>(large));
        Refused<ArgumentException>("Input 'a' holds 70000", () => halves.Run<Half>((Tensor<float>)70000));
        Refused<ArgumentException>("Output 'y' holds -65520", () => singles.Run<Half>(large));
        Refused<ArgumentException>("Output 'y' holds -65520", () => singles.Run(("a", large)).Get<Half>("y"));
        Refused<ArgumentException>("Output 'y' holds -65520", () => singles.Run([("a", large)], [("y", untouched)]));
        Holds(untouched.To<int>(), [3], 1, 1, 1);
    }

    [Fact]
    public void EachMismatch_NamesItsCauseAndDescribesTheModel()
    {
        using InferenceSession session = new OnnxModel().Input("x", Onnx.Float, "batch 3").Input("ids", Onnx.Int64, "count")
            .Node("y = Gather x ids").Node("z = Neg x").Output("y", Onnx.Float, "count 3").Output("z", Onnx.Float, "batch 3").Open();
        DenseTensor<float> x = A(2, 3).To<float>(), y = new([1, 3]), z = new([2, 3]);
        (string, Tensor) ids = ("ids", Of(1L));
        (string Words, Action Call)[] mismatches =
        [
            ("no input 'X'", () => session.Run(("X", x), ids)),
            ("Input 'ids' is missing", () => session.Run(("x", x))),
            ("Inputs 'x', 'ids' are missing", () => session.Run()),
            ("Input 'x' is given twice", () => session.Run(("x", x), ("x", x), ids)),
            ("2 inputs, not one", () => session.Run<float>(x)),
            ("Input 'x' holds byte, but the model takes float: if those values are meant, cast them with To<float>()", () => session.Run(("x", x.To<byte>()), ids)),
            ("Input 'x' holds double", () => session.Run(("x", x.To<double>()), ids)),
            ("Input 'x' holds BF16", () => session.Run(("x", x.To<BF16>()), ids)),
            ("Input 'x' holds Decimal", () => session.Run(("x", new DenseTensor<decimal>([2, 3])), ids)),
            ("Input 'ids' holds float", () => session.Run(("x", x), ("ids", Of(1f)))),
            ("Input 'ids' holds bool", () => session.Run(("x", x), ("ids", Of(true)))),
            ("Input 'ids' holds string", () => session.Run(("x", x), ("ids", Of("1")))),
            ("Input 'x' has shape [3], of rank 1, but the model's is float [batch, 3]", () => session.Run(("x", x[0, ..]), ids)),
            ("Input 'x' has shape [3, 2], but the model's is float [batch, 3]: axis 1 must have size 3", () => session.Run(("x", x.Transpose(0, 1)), ids)),
            ("Input 'x' has shape [1073741824, 3], whose copy", () => session.Run(("x", x[..1].Expand(1 << 30, 3)), ids)),
            ("no output 'w'", () => session.Run([("x", x), ids], ["w"])),
            ("no output that is a tensor", () => session.Run([("x", x), ids], Array.Empty<string>())),
            ("Output 'y' holds float, not int", () => session.Run(("x", x), ids).Get<int>("y")),
            ("no output 'w'", () => session.Run([("x", x), ids], [("w", y)])),
            ("Output 'y' is given twice", () => session.Run([("x", x), ids], [("y", y), ("y", y.Clone())])),
            ("Output 'y' holds float, not double", () => session.Run([("x", x), ids], [("y", y.To<double>())])),
            ("destination of output 'y' has shape [3], of rank 1", () => session.Run([("x", x), ids], [("y", y[0, ..])])),
            ("destination of output 'z' has shape [2, 2]", () => session.Run([("x", x), ids], [("z", z[.., ..2])])),
            ("Output 'y' has shape [1, 3] for these inputs, but its destination has [2, 3]", () => session.Run([("x", x), ids], [("y", z)])),
            ("Output 'z' has shape [2, 3] for these inputs, but its destination has [1, 3]", () => session.Run([("x", x), ids], [("z", y.Flip(1))])),
            ("Output 'z' has a destination that overlaps another output's", () => session.Run([("x", x), ids], [("y", z[1.., ..]), ("z", z)])),
            ("destination of output 'z' cannot be written", () => session.Run([("x", x), ids], [("y", y), ("z", y.Clone().Expand(2, 3))])),
        ];
        Assert.All(mismatches, mismatch =>
        {
            string message = Assert.Throws<ArgumentException>(mismatch.Call).Message;
            Assert.Contains(mismatch.Words, message);
            Assert.EndsWith(session.Describe(), message);
        });
        Assert.All(y.Concat(z), element => Assert.Equal(0, element));
        Refused<ArgumentNullException>("Input 'x' is null", () => session.Run(("x", null!), ids));

        using InferenceSession strings = Unary("Identity", Onnx.String), longs = Unary("Identity", Onnx.Int64);
        Refused<ArgumentException>("Input 'a' cannot be passed: String 1 is null", () => strings.Run<string>(Of("a", null)));
        Refused<ArgumentException>("Output 'y' holds long, not int", () => longs.Run<int>(A(2)));
    }

    [Fact]
    public void ADestinationOfTheRightLengthButAnotherShape_IsRefused()
    {
        using InferenceSession session = Unary("Neg", Onnx.Int32);
        Refused<ArgumentException>("has shape [2, 3] for these inputs", () => session.Run([("a", A(2, 3))], [("y", new DenseTensor<int>([3, 2]))]));
        Refused<ArgumentException>("has shape [] for these inputs", () => session.Run([("a", (Tensor<int>)1)], [("y", new DenseTensor<int>(1))]));
    }

    [Fact]
    public void StridedTensors_AreReadAndWrittenAtEachRun()
    {
        using InferenceSession session = Unary("Neg", Onnx.Int32);
        DenseTensor<int> buffer = A(2, 4);
        (string, Tensor)[] inputs = [("a", buffer[.., ..2])], outputs = [("y", buffer[.., 2..])];
        session.Run(inputs, outputs);
        Holds(buffer, [2, 4], 0, 1, 0, -1, 4, 5, -4, -5);
        buffer.Fill(7);
        session.Run(inputs, outputs);
        Holds(buffer, [2, 4], 7, 7, -7, -7, 7, 7, -7, -7);
    }

    [Fact]
    public void ADestination_MayOverlapAnInput()
    {
        using InferenceSession transpose = Unary("Transpose", Onnx.Int32), negate = Unary("Neg", Onnx.Int32);
        DenseTensor<int> square = A(40, 40), line = A(1000);
        transpose.Run([("a", square)], [("y", square)]);
        Assert.Equal(Values(A(40, 40).Transpose(0, 1)), square);
        negate.Run([("a", line[..^1])], [("y", line[1..])]);
        Assert.Equal(Values(-A(999)), line[1..]);
    }

    [Fact]
    public void AnOutputThatIsAnInputOrAConstant_IsACopyOfIt()
    {
        using InferenceSession session = new OnnxModel().Input("a", Onnx.Int64).Constant("fixed", 8, 9).Node("y = Neg a")
            .Output("a", Onnx.Int64).Output("y", Onnx.Int64).Output("fixed", Onnx.Int64).Open();
        DenseTensor<long> x = Of(1L, 2), same = new(2), constant = new(2);
        DenseTensor<long> first = session.Run<long>(x);
        session.Run(("a", x)).Get<long>("fixed").Fill(0);
        session.Run([("a", x)], [("y", x), ("a", same), ("fixed", constant)]);
        Assert.Equal([1, 2, -1, -2, 1, 2, 8, 9], Tensor.Concat<long>([first, x, same, constant]));
        session.Run([("a", x)], [("a", x.Flip(0))]);
        Holds(x, [2], -2, -1);
        Refused<ArgumentException>("has shape [2] for these inputs", () => session.Run([("a", x)], [("a", new DenseTensor<long>([2, 2]))]));
    }

    [Fact]
    public void MisalignedMemory_CrossesBothWays()
    {
        using InferenceSession session = Unary("Neg", Onnx.Double);
        Tensor<double> x = new DenseTensor<byte>(1 + (8 * 40))[1..].Reshape(40, 8).Reinterpret<double>();
        A(40).CopyTo(x);
        session.Run([("a", x[..20])], [("y", x[20..])]);
        Assert.Equal(Values(-A(20)), x[20..].To<int>());
    }

    [Fact]
    public void ADisposedSessionOrOptions_Throws()
    {
        InferenceSession session = Unary("Neg", Onnx.Int32);
        var options = new RunOptions();
        options.Dispose();
        Assert.Throws<ObjectDisposedException>(() => session.Run([("a", A(2))], ["y"], options));
        session.Dispose();
        Assert.Throws<ObjectDisposedException>(() => session.Run<int>(A(2)));
    }

    private static void RoundTrips<T>(Onnx type, Tensor<T> x)
    {
        using InferenceSession session = Unary("Identity", type);
        foreach (Tensor<T> input in new[] { x, x.ToDenseTensor(reverseStride: true), x[1.., ..], x[.., Slice(step: -2)], x[..1].Expand(2, 3), x[..0], x[1L, ^1] })
        {
            int[] shape = input.Dimensions.ToArray();
            Holds(session.Run<T>(input), shape, Values(input));
            Holds(session.Run(("a", input)).Get<T>("y"), shape, Values(input));
            foreach (Tensor<T> destination in new[] { new DenseTensor<T>(shape), new DenseTensor<T>(shape, reverseStride: true), new DenseTensor<T>([.. shape, 2])[Ellipsis, 1] })
            {
                session.Run([("a", input)], [("y", destination)]);
                Holds(destination, shape, Values(input));
            }
        }
    }
}
