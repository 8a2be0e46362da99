using System.Buffers;
using Microsoft.ML.OnnxRuntime;
using static Densor.Tests.Models;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests;

/// <summary>Conversions to and from ONNX Runtime's own types.</summary>
public class BridgeTests
{
    [Fact]
    public void EveryTypeAndLayout_SurvivesAModelBothWays()
    {
        Assert.All(EveryNumberType(), it => { RoundTrips(it.Type, (dynamic)it.Tensor); });

        DenseTensor<string> strings = Of("", "a", "é", "猫", "x y");
        Holds(Infer<string>(OnnxModel.Of("Identity", [Onnx.String], Onnx.String), strings), [5], Values(strings));
    }

    [Fact]
    public void SixteenBitFloats_MeanTheSameToAModel()
    {
        DenseTensor<float> x = new[] { 1.5f, -3, 0.1f }.ToTensor();
        Assert.Equal(x.To<Half>(), Infer<Half>(OnnxModel.Of("Cast", [Onnx.Float], Onnx.Float16, ("to", (long)Onnx.Float16)), x));
        Assert.Equal(x.To<BF16>().To<float>(), Infer<float>(OnnxModel.Of("Cast", [Onnx.BFloat16], Onnx.Float, ("to", (long)Onnx.Float)), x.To<BF16>()));
    }

    [Fact]
    public void ARowMajorTensor_IsShared()
    {
        DenseTensor<int> x = A(3, 2);
        DenseTensor<Half> halves = x.To<Half>();
        using OrtValue rows = x[1..].ToOrtValue(), halfRows = halves[1..].ToOrtValue();
        (var tensor, var named) = (x.ToOrtTensor(), NamedOnnxValue.CreateFromTensor("a", x));
        (x[2, 1], halves[2, 1]) = (50, (Half)50);
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        Holds(rows.ToDensor<int>(), [2, 2], 2, 3, 4, 50);
        Assert.Equal((50, 50, (Half)50), (tensor[2, 1], named.AsTensor<int>()[2, 1], halfRows.ToDensor<Half>()[1, 1]));
        tensor.AsDensor()[0, 0] = 9;
        Assert.Equal(9, x[0, 0]);
        Assert.True(new Microsoft.ML.OnnxRuntime.Tensors.DenseTensor<int>([2, 2], reverseStride: true).AsDensor().IsReversedStride);
    }

    [Fact]
    public void AStridedView_IsRefusedRatherThanCopied()
    {
        Tensor<int> view = A(2, 4)[.., ..2];
        Action[] calls =
        [
            () => view.ToOrtValue(), () => view.AsOrtValue(), () => view.ToOrtTensor(), () => Of("a", "b").Flip(0).ToOrtValue(),
            () => view.ToDenseTensor(reverseStride: true).ToOrtTensor(),
        ];
        Assert.All(calls, call => Refused<ArgumentException>("Pass the tensor itself to Run, or share a copy made by ToDenseTensor()", call));
        Assert.Equal([0, 1], view[..1].ToOrtTensor());
    }

    [Fact]
    public void AModel_WritesStraightIntoOurTensor()
    {
        using var session = new InferenceSession(OnnxModel.Of("Neg", [Onnx.Int32], Onnx.Int32));
        using var options = new RunOptions();
        var batch = new DenseTensor<int>([2, 3]);
        using OrtValue input = (A(3) + 1).ToOrtValue(), output = batch[1, ..].AsOrtValue();
        session.Run(options, ["a"], [input], ["y"], [output]);
        Holds(batch, [2, 3], 0, 0, 0, -1, -2, -3);
        Refused<ArgumentException>("strides [3]", () => batch[.., 0].AsOrtValue());
        Refused<ArgumentException>("strings", () => new[] { "a" }.ToTensor().AsOrtValue());
    }

    [Fact]
    public void ANamedOutputOfAnyLayout_ReceivesEachResult()
    {
        using var session = new InferenceSession(OnnxModel.Of("Cast", [Onnx.Int32], Onnx.Float16, ("to", (long)Onnx.Float16)));
        var wide = new DenseTensor<Half>([2, 6]);
        foreach (Tensor<Half> view in new[] { new DenseTensor<Half>([2, 3], reverseStride: true), wide[.., Slice(step: -2)] })
        {
            NamedOnnxValue[] outputs = [NamedOnnxValue.CreateFromTensor("y", view)];
            foreach (int first in new[] { 1, 1, 7 })
            {
                view.Fill(Half.NaN);
                session.Run([NamedOnnxValue.CreateFromTensor("a", A(2, 3) + first)], outputs);
                Holds(view.To<int>(), [2, 3], [.. Enumerable.Range(first, 6)]);
            }
        }

        Holds(wide[0, ..].To<int>(), [6], 0, 9, 0, 8, 0, 7);
        NamedOnnxValue overlapping = NamedOnnxValue.CreateFromTensor("y", Tensor.FromMemory(new Half[3], [2, 3], [0, 1]));
        Refused<ArgumentException>("overlap", () => session.Run([NamedOnnxValue.CreateFromTensor("a", A(2, 3))], [overlapping]));
    }

