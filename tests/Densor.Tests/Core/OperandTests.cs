using System.Globalization;

namespace Densor.Tests;

/// <summary>Scalars, lists and expressions as operands, and bytes as an index.</summary>
public class OperandTests
{
    private static readonly Operand[] Numbers =
    [
        true, 0, 2, -1, 200, 300, 70_000, 16_777_217, (1L << 60) + (1L << 36) + 1, long.MinValue, ulong.MaxValue,
        0.1, 0.1f, -0.0, 1e-9, 1e5, 1e300, double.NaN,
    ];

    private readonly DenseTensor<byte> _bytes = new byte[] { 10, 44 }.ToTensor();

    [Fact]
    public void AWholeNumberThatTheResultCannotHold_IsRefused()
    {
        Action[] calls =
        [
            () => _ = _bytes + 300, () => _ = 300 - _bytes, () => _ = _bytes * 300, () => Tensor.Subtract(_bytes, 300, _bytes),
            () => _bytes.FloorDivide(300), () => _bytes.Remainder(300), () => _bytes.Pow(300),
            () => (_bytes.Lazy() + 300).Evaluate(), () => _ = _bytes + [1, 300], () => _ = _bytes[..0] + 300,
        ];
        Assert.All(calls, call => Refused<ArgumentException>("300 is outside the range of u8", call));
        Refused<ArgumentException>("-1 is outside the range of u64", () => _ = _bytes.To<ulong>() + -1);
        Refused<ArgumentException>("2147483648 is outside the range of i32", () => _ = A(2) * (1L << 31));
        Holds<byte>(_bytes + 255, [2], 9, 43);
        Holds(_bytes < 300, [2], true, true);
    }

    [Theory]
    [InlineData(3)]
    [InlineData(100_000)]
    public void AWiderTensorBound_WrapsOnlyIfTheTypeIsNamed(int length)
    {
        Check<byte>(byte.MinValue, byte.MaxValue);
        Check<sbyte>(sbyte.MinValue, sbyte.MaxValue);
        Check<short>(short.MinValue, short.MaxValue);
        Check<int>(int.MinValue, int.MaxValue);

        void Check<T>(long least, long greatest)
        {
            DenseTensor<T> x = Tensor.Ones<T>(length), kept = Tensor.Zeros<T>(length);
            Tensor<long> Last(long bound) => Tensor.Ones<long>(length - 1).Pad(0, 0, 1, bound);
            long Clamped(Operand min, Operand max) => x.Clamp(min, max).To<long>()[^1];

            Assert.Equal(greatest, Clamped(Last(greatest), default));
            Assert.Equal(least, Clamped(default, Last(least)));
            Assert.Equal(1, Clamped(Last(least - 1), Last(greatest + 1)));
            Assert.Equal(7, Clamped(Last(greatest + 1), 7));
            Action[] calls =
            [
                () => x.Clamp(min: Last(greatest + 1)), () => x.Clamp(max: Last(least - 1)), () => x.Clamp(greatest + 1, Last(greatest + 2)),
                () => x.Clamp(min: Last(greatest).Lazy() + 1), () => x.Lazy().Clamp(min: Last(greatest + 1)).Evaluate(kept),
            ];
            Assert.All(calls, call => Refused<ArgumentException>("ask for a type that holds it", call));
            Assert.True((kept == 0).AllTrue());
            Assert.Equal(greatest + 1, x.Clamp<long>(min: Last(greatest + 1))[^1]);
            Assert.Equal(least, x.Clamp<T>(min: Last(greatest + 1)).To<long>()[^1]);
        }
    }

    [Fact]
    public void AList_HasTheHighestKindOfItsNumbers_AndNoWidth()
    {
        Holds(new[] { 1700000100.0 }.ToTensor() - [1700000050.0], [1], 50);
        Holds(new[] { 16777216L }.ToTensor().Equal([16777217]), [1], false);
        Holds<byte>(_bytes + [1, true], [2], 11, 45);
        Holds<byte>([20, 50] - _bytes, [2], 10, 6);
        Holds(_bytes.Clamp<float>([11, 0.5], [99, 40]), [2], 11, 40);
        Holds(_bytes.Clamp<float>([11, 0]), [2], 11, 44);
        Refused<ArgumentException>("Multiply gives float here, not byte", () => _ = _bytes * [1, 2.0]);
        Assert.Equal([0], (A(1).To<float>() + []).Dimensions.ToArray());
    }

