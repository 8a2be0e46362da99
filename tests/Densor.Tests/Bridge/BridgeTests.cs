using Microsoft.ML.OnnxRuntime;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests;

public class BridgeTests
{
    [Fact]
    public void EveryTypeAndLayout_SurvivesAModelBothWays()
    {
        RoundTrips(Onnx.Bool, x => x > 2);
        RoundTrips(Onnx.UInt8, x => x.To<byte>());
        RoundTrips(Onnx.Int8, x => x.To<sbyte>());
        RoundTrips(Onnx.UInt16, x => x.To<ushort>());
        RoundTrips(Onnx.Int16, x => x.To<short>());
        RoundTrips(Onnx.UInt32, x => x.To<uint>());
        RoundTrips(Onnx.Int32, x => x);
        RoundTrips(Onnx.UInt64, x => x.To<ulong>());
        RoundTrips(Onnx.Int64, x => x.To<long>());
        RoundTrips(Onnx.Float16, x => x.To<Half>());
        RoundTrips(Onnx.BFloat16, x => x.To<BF16>());
        RoundTrips(Onnx.Float, x => x.To<float>());
        RoundTrips(Onnx.Double, x => x.To<double>());
        RoundTrips(Onnx.String, x => new[] { "", "a", "é", "猫", "x y", "f" }.ToTensor()[x[None]][0, Ellipsis]);
    }

    [Fact]
    public void SixteenBitFloats_MeanTheSameToAModel()
    {
        DenseTensor<float> x = new[] { 1.5f, -3, 0.1f }.ToTensor();
        Assert.Equal(x.To<Half>(), Infer<Half>(OnnxModel.Of("Cast", [Onnx.Float], Onnx.Float16, ("to", (long)Onnx.Float16)), x));
        Assert.Equal(x.To<BF16>().To<float>(), Infer<float>(OnnxModel.Of("Cast", [Onnx.BFloat16], Onnx.Float, ("to", (long)Onnx.Float)), x.To<BF16>()));
    }