    [Fact]
    public void AReusedNamedValueOfAView_IsAlwaysCurrent()
    {
        using InferenceSession session = Unary("Neg", Onnx.Float);
        DenseTensor<float> buffer = new([2, 4]);
        NamedOnnxValue[] inputs = [NamedOnnxValue.CreateFromTensor("a", buffer[.., ..2])], outputs = [NamedOnnxValue.CreateFromTensor("y", buffer[.., 2..])];
        buffer.Fill(7);
        Parallel.For(0, 50, _ =>
        {
            using var results = session.Run(inputs);
            Holds(results[0].ToDensor<float>(), [2, 2], -7, -7, -7, -7);
        });
        Assert.Equal((7, 7), (inputs[0].AsTensor<float>()[1, 1], inputs[0].ToDensor<float>()[1, 1]));

        // The result is what the output held when it was named.
        buffer[.., ..2] = -0f;
        session.Run(inputs, outputs);
        Assert.Equal(0, buffer.Abs().MaxAll());

        buffer.Fill(3);
        session.Run(inputs, [NamedOnnxValue.CreateFromTensor("y", buffer[.., ..2])]);
        Holds(buffer, [2, 4], -3, -3, 3, 3, -3, -3, 3, 3);
        Refused<ArgumentException>("never writes those back", () => NamedOnnxValue.CreateFromTensor("y", Of("old")));
    }

    [Fact]
    public void ABoolStoredAs255_IsOneToTheModel()
    {
        byte[] model = new OnnxModel().Input("a", Onnx.Bool).Node("not = Not a").Node("y = Cast not", ("to", (long)Onnx.UInt8)).Output("y", Onnx.UInt8).ToBytes();
        using InferenceSession session = Open(model);
        DenseTensor<byte> bytes = new(4);
        Tensor<bool> mask = bytes.Reinterpret<bool>();
        NamedOnnxValue[] named = [NamedOnnxValue.CreateFromTensor("a", mask)];
        Of<byte>(255, 0, 2, 1).CopyTo(bytes);

        using var fromNamed = session.Run(named);
        using var fromTensor = session.Run([NamedOnnxValue.CreateFromTensor("a", mask.ToOrtTensor())]);
        Tensor<byte>[] results =
        [
            session.Run<byte>(mask), session.Run<byte>(mask.Flip(0)).Flip(0), Infer<byte>(model, mask), fromNamed[0].ToDensor<byte>(), fromTensor[0].ToDensor<byte>(),
        ];
        Assert.All(results, result => Holds<byte>(result, [4], 0, 1, 0, 0));
        Holds<byte>(bytes, [4], 255, 0, 2, 1);
        Refused<ArgumentException>("neither 0 nor 1", () => mask.AsOrtValue());
    }

    [Theory]
    [InlineData(1 << 29)]
    [InlineData((1 << 30) + 5)]
    public unsafe void MoreThanTwoGibibytes_CrossAsValuesBothWays(int length)
    {
        // Few pages are touched, so this is cheap where memory is committed on first use.
        Assert.SkipUnless(OperatingSystem.IsLinux() || Environment.GetEnvironmentVariable("DENSOR_TEST_LARGE") == "1", "It reserves 4 GiB.");
        using OrtValue theirs = OrtValue.CreateAllocatedTensorValue(OrtAllocator.DefaultInstance, Onnx.Float, [length]);
        DenseTensor<float> x = theirs.BorrowDensor<float>();
        (x[0], x[length - 1]) = (3, 4);
        Tensor<long> ends = new long[] { 0, -1 }.ToTensor();
        using InferenceSession session = Gather();
        Holds(session.Run(("a", x), ("b", ends)).Get<float>("y"), [2], 3, 4);
        using (MemoryHandle pinned = x.Buffer.Pin())
        {
            Tensor<float> ours = Tensor.FromPointer((float*)pinned.Pointer, length, [length], [1]);
            Holds(Infer<float>(OnnxModel.Of("Gather", [Onnx.Float, Onnx.Int64], Onnx.Float), ours, ends), [2], 3, 4);
        }

        if (length > 1 << 30)
        {
            Refused<ArgumentException>("less than 4 GiB", () => NamedOnnxValue.CreateFromTensor("a", x));
        }
    }

