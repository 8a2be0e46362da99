namespace Densor.Tests;

/// <summary>The rules on values that no conformance case covers.</summary>
public class ValueTests
{
    [Fact]
    public void AScalarDividend_StaysAFloatBesideHalves() => Holds(1e5 / new[] { (Half)4 }.ToTensor(), [1], (Half)24992);

    [Fact]
    public void ArgMaxOfBools_IsTheFirstTrue()
    {
        DenseTensor<bool> mask = new[,] { { false, true, true }, { true, true, false } }.ToTensor();
        Holds(mask.ArgMax(1), [2], 1, 0);
        Holds(mask.ArgMin(1), [2], 0, 2);
    }

    [Fact]
    public void Concat_SkipsATensorOfShapeZero()
    {
        Holds(Tensor.Concat([A(0), A(1, 2), A(0), A(1, 1)], axis: 1), [1, 3], 0, 1, 0);
        Holds(Tensor.Concat([A(0), A(0)], axis: 1), [0]);
    }

    [Fact]
    public void FloatToInteger_SaturatesAndTakesNaNToZero()
    {
        DenseTensor<float> x = new[] { float.NaN, float.PositiveInfinity, -1e30f, 300.9f, -1.9f }.ToTensor();
        Holds<byte>(x.To<byte>(), [5], 0, 255, 0, 255, 0);
        Holds<sbyte>(x.To<sbyte>(), [5], 0, 127, -128, 127, -1);
        Holds(x.To<int>(), [5], 0, int.MaxValue, int.MinValue, 300, -1);
        Holds(x.To<ulong>(), [5], 0UL, ulong.MaxValue, 0UL, 300UL, 0UL);
    }

    [Fact]
    public void ToSixteenBits_RoundsToFloatFirst()
    {
        Assert.Equal(Half.One, ((Tensor<double>)(1 + Math.Pow(2, -11) + Math.Pow(2, -40))).To<Half>().Item());
        double twice = 1 + Math.Pow(2, -8) + Math.Pow(2, -40);
        Assert.Equal((1f, 1f), ((float)((Tensor<double>)twice).To<BF16>().Item(), (float)(BF16)twice));
    }

    [Fact]
    public void Accumulating_RoundsOrWrapsAtEachStep()
    {
        DenseTensor<Half> halves = new[] { (Half)2048 }.ToTensor();
        halves.IndexAccumulate(Half.One, [0, 0, 0, 0]);
        DenseTensor<byte> bytes = new byte[] { 250 }.ToTensor();
        bytes.IndexAccumulate(5, [0, 0]);
        Assert.Equal(((Half)2048, (byte)4), (halves[0], bytes[0]));
    }

    [Theory]
    [InlineData(1)]
    [InlineData(100)]
    public void ABoundThatUnderflows_StillDecidesTheSignOfZero(int length)
    {
        var halves = new DenseTensor<Half>(length);
        halves.Fill(Half.NegativeZero);
        Assert.All(halves.Clamp(min: 1e-10), x => Assert.Equal(0, BitConverter.HalfToUInt16Bits(x)));
        Assert.All(halves.Clamp(min: 0.0), x => Assert.Equal(0x8000, BitConverter.HalfToUInt16Bits(x)));
        Assert.All(new DenseTensor<BF16>(length).Clamp(max: -1e-44).Reinterpret<ushort>(), bits => Assert.Equal(0x8000, bits));
    }

    [Fact]
    public void MinAboveMax_GivesMaxInBodyAndTail() => Assert.Equal(Enumerable.Repeat(1f, 35), A(35).To<float>().Clamp(3, 1));

    [Fact]
    public void AScalarBesideATensorBound_PromotesLastAndIsRangeChecked()
    {
        DenseTensor<byte> x = new byte[] { 1, 200 }.ToTensor();
        Holds<short>(x.Clamp<short>(-5, new sbyte[] { 100 }.ToTensor()), [2], 1, 100);
        Holds(x.Clamp<double>(1.5, x), [2], 1, 200);
        Refused<ArgumentException>("-5 is outside the range of u8", () => x.Clamp(-5, x));
        Holds(x.Clamp<float>(null, new[] { 0.5f, 7 }), [2], 0.5f, 7);
    }

