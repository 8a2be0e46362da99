using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Microsoft.ML.OnnxRuntime;

namespace Densor.Tests;

/// <summary>The arrays of large results are reused, but never while anything can reach them.</summary>
public class RecyclingTests
{
    private const int Length = 30_011;
    private static readonly DenseTensor<int> Source = A(Length);

    public static TheoryData<string> Holders => [.. Ways.Keys];

    /// <summary>Each keeps something of a result, but not the tensor, and later reads its last element.</summary>
    private static Dictionary<string, Func<DenseTensor<int>, Func<int>>> Ways => new()
    {
        ["Buffer"] = x => Keep(x.Buffer, memory => memory.Span[^1]),
        ["TryGetMemory of a view"] = x => Keep(x[5..].TryGetMemory(out Memory<int> memory) ? memory : default, memory => memory.Span[^1]),
        ["Buffer of a reshaped tensor"] = x => Keep(((DenseTensor<int>)x.Reshape(1, -1)).Buffer, memory => memory.Span[^1]),
        ["ToArray"] = x => Keep(x.ToArray(), array => array[^1]),
        ["a view"] = x => Keep(x[1..][None], view => view[0, -1]),
        ["Reshape"] = x => Keep(x.Reshape(-1, 1), view => view[-1, 0]),
        ["Reshape that copies"] = x => Keep(Tensor.Stack([x, x], 0).Permute(1, 0).Reshape(-1), view => view[-1]),
        ["Reinterpret"] = x => Keep(x.Reinterpret<uint>(), view => (int)view[-1]),
        ["an enumerator"] = x => Keep(x[^1..].AsEnumerable().GetEnumerator(), items => items.MoveNext() ? items.Current : 0),
        ["ToOrtTensor"] = x => Keep(x.ToOrtTensor(), tensor => tensor[Length - 1]),
        ["ToOrtValue"] = x => Keep(x.ToOrtValue(), value =>
        {
            using OrtValue owned = value;
            return owned.GetTensorDataAsSpan<int>()[^1];
        }),
    };

    [Theory]
    [MemberData(nameof(Holders))]
    public void WhateverOutlivesAResult_KeepsItsValues(string holder)
    {
        Func<int> read = Apart(() => Ways[holder](Source + 1));
        Churn();
        Assert.Equal(Length, read());
    }

    [Fact]
    public void ASpanAlone_KeepsItsValues()
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static Span<int> Result() => (Source + 1).Buffer.Span;
        Span<int> span = Result();
        Churn();
        Assert.Equal(Length, span[^1]);
    }

    [Fact]
    public void ATensorThatAFinalizerRevives_KeepsItsValues()
    {
        var revived = new ConcurrentQueue<Tensor<int>>();
        Apart(() => new WeakReference(new Reviver(Source + 1, revived)));
        // A young collection, which the array itself survives.
        GC.Collect(1);
        GC.WaitForPendingFinalizers();
        Churn();
        Assert.Equal(Length, Assert.Single(revived)[-1]);
    }

    [Fact]
    public void ADeadResultsArray_IsReused_AndThenCollected()
    {
        ReleaseAll();
        WeakReference first = Apart(() => new WeakReference(ArrayOf((Source + 1)[1..].Unsqueeze(0))));
        GC.Collect(1);
        Assert.True(Apart(() => ReferenceEquals(ArrayOf(Source + 2), first.Target)));
        ReleaseAll();
        Assert.False(first.IsAlive);
    }

    [Fact]
    public void OnlyAnIndexsResult_MayLieInALongerArray_OfItsOwnType()
    {
        ReleaseAll();
        WeakReference first = Apart(() => new WeakReference(ArrayOf(Source + 1)));
        GC.Collect(1);
        DenseTensor<int> shorter = Source[1..] + 1;
        DenseTensor<uint> unsigned = Source.To<uint>();
        Tensor<int> muchShorter = Source[Source >= Length / 4], selected = Source[Source >= 100];

        Assert.True(MemoryMarshal.TryGetArray<int>(shorter.Buffer, out ArraySegment<int> segment) && segment.Array!.Length == Length - 1);
        Assert.IsType<uint[]>(ArrayOf(unsigned));
        Assert.Equal(muchShorter.Length, ArrayOf(muchShorter).Length);
        Assert.Same(first.Target, ArrayOf(selected));
        Assert.True(selected.TryGetMemory(out Memory<int> memory));
        Assert.Equal(Enumerable.Range(100, Length - 100), memory.ToArray());
    }

    [Fact]
    public void ALoopOfResults_BringsOnTheCollectionsThatLetItReuseArrays()
    {
        ReleaseAll();
        var large = new DenseTensor<int>(1 << 18);
        HashSet<Array> arrays = [.. Enumerable.Range(0, 3000).Select(number => ArrayOf(large + number))];
        Assert.InRange(arrays.Count, 1, 1000);
    }

    [Fact]
    public void WhatIsHeldForReuse_IsAtMost128Mebibytes()
    {
        ReleaseAll();
        var large = new DenseTensor<int>(4 << 20);
        WeakReference[] arrays = Apart(() =>
        {
            List<DenseTensor<int>> all = [.. Enumerable.Range(0, 12).Select(number => large + number)];
            return all.Select(result => new WeakReference(ArrayOf(result))).ToArray();
        });
        GC.Collect();
        Assert.InRange(arrays.Count(array => array.IsAlive), 0, 8);
    }

    [Fact]
    public void ManyThreads_UnderFrequentCollections_ReadOnlyTheirOwnResults() => Parallel.For(0, 8, caller =>
    {
        for (int round = 0; round < 300; round++)
        {
            int own = (caller * 1000) + round;
            Tensor<int> view = (Source + own)[1..];
            if (round % 4 == 0)
            {
                GC.Collect(0);
            }

            Assert.Equal(own + Length - 1, (view + 0).Max(0).Item());
            Assert.Equal(own + 1, view[0]);
        }
    });

    private static Func<int> Keep<T>(T kept, Func<T, int> read) => () => read(kept);

    /// <summary>Runs <paramref name="work"/> in a frame of its own, so that no temporary outlives it.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static T Apart<T>(Func<T> work) => work();

    /// <summary>Overwrites the free arrays of the sizes used here.</summary>
    private static void Churn()
    {
        GC.Collect(1);
        Tensor<int> twice = Tensor.FromMemory(new int[1], [2 * Length], [0]);
        GC.KeepAlive(Enumerable.Range(0, 20).Select(_ => (Source * -1, twice + 0)).ToArray());
    }

    private static void ReleaseAll()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
    }

    /// <summary>The array under a tensor. Any public way to it would end its reuse.</summary>
    private static Array ArrayOf<T>(Tensor<T> tensor)
    {
        object storage = typeof(Tensor<T>).GetField("_storage", BindingFlags.NonPublic | BindingFlags.Instance)!.GetValue(tensor)!;
        return (Array)storage.GetType().GetField("Array")!.GetValue(storage)!;
    }

    private sealed class Reviver(Tensor<int> tensor, ConcurrentQueue<Tensor<int>> revived)
    {
        ~Reviver() => revived.Enqueue(tensor);
    }
}