    [Fact]
    public void ARowMajorInput_IsSharedAndAnyOtherIsCopied()
    {
        DenseTensor<int> x = A(3, 2);
        DenseTensor<Half> halves = x.To<Half>();
        using OrtValue rows = x[1..].ToOrtValue(), column = x[.., 1].ToOrtValue(), halfRows = halves[1..].ToOrtValue();
        (var tensor, var named) = (x.ToOrtTensor(), NamedOnnxValue.CreateFromTensor("a", x));
        (x[2, 1], halves[2, 1]) = (50, (Half)50);
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        Holds(rows.ToDensor<int>(), [2, 2], 2, 3, 4, 50);
        Holds(column.ToDensor<int>(), [3], 1, 3, 5);
        Assert.Equal((50, 50, (Half)50), (tensor[2, 1], named.AsTensor<int>()[2, 1], halfRows.ToDensor<Half>()[1, 1]));
        tensor.AsDensor()[0, 0] = 9;
        Assert.Equal(9, x[0, 0]);
        Assert.True(new Microsoft.ML.OnnxRuntime.Tensors.DenseTensor<int>([2, 2], reverseStride: true).AsDensor().IsReversedStride);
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
    public void ANamedInput_IsACopyThatIsNeverWrittenBack()
    {
        using var session = new InferenceSession(OnnxModel.Of("Neg", [Onnx.Float], Onnx.Float));
        Tensor<float> column = new[] { 1, 0, float.NaN, 0 }.ToTensor()[Slice(step: 2)];
        NamedOnnxValue[] inputs = [NamedOnnxValue.CreateFromTensor("a", column)];
        column.Fill(5);
        Parallel.For(0, 50, _ =>
        {
            using var outputs = session.Run(inputs);
            Holds(outputs[0].ToDensor<float>(), [2], -1, float.NaN);
        });
        Holds(column, [2], 5, 5);
    }

    [Theory]
    [InlineData(1 << 29)]
    [InlineData((1 << 30) + 5)]
    public void MoreThanTwoGibibytes_CrossAsValuesBothWays(int length)
    {
        // Few pages are touched, so this is cheap where memory is committed on first use.
        Assert.SkipUnless(OperatingSystem.IsLinux() || Environment.GetEnvironmentVariable("DENSOR_TEST_LARGE") == "1", "It reserves 4 GiB.");
        using OrtValue theirs = OrtValue.CreateAllocatedTensorValue(OrtAllocator.DefaultInstance, Onnx.Float, [length]);
        DenseTensor<float> x = theirs.BorrowDensor<float>();
        (x[0], x[length - 1]) = (3, 4);
        Tensor<long> ends = new long[] { 0, -1 }.ToTensor();
        Holds(Infer<float>(OnnxModel.Of("Gather", [Onnx.Float, Onnx.Int64], Onnx.Float), x, ends), [2], 3, 4);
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
    public void ABorrowedTensor_KeepsItsValueAliveAndThrowsOnceThatIsDisposed()
    {
        static (WeakReference<OrtValue>, DenseTensor<float>) Borrow()
        {
            OrtValue value = OrtValue.CreateAllocatedTensorValue(OrtAllocator.DefaultInstance, Onnx.Float, [2, 3]);
            return (new(value), value.BorrowDensor<float>());
        }

        (WeakReference<OrtValue> weak, DenseTensor<float> x) = Borrow();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Assert.True(weak.TryGetTarget(out OrtValue? value));
        x.Fill(4);
        Assert.Equal(4, value.GetTensorDataAsSpan<float>()[5]);

        (Tensor<float> view, Tensor<int> bits, DenseTensor<float> copy) = (x[1, ..], x.Reinterpret<int>(), value.ToDensor<float>());
        value.Dispose();
        Action[] uses =
        [
            () => _ = x[0, 0], () => view[0] = 1, () => x.ClampInPlace(0, 1), () => _ = copy + x, () => _ = bits[0, 0], () => _ = A(9)[bits], () => _ = x.Buffer.Span,
            () => _ = x.First(), () => x.ToOrtValue(), () => value.BorrowDensor<float>(), () => value.ToDensor<float>(), () => value.ToDensor<string>(),
        ];
        Assert.All(uses, use => Assert.Throws<ObjectDisposedException>(use));
        Assert.Equal(4, copy[1, 2]);
    }

    [Fact]
    public void ADisposedNamedOutput_Throws()
    {
        using var session = new InferenceSession(OnnxModel.Of("Neg", [Onnx.Int32], Onnx.Int32));
        DisposableNamedOnnxValue output;
        using (var outputs = session.Run([NamedOnnxValue.CreateFromTensor("a", A(3))]))
        {
            output = outputs[0];
            Refused<ArgumentException>("'y' holds Int32 elements, not Single: ask for Int32", () => output.ToDensor<float>());
            Assert.Null(output.Value as DenseTensor<int>);
        }

        Assert.Throws<ObjectDisposedException>(output.ToDensor<int>);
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
        var random = new Random(1);
        for (int round = 0; round < 40; round++)
        {
            int[] shape = [random.Next(1, 9), random.Next(1, 70), random.Next(1, 9)];
            Tensor<float> x = new DenseTensor<float>(A(shape).Select(_ => random.NextSingle() - 0.5f).ToArray(), shape, reverseStride: round % 2 == 0)[.., Slice(step: -1)];
            (float min, float max, int axis) = (random.NextSingle() - 0.7f, random.NextSingle() - 0.3f, random.Next(3));
            Tensor<float> clipped = Infer<float>(OnnxModel.Of("Clip", [Onnx.Float, Onnx.Float, Onnx.Float], Onnx.Float), x, (Tensor<float>)min, (Tensor<float>)max);
            Holds(x.Clamp(min, max), shape, Values(clipped));

            Tensor<long> ids = A(2, 5).Select(_ => random.NextInt64(-shape[axis], shape[axis])).ToArray().ToTensor().Reshape(2, 5);
            Tensor<float> gathered = Infer<float>(OnnxModel.Of("Gather", [Onnx.Float, Onnx.Int64], Onnx.Float, ("axis", axis)), x, ids);
            Holds(x[[.. new TensorIndex[axis], ids]], gathered.Dimensions.ToArray(), Values(gathered));
        }
    }

    private static void RoundTrips<T>(Onnx type, Func<Tensor<int>, Tensor<T>> convert)
    {
        byte[] model = OnnxModel.Of("Identity", [type], type);
        using var session = new InferenceSession(model);
        Tensor<T> x = convert(A(2, 3));
        foreach (Tensor<T> input in new[] { x, x.ToDenseTensor(reverseStride: true), x[1.., ..], x[.., Slice(step: -2)], x[..0], x[1L, ^1] })
        {
            Holds(Infer<T>(model, input), input.Dimensions.ToArray(), Values(input));
            using var outputs = session.Run([NamedOnnxValue.CreateFromTensor("a", input)]);
            Holds(outputs[0].ToDensor<T>(), input.Dimensions.ToArray(), Values(input));
        }
    }

    private static DenseTensor<T> Infer<T>(byte[] model, params Tensor[] inputs)
    {
        using var session = new InferenceSession(model);
        using var options = new RunOptions();
        OrtValue[] values = [.. inputs.Select(input => input.ToOrtValue())];
        using IDisposableReadOnlyCollection<OrtValue> outputs = session.Run(options, session.InputNames, values, ["y"]);
        Array.ForEach(values, value => value.Dispose());
        return outputs[0].ToDensor<T>();
    }
}