    [Fact]
    public void AnArrayOfFloats_StaysATensorOfFloats()
    {
        float[] tenth = [0.1f];
        Holds(new[] { 0.0 }.ToTensor() + tenth, [1], 0.1f);
        Holds(new[] { 16777216L }.ToTensor() == new float[] { 16777217 }, [1], true);
    }

    [Fact]
    public void EachNumberOfAList_IsItsScalar()
    {
        Check<bool>();
        Check<byte>();
        Check<short>();
        Check<uint>();
        Check<long>();
        Check<ulong>();
        Check<Half>();
        Check<BF16>();
        Check<float>();
        Check<double>();
    }

    [Fact]
    public void AList_ComparesByValue()
    {
        Holds(_bytes == [10, 300], [2], true, false);
        Holds([-1, 44] < _bytes.To<ushort>(), [2], true, false);
        DenseTensor<ulong> wide = new[] { ulong.MaxValue, (1UL << 53) - 1 }.ToTensor();
        Holds(wide == [-1, (1UL << 53) - 1], [2], false, true);
        Refused<ArgumentException>("compare with each apart", () => _ = wide == [-1, 1UL << 53]);
    }

    [Fact]
    public void AListOfAnythingButNumbers_IsRefused()
    {
        Refused<ArgumentException>("element 0 of the list is no number", () => _ = _bytes + [[1], [2]]);
        Refused<ArgumentException>("element 1 of the list is no number", () => _ = _bytes + [1, _bytes]);
        Refused<NotSupportedException>("floating-point", () => _ = new DenseTensor<string>(1) == [1]);
    }

    [Fact]
    public void AnExpression_IsAnOperandOfAnEagerCallToo()
    {
        DenseTensor<float> x = A(3).To<float>(), sums = new(3);
        Holds(x.Clamp(min: 2 - x.Lazy()), [3], 2, 1, 2);
        Tensor.Add(x, x.Lazy() * [1, 10, 100], sums);
        Holds(sums, [3], 0, 11, 202);
        Holds(x.Pow(x.Lazy() + 1).Evaluate(), [3], 0, 1, 8);
    }

    [Fact]
    public void BytesThatDoNotFitAsAMask_AreToldToBecomePositions()
    {
        (Tensor<int> palette, Tensor<byte> labels) = (A(4, 3), A(2, 2).To<byte>());
        Refused<IndexOutOfRangeException>("To<long>()", () => _ = palette[labels]);
        Refused<IndexOutOfRangeException>("To<long>()", () => _ = palette[labels, ..]);
        Refused<IndexOutOfRangeException>("To<long>()", () => palette[labels[0, ..]] = 0);
        Assert.DoesNotContain("To<long>()", Assert.Throws<IndexOutOfRangeException>(() => palette[labels > 0]).Message);
    }

    [Fact]
    public void AValueOfTheElementType_IsAnOperandInGenericCode()
    {
        static DenseTensor<T> Scaled<T>(Tensor<T> x, T factor) => x * factor;
        Holds(Scaled(A(3), 2), [3], 0, 2, 4);
    }

    /// <summary>A list of one number gives that scalar's values, or its error.</summary>
    private static void Check<T>()
    {
        DenseTensor<T> x = new[] { 0, 0.001, 0.1, 3, 200, 16_777_216, 1e19 }.ToTensor().To<T>();
        Func<Operand, Tensor>[] calls =
        [
            it => x + it, it => it - x, it => x * it, it => it / x, it => x.FloorDivide(it), it => x.Remainder(it),
            it => x == it, it => it < x, it => x.Clamp(it), it => x.Clamp(1, it),
            it => x.Normalize<float>(it, 3), it => x.Normalize<Half>(0, it), it => x.Normalize<double>(it, it), it => (x.Lazy() * it).Evaluate(),
        ];
        foreach ((int place, Func<Operand, Tensor> call) in calls.Index())
        {
            Assert.All(Numbers, number => Assert.Equal($"{place}: {Outcome(() => call(number))}", $"{place}: {Outcome(() => call([number]))}"));
        }
    }

    private static string Outcome(Func<Tensor> call)
    {
        try
        {
            return Convert.ToString(call(), CultureInfo.InvariantCulture)!;
        }
        catch (Exception failure) when (failure is ArgumentException or DivideByZeroException)
        {
            return failure.Message;
        }
    }
}
