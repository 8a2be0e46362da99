using System.Runtime;

namespace Densor.Tests;

/// <summary>Densor asks for a collection only in a burst of large results, and only while the application allows it.</summary>
public class PacerTests
{
    /// <summary>So many bytes that a round is a burst however slow the machine, and that a collection which frees them pays.</summary>
    private const long Burst = 1L << 42;

    private const int Rounds = 40;

    [Fact]
    public void ABurst_GetsACollectionForNearlyEveryRound() => Assert.InRange(Collections(pacer => pacer.Reused(Burst)), Rounds / 2, Rounds);

    [Fact]
    public void ABurst_LeavesNoRegionsToPileUpInGenerationOne()
    {
        int before = GC.CollectionCount(1), asked = Collections(pacer => pacer.Reused(Burst));
        Assert.InRange(GC.CollectionCount(1) - before, asked, int.MaxValue);
    }

    [Fact]
    public void ASlowLoop_GetsNone() => Assert.Equal(0, Collections(pacer =>
    {
        pacer.Reused(8 << 20);
        Thread.Sleep(6);
    }));

    [Fact]
    public void ALoopThatAllocatesOtherObjects_GetsNone() => Assert.Equal(0, Collections(pacer =>
    {
        pacer.Reused(Burst);
        GC.KeepAlive(new byte[300_000]);
    }));

    [Fact]
    public void ABurstOnTwoThreads_GetsNone() => Assert.Equal(0, Collections(pacer =>
    {
        var other = new Thread(() => pacer.Pace(() => throw new InvalidOperationException("nothing has been reused yet")));
        other.Start();
        other.Join();
        pacer.Reused(Burst);
    }));

    [Fact]
    public void ABurstWhoseResultsAllSurvive_GetsEverFewer() =>
        Assert.InRange(Collections(pacer => pacer.Reused(Burst), survive: true), 1, 7);

    [Theory]
    [InlineData(GCLatencyMode.LowLatency)]
    [InlineData(GCLatencyMode.SustainedLowLatency)]
    public void ALatencyMode_TurnsThemOff(GCLatencyMode mode)
    {
        GCLatencyMode before = GCSettings.LatencyMode;
        try
        {
            GCSettings.LatencyMode = mode;
            Assert.Equal(0, Collections(pacer => pacer.Reused(Burst)));
        }
        finally
        {
            GCSettings.LatencyMode = before;
        }
    }

    [Fact]
    public void ARegionWithoutCollections_OutlastsALoopOfResults()
    {
        var source = new DenseTensor<int>(1 << 18);
        // Arrays that are free before the region starts, so that the loop in it reuses several rounds of them.
        GC.KeepAlive(Enumerable.Range(0, 40).Select(number => (source + number).Length).ToArray());
        GC.Collect(1);
        Assert.True(GC.TryStartNoGCRegion(200 << 20, 100 << 20));
        int before = GC.CollectionCount(0);
        long sum = Enumerable.Range(0, 40).Sum(number => (source + number)[^1]);
        Assert.Equal(before, GC.CollectionCount(0));
        GC.EndNoGCRegion();
        Assert.Equal(780, sum);
    }

    [Fact]
    public void ARoundWithoutACollection_CountsAsYoungGarbage()
    {
        var pacer = new Pacer();
        GC.Collect(0);
        pacer.Pace(() => 0);
        (long allocated, int collections) = (GC.GetAllocatedBytesForCurrentThread(), GC.CollectionCount(0));
        pacer.Reused(8 << 20);
        Thread.Sleep(6);
        pacer.Pace(() => 0);
        // The charge ends early if it brings on the runtime's own collection.
        long least = GC.CollectionCount(0) == collections ? 8 << 20 : 1;
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - allocated, least, (8 << 20) + 20_000);
    }

    /// <summary>How many collections a new pacer asks for, in rounds that each end after <paramref name="round"/>.</summary>
    private static int Collections(Action<Pacer> round, bool survive = false)
    {
        var pacer = new Pacer();
        int collections = 0;
        GC.Collect(0);
        pacer.Pace(() => 0);
        for (int number = 0; number < Rounds; number++)
        {
            round(pacer);
            pacer.Pace(() =>
            {
                collections++;
                return survive ? (number + 1) * Burst : 0;
            });
        }

        return collections;
    }
}
