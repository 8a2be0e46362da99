using System.Diagnostics;

namespace Densor.Tests;

public class RaceTests
{
    private const string Changed = "a mask or an index changed while it was being read";

    [Theory]
    [InlineData(1)]
    [InlineData(3)]
    public void AMaskRewrittenDuringTheCall_GivesRealElementsOrAnException(int width)
    {
        const int Count = 100_000;
        (DenseTensor<int> x, bool[] mask) = (A(Count, width) + 1, new bool[Count]);
        var random = new Random(1);
        Race(
            () => mask.AsSpan(random.Next(Count - 5000), 5000).Fill(random.Next(2) == 0),
            failure => failure is InvalidOperationException { Message: Changed },
            () =>
            {
                // Leave old data where the next result may be allocated.
                new DenseTensor<int>(Count).Fill(-7);
                int[] kept = x[mask].ToArray();
                Assert.True(kept.Zip(kept.Prepend(0)).All(pair => pair.First > pair.Second && pair.First <= x.Length));
            });
    }

    [Fact]
    public void AMaskRewrittenDuringACall_StaysInsideBothTensors()
    {
        using GuardedMemory x = new(200_000), picked = new(100_000);
        bool[] mask = [.. Enumerable.Range(0, 200_000).Select(i => i % 2 == 0)];
        Action[] calls = [() => x.Tensor.IndexInto(picked.Tensor, mask), () => x.Tensor[mask] = picked.Tensor];
        int turn = 0;
        Assert.All(calls, call => Race(
            () =>
            {
                for (int i = 0; i < 40; i++)
                {
                    Volatile.Write(ref mask[^(1 + (2 * i))], turn % 2 == 0);
                }

                turn++;
            },
            failure => failure is InvalidOperationException { Message: Changed } || (failure is ArgumentException && failure.Message.Contains("shape [100000]", StringComparison.Ordinal)),
            call));
    }

    [Fact]
    public void ElementsRewrittenDuringASortOrANonZero_GiveRealPositions()
    {
        const int Count = 20_000;
        (DenseTensor<int> x, Random random) = (new(Count), new(1));
        Action[] calls =
        [
            () => Assert.Equal(Count * (Count - 1L) / 2, x.Sort().Positions.SumAll()),
            () => Assert.All(x.TopK(5).Positions, position => Assert.InRange(position, 0, Count - 1)),
            () => Assert.True(x.NonZero() is var found && ((found >= 0) & (found < Count)).AllTrue()),
        ];
        Assert.All(calls, call => Race(
            () => x.Buffer.Span.Slice(random.Next(Count - 500), 500).Fill(random.Next(-1, 2)),
            failure => failure is InvalidOperationException { Message: Changed },
            call));
    }

    [Fact]
    public void PositionsRewrittenDuringTheCall_NeverLeaveTheTensor()
    {
        long[] ids = new long[100_000], hostile = [1024, -1025, 1500, long.MinValue, 1L << 32, 1L << 40];
        using var table = new GuardedMemory(1024);
        table.Tensor.Fill(1);
        var random = new Random(1);
        Action[] calls = [() => Assert.Equal(1, table.Tensor.Index(ids).Min(0).Item()), () => table.Tensor.IndexPut(2, ids), () => table.Tensor.IndexAccumulate(1, ids)];
        var positions = new DenseTensor<long>(ids, [ids.Length]);
        calls = [.. calls, () => table.Tensor.Gather(0, positions), () => table.Tensor.ScatterInPlace(0, positions, 2)];
        int at = 0;
        Assert.All(calls, call => Race(
            () =>
            {
                bool harmless = ids[at] is 0 or 1023;
                at = harmless ? random.Next(ids.Length) : at;
                Volatile.Write(ref ids[at], harmless ? hostile[random.Next(hostile.Length)] : 1023);
            },
            failure => failure is IndexOutOfRangeException or InvalidOperationException { Message: Changed },
            call));
    }

    [Fact]
    public void SixtyFourCallers_UnderACompactingCollector_GetTheirOwnResults() => While(
        () =>
        {
            System.Runtime.GCSettings.LargeObjectHeapCompactionMode = System.Runtime.GCLargeObjectHeapCompactionMode.CompactOnce;
            GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
            Thread.Sleep(5);
        },
        () => Task.WaitAll([.. Enumerable.Range(0, 64).Select(caller => Task.Factory.StartNew(() => Call(caller), TaskCreationOptions.LongRunning))]));

    private static void Call(int caller)
    {
        for (int round = 0; round < 6; round++)
        {
            int count = round % 2 == 0 ? 500 : 70_000;
            Tensor<int> x = (A(count, 2) + caller).Clamp(max: count)[-1 - A(count), [0]];
            Assert.True(x.To<long>().SequenceEqual(Enumerable.Range(0, count).Reverse().Select(i => (long)Math.Min((2 * i) + caller, count))));
            Assert.Equal($"{caller}", new[] { "", $"{caller}" }.ToTensor().Index([1])[0]);
            Refused<IndexOutOfRangeException>($"index {count + caller} ", () => x.Index([count + caller]));
        }
    }

    /// <summary>
    /// Repeats a call while another thread disturbs it at uneven intervals. It may fail only in its own way.
    /// It must succeed often, and must often have been running while a disturbance was made.
    /// </summary>
    private static void Race(Action disturb, Func<Exception, bool> isItsOwn, Action call)
    {
        const int Often = 20;
        var pauses = new Random(2);
        long disturbances = 0;
        While(
            () =>
            {
                disturb();
                Interlocked.Increment(ref disturbances);
                Thread.SpinWait(1 << pauses.Next(17));
            },
            () =>
            {
                int successes = 0;
                int races = 0;
                // On a busy machine the two threads seldom run at once.
                var patience = Stopwatch.StartNew();
                for (int round = 0; round < 200 || (Math.Min(successes, races) < Often && patience.Elapsed.TotalMinutes < 2); round++)
                {
                    long before = Volatile.Read(ref disturbances);
                    Exception? failure = Record.Exception(call);
                    // The first may have been made before the call, and only counted during it.
                    races += Volatile.Read(ref disturbances) > before + 1 ? 1 : 0;
                    Assert.True(failure is null || isItsOwn(failure), failure?.ToString());
                    successes += failure is null ? 1 : 0;
                }

                Assert.True(successes >= Often && races >= Often, $"{successes} calls succeeded, and {races} were disturbed");
            });
    }

    /// <summary>Makes a call while another thread repeats <paramref name="disturb"/>.</summary>
    private static void While(Action disturb, Action call)
    {
        bool stop = false;
        var thread = new Thread(() =>
        {
            while (!Volatile.Read(ref stop))
            {
                disturb();
            }
        });
        thread.Start();
        try
        {
            call();
        }
        finally
        {
            Volatile.Write(ref stop, true);
            thread.Join();
        }
    }
}