    [Fact]
    public void MoreThanTwoGibibytes_CrossAsNamedValuesAndCopies()
    {
        Assert.SkipUnless(Environment.GetEnvironmentVariable("DENSOR_TEST_LARGE") == "1", "It takes 9 GB: run scripts/test --large.");
        using var session = new InferenceSession(OnnxModel.Of("Neg", [Onnx.Int32], Onnx.Int32));
        var x = new DenseTensor<int>((1 << 29) + 3);
        x[^1] = 7;
        using (var outputs = session.Run([NamedOnnxValue.CreateFromTensor("a", x)]))
        {
            Holds(outputs[0].ToDensor<int>()[^2..], [2], 0, -7);
        }

        using OrtValue value = x.AsOrtValue();
        Holds(value.ToDensor<int>()[^2..], [2], 0, 7);
    }

    [Fact]
    public void AWrongTypeOrDeviceMemory_IsNamed()
    {
        using OrtValue halves = A(2).To<Half>().ToOrtValue(), strings = new[] { "a" }.ToTensor().ToOrtValue();
        Refused<ArgumentException>("Float16 elements, not UInt16: ask for Half", () => halves.ToDensor<ushort>());
        Refused<ArgumentException>("ToDensor<string>", () => strings.BorrowDensor<string>());
        Refused<NotSupportedException>("Decimal", () => new DenseTensor<decimal>(1).ToOrtValue());
        Refused<ArgumentException>("String 1 is null", () => new[] { "a", null }.ToTensor().ToOrtValue());

        using var cuda = new OrtMemoryInfo(OrtMemoryInfo.allocatorCUDA, OrtAllocatorType.DeviceAllocator, 0, OrtMemType.Default);
        using OrtValue onDevice = OrtValue.CreateTensorValueWithData(cuda, Onnx.Float, [1], 0x1000, 4);
        Refused<ArgumentException>("Cuda memory", () => onDevice.ToDensor<float>());
        using OrtValue sequence = OrtValue.CreateSequence(new List<OrtValue> { A(1).ToOrtValue() });
        Refused<ArgumentException>("SEQUENCE", () => sequence.ToDensor<int>());
    }

    [Fact]
    public void ClampAndIndex_AgreeWithClipAndGather()
    {
        using InferenceSession clip = Open(OnnxModel.Of("Clip", [Onnx.Float, Onnx.Float, Onnx.Float], Onnx.Float));
        var random = new Random(1);
        for (int round = 0; round < 40; round++)
        {
            int[] shape = [random.Next(1, 9), random.Next(1, 70), random.Next(1, 9)];
            Tensor<float> x = new DenseTensor<float>(A(shape).Select(_ => random.NextSingle() - 0.5f).ToArray(), shape, reverseStride: round % 2 == 0)[.., Slice(step: -1)];
            (float min, float max, int axis) = (random.NextSingle() - 0.7f, random.NextSingle() - 0.3f, random.Next(3));
            Tensor<float> clipped = clip.Run(("a", x), ("b", (Tensor<float>)min), ("c", (Tensor<float>)max)).Get<float>("y");
            Holds(x.Clamp(min, max), shape, Values(clipped));

            Tensor<long> ids = A(2, 5).Select(_ => random.NextInt64(-shape[axis], shape[axis])).ToArray().ToTensor().Reshape(2, 5);
            using InferenceSession gather = Open(OnnxModel.Of("Gather", [Onnx.Float, Onnx.Int64], Onnx.Float, ("axis", axis)));
            Tensor<float> gathered = gather.Run(("a", x), ("b", ids)).Get<float>("y");
            Holds(x[[.. new TensorIndex[axis], ids]], gathered.Dimensions.ToArray(), Values(gathered));
        }
    }

    private static void RoundTrips<T>(Onnx type, Tensor<T> x)
    {
        byte[] model = OnnxModel.Of("Identity", [type], type);
        using InferenceSession session = Open(model);
        foreach (Tensor<T> input in new[] { x, x.ToDenseTensor(reverseStride: true), x[1.., ..], x[.., Slice(step: -2)], x[..0], x[1L, ^1] })
        {
            Holds(Infer<T>(model, input.ToDenseTensor(reverseStride: false)), input.Dimensions.ToArray(), Values(input));
            using var outputs = session.Run([NamedOnnxValue.CreateFromTensor("a", input)]);
            Holds(outputs[0].ToDensor<T>(), input.Dimensions.ToArray(), Values(input));
        }
    }

    private static DenseTensor<T> Infer<T>(byte[] model, params Tensor[] inputs)
    {
        using InferenceSession session = Open(model);
        using var options = new RunOptions();
        OrtValue[] values = [.. inputs.Select(input => input.ToOrtValue())];
        using IDisposableReadOnlyCollection<OrtValue> outputs = session.Run(options, session.InputNames, values, ["y"]);
        Array.ForEach(values, value => value.Dispose());
        return outputs[0].ToDensor<T>();
    }
}