    [Fact]
    public void UnsignedScalars_AreExact()
    {
        DenseTensor<ulong> x = new[] { ulong.MaxValue, 0UL }.ToTensor();
        Holds(x.Clamp(max: ulong.MaxValue - 1), [2], ulong.MaxValue - 1, 0UL);
        Holds(new[] { long.MaxValue }.ToTensor() < ulong.MaxValue, [1], true);
    }

    [Fact]
    public void TheWrongResultType_NamesTheRightOne()
    {
        Refused<ArgumentException>("Clamp<float>", () => A(3).Clamp(0.5, 2.5));
        Refused<ArgumentException>("Clamp<float>", () => A(3).ClampInPlace(0.5, 2.5));
        Refused<ArgumentException>("Sum<long>", () => A(3).To<byte>().Sum(0));
        Refused<ArgumentException>("Mean<float>", () => A(3).Mean(0));
        Refused<ArgumentException>("convert first with To<float>()", () => _ = A(3) / 2);
        Refused<ArgumentException>("To<float>()", () => _ = A(3) * 0.5);
        Refused<NotSupportedException>("not string", () => new DenseTensor<string>(1).Clamp(0, 1));
        Refused<NotSupportedException>("not Rune", () => A(1).To<System.Text.Rune>());
    }

    [Fact]
    public void Operators_TakeAScalarOrAnotherTypeOnEitherSide()
    {
        (DenseTensor<float> x, DenseTensor<long> mask) = (A(3).To<float>(), new long[] { 1, 0, 1 }.ToTensor());
        Holds(x * mask, [3], 0, 0, 2);
        Holds((1 - x) + (0.5 * x) + (-x / 2), [3], 1, 0, -1);
        Holds(((0.5 < x) & (x <= 1)) | (x >= 2 ^ !(1 > x)), [3], false, true, false);
        Holds(Tensor.Where(x > 0, x, -1), [3], -1, 1, 2);
        Tensor<float> alias = x;
        alias -= 1;
        Holds(x, [3], 0, 1, 2);
    }

    [Fact]
    public void OnlyElementwiseResultsOfTheSameShape_KeepTheStrideOrder()
    {
        DenseTensor<float> x = A(2, 3).To<float>().ToDenseTensor(reverseStride: true);
        Assert.All(new Tensor[] { x.Clamp(0, 1), x.To<int>(), x > 1, 2 * x, x.Exp(), x.Clone(), x.Reshape(3, 2) }, it => Assert.True(it.IsReversedStride));
        Assert.All(new Tensor[] { x[..], x[[0, 1], ..], x.Permute(0, 1), x.Clamp(A(2, 1, 1)), x.Sum(0, true), x.Softmax() }, it => Assert.False(it.IsReversedStride));
    }

    [Fact]
    public void Softmax_IsStable() => Assert.Equal([0.2689f, 0.7311f], new[] { 100f, 101 }.ToTensor().Softmax().Select(p => MathF.Round(p, 4)));

    [Fact]
    public void LongSums_DoNotStallAndHaveTheSameBitsOnAnyThreads()
    {
        Tensor<float> ones = Tensor.FromMemory(new[] { 1f }, [40_000_000], [0]);
        Assert.Equal(4e7f, ones.Sum(0).Item());
        Assert.Equal((Half)5000, ones[..5000].To<Half>().Sum(0).Item());
        DenseTensor<float> x = (A(1_000_003).To<float>() / 7).Sqrt();
        HashSet<float> sums = [];
        AtEachThreadCount(() => sums.Add(x.Sum(0).Item()));
        Assert.Single(sums);
    }

    [Fact]
    public void APaddedBgraBitmap_BecomesABatchSlotInOneCall()
    {
        const int Height = 5, Width = 70, Stride = (4 * Width) + 8;
        byte[] bitmap = [.. Enumerable.Range(0, Height * Stride).Select(i => (byte)(i * 7))];
        float[] mean = [1, 2, 3], std = [4, 5, 6];
        var batch = new DenseTensor<float>([2, 3, Height, Width]);
        Tensor.FromMemory(bitmap, [Height, Width, 3], [Stride, 4, -1], offset: 2).Normalize(mean, std, batch[1, ..].Permute(1, 2, 0));
        IEnumerable<float> expected =
            from c in Enumerable.Range(0, 3) from y in Enumerable.Range(0, Height) from x in Enumerable.Range(0, Width) select (bitmap[(y * Stride) + (4 * x) + 2 - c] - mean[c]) / std[c];
        Assert.Equal([.. new float[3 * Height * Width], .. expected], batch.ToArray());
    }
}
