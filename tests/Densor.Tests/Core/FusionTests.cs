using Densor.Probe.Fusion;

namespace Densor.Tests;

public class FusionTests
{
    private static DenseTensor<float> F(params float[] values) => new(values, [values.Length]);

    [Fact]
    [Trait("Speed", "Slow")]
    public void RandomExpressions_GiveTheBitsAndErrorsOfTheEagerCalls()
    {
        int seed = 0;
        AtEachThreadCount(() => Assert.InRange(Enumerable.Range(0, 400).Sum(_ => RandomExpressions.Check(seed++)), 1500, int.MaxValue));
    }

    [Fact]
    [Trait("Platforms", "All")]
    public void RandomExpressions_DoSoAtEachSimdLevel() => Assert.InRange(Enumerable.Range(1_000_000, 300).Sum(RandomExpressions.Check), 300, int.MaxValue);

    [Fact]
    public void EitherSide_MayBeAScalarATensorOrAnExpression()
    {
        DenseTensor<float> x = F(1, 2, 4), y = F(8, 2, 1);
        TensorExpression<float> e = y.Lazy();
        Holds((x - e).Evaluate(), [3], -7, 0, 3);
        Holds((e - x).Evaluate(), [3], 7, 0, -3);
        Holds((8 / e).Evaluate(), [3], 1, 4, 8);
        Holds((e + F(1, 2, 3)).Evaluate(), [3], 9, 4, 4);
        Holds((x * (e > 1)).Evaluate(), [3], 1, 2, 0);
        Holds(((x < e) | (2 >= e & x > 2)).Evaluate(), [3], true, false, true);
        Holds(((x > 1) & !x.Equal(e)).Evaluate(), [3], false, false, true);
        Holds(e.Clamp(null, 5).Evaluate(), [3], 5, 2, 1);
        Holds(e.Clamp(max: x.Lazy() * 2).Evaluate(), [3], 2, 2, 1);
        Holds(e.Clamp(x.Lazy(), null).Evaluate(), [3], 8, 2, 4);
        Holds(Tensor.Where(e > 1, x, e * 3).Evaluate(), [3], 1, 2, 3);
        Holds(Tensor.Where(x > 1, e, 0).Evaluate(), [3], 0, 2, 1);
        Holds(Tensor.Where(e > 1, 1f, -1f).Evaluate(), [3], 1, 1, -1);
        Holds(Tensor.Where(e > 1, x, y).Evaluate(), [3], 1, 2, 1);
    }

    [Fact]
    public void EachStep_RoundsToItsOwnType()
    {
        DenseTensor<Half> x = F(2048, 60000).To<Half>();
        Holds((((x.Lazy() + 1) * 2) / 2).To<float>().Evaluate(), [2], 2048, float.PositiveInfinity);
    }

    [Fact]
    public void AnExpression_ReadsItsTensorsWhenEvaluated_OnAnyThread()
    {
        DenseTensor<int> x = A(50_000);
        TensorExpression<int> twice = x.Lazy() + x;
        x.Fill(21);
        Parallel.For(0, 16, _ => Assert.Equal([42], twice.Evaluate().ToArray().Distinct()));
        Assert.NotSame(x, x.Lazy().Evaluate());
    }

    [Fact]
    public void EvaluatingIntoADestination_AllocatesNothing()
    {
        DenseTensor<float> x = A(64, 4096).To<float>(), row = A(4096).To<float>();
        Queue<TensorExpression<float>> fresh = new(Enumerable.Range(0, 9).Select(_ => Tensor.Where(x.Lazy() > row, (x.Lazy() * row).Sigmoid(), x).Clamp(0, 9)));
        AllocatesNothing(() => fresh.Dequeue().Evaluate(x));
    }

    [Fact]
    public void TheLimits_AreExact_AndFitASmallStack() => OnASmallStack(() =>
    {
        DenseTensor<long> ones = A(300, 300).To<long>();
        ones.Fill(1);
        TensorExpression<long> doubling = ones.Lazy(), sum = ones.Lazy();
        for (int step = 0; step < 128; step++)
        {
            doubling = step < 62 ? doubling + doubling : doubling.Abs();
        }

        for (int tensor = 1; tensor < 32; tensor++)
        {
            sum += ones.To<int>().Permute(1, 0);
        }

        Assert.Equal([1L << 62], doubling.Evaluate().ToArray().Distinct());
        Assert.Equal([33L], (sum + ones).Evaluate().ToArray().Distinct());
        Refused<ArgumentException>("at most 128 steps", () => _ = doubling + doubling);
        Refused<ArgumentException>("at most 32 tensors", () => _ = sum + A(1));
    });

    [Fact]
    public void ARefusal_LeavesTheDestinationAsItWas()
    {
        DenseTensor<int> x = A(4), destination = A(4);
        Refused<ArgumentException>("do not broadcast", () => (x.Lazy() + 1 + A(3)).Evaluate(destination));
        Refused<ArgumentException>("Multiply gives float here, not int", () => ((x.Lazy() + 1) * 0.5).Evaluate(destination));
        Refused<ArgumentException>("the destination has shape [4], but the result has shape [1, 4]", () => (A(1, 4).Lazy() + 1).Evaluate(destination));
        Refused<ArgumentNullException>("destination", () => x.Lazy().Evaluate(null!));
        Refused<NotSupportedException>("floating-point", () => new DenseTensor<string>(2).Lazy());
        Holds(destination, [4], 0, 1, 2, 3);
    }

    private static void OnASmallStack(Action check)
    {
        Exception? failure = null;
        var thread = new Thread(() => failure = Record.Exception(check), 256 << 10);
        thread.Start();
        thread.Join();
        Assert.Null(failure);
    }
}
