namespace Densor.Tests;

public class DivisionTests
{
    [Fact]
    public void TrueDivisionOfIntegers_NamesFloorDivide() => Refused<ArgumentException>("FloorDivide", () => _ = A(4) / 2);

    [Fact]
    public void TheSigns_ArePythons_AndTheLeastIntegerWraps()
    {
        DenseTensor<long> x = new(new long[] { 7, -7, 7, -7, long.MinValue }, [5]), y = new(new long[] { 2, 2, -2, -2, -1 }, [5]);
        Holds(x.FloorDivide(y), [5], 3, -4, -4, 3, long.MinValue);
        Holds(x.Remainder(y), [5], 1, 1, -1, -1, 0);
    }

    [Theory]
    [InlineData(5)]
    [InlineData(300_000)]
    public void AZeroDivisor_IsFoundBeforeAnythingIsWritten(int count) => AtEachThreadCount(() =>
    {
        DenseTensor<int> x = A(count), lastIsZero = (count - 1) - x;
        Refused<DivideByZeroException>("divisor is zero", () => x.FloorDivide(lastIsZero, x));
        Refused<DivideByZeroException>("divisor is zero", () => x.Remainder(0, x));
        Refused<DivideByZeroException>("divisor is zero", () => (x.Lazy().FloorDivide(x.Lazy() - (count - 1)) + 1).Evaluate(x));
        Assert.Equal(A(count).ToArray(), x.ToArray());
    });

    [Fact]
    public void NothingOverZero_IsNothing() => Holds(A(0, 2).FloorDivide(0), [0, 2]);

    [Fact]
    public void ANegativePowerOfIntegers_IsRefused() => Refused<ArgumentException>("power -1; convert to floats", () => A(3).Pow(-1));
}
