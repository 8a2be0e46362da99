namespace Densor.Tests;

/// <summary>What the recorded PyTorch cases leave out: other types, extremes, large sizes and messages.</summary>
public class CreationTests
{
    [Fact]
    public void Constants_TakeAnyShape()
    {
        Holds(Tensor.Zeros<float>(2, 1), [2, 1], 0, 0);
        Holds(Tensor.Zeros<string?>(), [], [null]);
        Holds(Tensor.Ones<bool>(2), [2], true, true);
        Holds(Tensor.Ones<BF16>(), [], (BF16)1f);
        Holds(Tensor.Ones<long>(3, 0), [3, 0]);
        Holds(Tensor.Full([1, 2], "a"), [1, 2], "a", "a");
        Assert.All(Tensor.Full([3, 50], -0f), zero => Assert.True(float.IsNegative(zero)));
        Refused<NotSupportedException>("not string", () => Tensor.Ones<string>(1));
        Refused<ArgumentException>("[2, -1] has a negative size", () => Tensor.Full([2, -1], 0));
    }

    [Fact]
    public void Arange_OfDecimalsRoundedToFloat_HasNoMoreValuesThanPythons()
    {
        foreach (int hundredths in Enumerable.Range(1, 30))
        {
            foreach (int count in Enumerable.Range(1, 30))
            {
                (double step, double stop) = (hundredths / 100.0, count * hundredths / 100.0);
                Assert.InRange(Tensor.Arange(0, (float)stop, (float)step).Length, count, Tensor.Arange(0, stop, step).Length);
            }
        }

        Assert.Equal(3, Tensor.Arange(0.3f, 0, -0.1f).Length);
        Assert.Equal(1 << 14, Tensor.Arange(0, 1, 1f / (1 << 14)).Length);
        Assert.Equal(4, Tensor.Arange(0, 0.300001f, 0.1f).Length);
    }

    [Fact]
    public void Arange_OfIntegers_IsExactAtTheExtremes()
    {
        Holds(Tensor.Arange(2, 5), [3], 2, 3, 4);
        Holds(Tensor.Arange(5, 2), [0]);
        Holds(Tensor.Arange(long.MinValue, long.MaxValue, long.MaxValue), [3], long.MinValue, -1, long.MaxValue - 1);
        Holds(Tensor.Arange(long.MaxValue, long.MinValue, long.MinValue), [2], long.MaxValue, -1);
        Holds(Tensor.Arange(1UL, ulong.MaxValue, 1UL << 63), [2], 1UL, (1UL << 63) + 1);
        Holds(Tensor.Arange(uint.MaxValue - 2, uint.MaxValue), [2], uint.MaxValue - 2, uint.MaxValue - 1);
        Holds(Tensor.Arange<ushort>(0, 65535, 40000), [2], (ushort)0, (ushort)40000);
        Holds(Tensor.Arange<sbyte>(127, -128, -100), [3], (sbyte)127, (sbyte)27, (sbyte)-73);
    }

    [Theory]
    [InlineData(511)]
    [InlineData(513)]
    [InlineData(1025)]
    [InlineData(100_003)]
    public void EvenlySpacedValues_RoundOnce_AtEachThreadCount(int count) => AtEachThreadCount(() =>
    {
        IEnumerable<int> all = Enumerable.Range(0, count);
        Assert.Equal(all.Select(i => 7 - (3L * i)), Tensor.Arange(7, 7 - (3L * count), -3).ToArray());
        Assert.Equal(all.Select(i => Math.FusedMultiplyAdd(0.1, i, -3.3)), Tensor.Arange(-3.3, -3.35 + (0.1 * count), 0.1).ToArray());

        float step = (9.7f - -1.1f) / (count - 1);
        Tensor<float> backwards = Tensor.Zeros<float>(count, 2)[Slice(step: -1), 1];
        Tensor.Linspace(-1.1, 9.7, count, backwards);
        Assert.Equal(all.Select(i => i < count / 2 ? MathF.FusedMultiplyAdd(step, i, -1.1f) : MathF.FusedMultiplyAdd(-step, count - 1 - i, 9.7f)), backwards.ToArray());
    });

    [Fact]
    public void ABadRange_IsRefusedWithItsValues()
    {
        Refused<ArgumentException>("from 1 to 5 in steps of 0", () => Tensor.Arange(1, 5, 0));
        Refused<ArgumentException>("from 0.0 to NaN", () => Tensor.Arange(0, double.NaN));
        Refused<ArgumentException>("from 0 to 18446744073709551615 in steps of 1 has more than 2147483591", () => Tensor.Arange(0UL, ulong.MaxValue));
        Refused<ArgumentException>("Arange is not defined for bool", () => Tensor.Arange(false, true));
        Refused<NotSupportedException>("not Decimal", () => Tensor.Arange(0m, 1m, 1m));
        Refused<ArgumentException>("-1.0 is outside the range of u8", () => Tensor.Linspace<byte>(-1, 3, 4));
        Refused<ArgumentException>("outside the range of i64", () => Tensor.Linspace<long>(0, long.MaxValue, 4));
        Refused<ArgumentException>("shape [4], but the result has shape [3]", () => Tensor.Arange(0, 3, 1, A(4)));
        Refused<ArgumentException>("shape [1, 3], but the result has shape [3]", () => Tensor.Linspace(0, 1, 3, A(1, 3)));
    }

    [Fact]
    public void FromMemory_Shares_AndToTensor_Copies()
    {
        int[] array = [0, 1, 2, 3, 4];
        DenseTensor<int> whole = Tensor.FromMemory(array, [5, 1]), part = Tensor.FromMemory(array.AsMemory(1), [2, 2]);
        DenseTensor<int> span = array.AsSpan(3).ToTensor(), memory = new ReadOnlyMemory<int>(array, 2, 3).ToTensor();
        array[4] = 9;
        Holds(whole, [5, 1], 0, 1, 2, 3, 9);
        Holds(part, [2, 2], 1, 2, 3, 9);
        Holds(span, [2], 3, 4);
        Holds(memory, [3], 2, 3, 4);
        Holds(new ReadOnlyMemory<string>(["a", "b"]).ToTensor(), [2], "a", "b");
        Holds(ReadOnlySpan<float>.Empty.ToTensor(), [0]);
        Refused<ArgumentException>("has 4 elements, but the memory holds 5", () => Tensor.FromMemory(array, [2, 2]));
        Assert.Throws<ArgumentNullException>(() => Tensor.FromMemory((int[])null!, [0]));
        Assert.Throws<ArgumentNullException>(() => ((string[])null!).ToTensor<object>());
    }
}
