namespace Densor.Tests;

/// <summary>A kernel has C# make its result in the middle of the call.</summary>
public class NewResultTests
{
    [Fact]
    public void AFailedAllocation_ReachesTheCaller_AndLeavesNothingBehind()
    {
        (int, string) outcome = RunProgram("Densor.Probe", ["out-of-memory"], null, ("DOTNET_GCHeapHardLimit", "0x4000000"));
        Assert.Equal((0, "250 of 250 refused, 0 MiB and 0 pins left, then 2\n"), outcome);
    }

    [Fact]
    public void AResultPastTheLimit_IsRefused_AndTheNextErrorIsItsOwn()
    {
        Tensor<float> column = Tensor.Ones<float>(1, 1).Expand(1 << 16, 1);
        Refused<ArgumentException>("[65536, 65536] has more than", () => _ = column + column.Transpose(0, 1));
        Refused<ArgumentException>("do not broadcast", () => _ = A(2) + A(3));
    }

    [Fact]
    public void AResultThatFailsAfterItIsMade_IsNotKeptPinned()
    {
        DenseTensor<int> dividends = A(1 << 20), zeros = new(1 << 20);
        long before = GC.GetTotalMemory(forceFullCollection: true);
        for (int i = 0; i < 50; i++)
        {
            Assert.Throws<DivideByZeroException>(() => dividends.FloorDivide(zeros));
        }

        Assert.InRange(GC.GetTotalMemory(forceFullCollection: true) - before, long.MinValue, 20 << 20);
    }

    [Fact]
    public void SixteenFloats_CostTheirArrayAndOneObject()
    {
        DenseTensor<float> x = A(16).To<float>();
        long Try()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(x + x);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        Assert.InRange(Enumerable.Range(0, 5).Min(_ => Try()), 88, 160);
    }
}
