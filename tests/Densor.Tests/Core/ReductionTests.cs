namespace Densor.Tests;

/// <summary>What the conformance cases cannot show: messages, overlap, large sizes and allocation.</summary>
public class ReductionTests
{
    [Fact]
    public void AWrongResultType_NamesTheCallToMake()
    {
        Refused<ArgumentException>("ask for CumSum<long>", () => A(3).CumSum(0));
        Refused<ArgumentException>("ask for SumAll<long>", () => A(3).SumAll());
        Refused<ArgumentException>("ask for MeanAll<float>", () => A(3).MeanAll());
        Refused<ArgumentException>("To<float>()", () => A(3).Variance(0));
        Refused<NotSupportedException>("not string", () => new DenseTensor<string>(2).NonZero());
    }

    [Fact]
    public void BadShapesAndPositions_AreNamed()
    {
        Refused<ArgumentException>("MaxAll has no answer for shape [2, 0]", () => A(2, 0).MaxAll());
        Refused<ArgumentException>("shape [3, 1] do not suit a tensor of shape [2, 3]: they are larger on axis 0", () => A(2, 3).Gather(1, new DenseTensor<long>([3, 1])));
        Refused<ArgumentException>("values of shape [2, 1]", () => A(2, 3).ScatterInPlace(1, new DenseTensor<long>([2, 2]), A(2, 1)));
        Refused<IndexOutOfRangeException>("index 3 is outside axis 1, which has size 3", () => A(2, 3).Gather(-1, A(2, 2).To<long>()));
    }

    [Fact]
    public void AViewPastTheLimitOfVisits_IsRefusedAtOnce()
    {
        Tensor<bool> mask = Tensor.FromMemory(new bool[1], [1 << 20, 1 << 20], [0, 0]);
        Tensor<long> positions = Tensor.FromMemory(new long[1], [1 << 20, 1 << 20], [0, 0]);
        Action[] calls = [() => mask.AnyTrue(), () => mask.CountTrue(), () => mask.NonZero(), () => positions.SumAll(), () => A(1 << 20, 1).ScatterInPlace(1, positions, 0)];
        Assert.All(calls, call => Refused<ArgumentException>("the most that one call visits", call));
    }

    [Fact]
    public void Variance_IsAccurateWhenTheMeanIsLarge_AndZeroForEqualElements()
    {
        Assert.Equal(2.5, (A(5).To<double>() + 1e15).Variance(0).Item());
        Assert.Equal(2.5f, (A(5).To<float>() + 1e7).Variance(0).Item());
        Assert.Equal(0, (new DenseTensor<double>(1001) + 0.1).Std(0).Item());
    }

    [Fact]
    public void TheLeastElement_IsNaNOnlyWhereThereIsNoNumber()
    {
        (DenseTensor<float> values, DenseTensor<long> positions) = new[,] { { float.NaN, 2, 1 }, { float.NaN, float.NaN, float.NaN } }.ToTensor().TopK(1, largest: false);
        Holds(values, [2, 1], 1, float.NaN);
        Holds(positions, [2, 1], 2, 0);
    }

    [Fact]
    public void OverlappingTensors_ActAsCopies()
    {
        DenseTensor<long> x = A(5).To<long>();
        x[..4].CumSum(0, x[1..]);
        Holds(x, [5], 0, 0, 1, 3, 6);

        x = new long[] { 2, 0, 3, 1 }.ToTensor();
        x.Gather(0, x, x);
        Holds(x, [4], 3, 2, 1, 0);
        x.ScatterInPlace(0, x, x);
        Holds(x, [4], 0, 1, 2, 3);
        x.Sort(0, true, new DenseTensor<long>(4), x);
        Holds(x, [4], 3, 2, 1, 0);
    }

    [Fact]
    public void LargeTensors_GiveTheSameResults_InAnyLayoutOnAnyThreads()
    {
        var random = new Random(16);
        Tensor<float> view = new DenseTensor<float>(Enumerable.Range(0, 150_000).Select(_ => random.Next(-9000, 9000) / 7f).ToArray(), [50, 3, 1000]).Permute(2, 0, 1);
        float[] values = Values(view);
        DenseTensor<float> line = values.ToTensor();
        long[] order = [.. Enumerable.Range(0, values.Length).OrderByDescending(i => values[i]).Select(i => (long)i)];
        AtEachThreadCount(() =>
        {
            Assert.Equal(line.Sum(0).Item(), view.SumAll());
            Assert.Equal(order[0], view.ArgMaxAll());
            Assert.Equal(values.Count(value => value > 1000), (view > 1000).Permute(1, 2, 0).CountTrue());
            Assert.Equal(order, line.Sort(descending: true).Positions.Buffer.Span);
            Assert.Equal(values.Where(value => value > 1000), line.Gather(0, (line > 1000).NonZero()[.., 0]));
        });
    }

    [Fact]
    public void TheDeepestCalls_FitAThreadOf256Kilobytes()
    {
        // Lines that are cast, gathered, folded across in several segments, and written to another layout.
        Tensor<double> x = new DenseTensor<double>([5000, 80])[.., Slice(step: -2)], y = new DenseTensor<double>([5000, 40], reverseStride: true);
        Tensor<Half> halves = new DenseTensor<Half>([5000, 80])[.., Slice(step: -2)];
        (double sum, Half spread, long last) = (0, Half.One, 0);
        var thread = new Thread(
            () =>
            {
                x.Softmax(0, y);
                (sum, spread, last) = (y.CumSum(0).MaxAll(), halves.Std(0).SumAll(), x.Sort(0).Positions[-1, -1]);
            },
            maxStackSize: 256 << 10);
        thread.Start();
        thread.Join();
        Assert.Equal(1, sum, tolerance: 1e-9);
        Assert.Equal((Half.Zero, 4999), (spread, last));
    }

    [Fact]
    public void CallsIntoADestination_AndWholeTensorCalls_AllocateNothing()
    {
        DenseTensor<float> x = A(40, 64).To<float>(), y = new([40, 64]), column = new(40);
        (DenseTensor<long> places, DenseTensor<bool> mask, DenseTensor<bool> flags) = (new([40, 64]), x > 9, new(40));
        Action[] calls =
        [
            () => x.LogSoftmax(1, y), () => x.L2Normalize(0, y), () => x.CumSum(1, y), () => x.Norm(1, false, column), () => x.Std(1, false, 1, column),
            () => x.Sort(1, true, y, places), () => x.Gather(1, places, y), () => y.ScatterInPlace(1, places, x), () => mask.Any(1, false, flags),
            () => x.SumAll(), () => x.ArgMinAll(), () => mask.AllTrue(), () => mask.CountTrue(),
        ];
        Assert.All(calls, AllocatesNothing);
    }
}
