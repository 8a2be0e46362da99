namespace Densor.Tests;

public class RaceTests
{
    private const int Guard = -7;

    [Theory]
    [InlineData(1)]
    [InlineData(3)]
    public void AMaskRewrittenDuringTheCall_GivesRealElementsOrAnException(int width)
    {
        const int Count = 300_000;
        (DenseTensor<int> x, bool[] mask) = (A(Count, width) + 1, new bool[Count]);
        var random = new Random(1);
        While(() => mask.AsSpan(random.Next(Count - 5000), 5000).Fill(random.Next(2) == 0), () =>
        {
            // Leave old data where the next result may be allocated.
            new DenseTensor<int>(Count).Fill(Guard);
            int[] kept = x[mask].ToArray();
            Assert.True(kept.Zip(kept.Prepend(0)).All(pair => pair.First > pair.Second && pair.First <= x.Length));
        });
    }

    [Fact]
    public void AMaskRewrittenDuringAWrite_StaysInsideTheDestination()
    {
        (DenseTensor<int> x, bool[] mask) = (A(200_000), [.. Enumerable.Range(0, 200_000).Select(i => i % 2 == 0)]);
        Guarded(100_000, destination => While(
            () => Array.ForEach([true, false], truth => Enumerable.Range(0, 40).ToList().ForEach(i => Volatile.Write(ref mask[199_999 - (2 * i)], truth))),
            () =>
            {
                x.IndexInto(destination, mask);
                x[mask] = destination;
            }));
    }

    [Fact]
    public void PositionsRewrittenDuringTheCall_NeverLeaveTheTensor()
    {
        long[] ids = new long[100_000], hostile = [1000, -1001, long.MinValue, 1L << 32, 1L << 40];
        var random = new Random(1);
        Guarded(1000, table => While(
            () =>
            {
                ref long id = ref ids[random.Next(ids.Length)];
                Volatile.Write(ref id, hostile[random.Next(hostile.Length)]);
                Thread.SpinWait(20);
                Volatile.Write(ref id, 999);
                Thread.SpinWait(20);
            },
            () =>
            {
                table.Fill(1);
                Assert.Equal(1, table.Index(ids).Min());
                table.IndexPut(2, ids);
                table.IndexAccumulate(1, ids);
            }));
    }

    [Fact]
    public void SixtyFourCallers_UnderACompactingCollector_GetTheirOwnResults() => While(
        () =>
        {
            System.Runtime.GCSettings.LargeObjectHeapCompactionMode = System.Runtime.GCLargeObjectHeapCompactionMode.CompactOnce;
            GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
            Thread.Sleep(5);
        },
        () => Task.WaitAll([.. Enumerable.Range(0, 64).Select(caller => Task.Factory.StartNew(() => Call(caller), TaskCreationOptions.LongRunning))]),
        rounds: 1);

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

    /// <summary>Gives <paramref name="use"/> a tensor between guard elements, which must stay as they are.</summary>
    private static void Guarded(int length, Action<Tensor<int>> use)
    {
        int[] memory = [.. Enumerable.Repeat(Guard, length + 2000)];
        use(Tensor.FromMemory(memory, [length], [1], offset: 1000));
        Assert.All([.. memory[..1000], .. memory[^1000..]], element => Assert.Equal(Guard, element));
    }

    /// <summary>Repeats <paramref name="call"/> while another thread repeats <paramref name="disturb"/>. It may fail only by saying why.</summary>
    private static void While(Action disturb, Action call, int rounds = 300)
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
            for (int round = 0; round < rounds; round++)
            {
                Exception? failure = Record.Exception(call);
                Assert.True(
                    failure is null or IndexOutOfRangeException or ArgumentException || failure.Message == "a mask or an index changed while it was being read",
                    failure?.ToString());
            }
        }
        finally
        {
            Volatile.Write(ref stop, true);
            thread.Join();
        }
    }
}
