using Densor.Generation;

namespace Densor.Tests;

public sealed class TokenSamplerTests
{
    private const float Infinity = float.PositiveInfinity;

    private static readonly TokenSampler Plain = new(), Greedy = new() { Temperature = 0 };

    [Fact]
    public void Probabilities_AreThoseOfTransformers()
    {
        Case[] cases = Sounds.Recorded<Case>("samplers.jsonl");
        Assert.NotEmpty(cases);
        Assert.All(cases, it =>
        {
            DenseTensor<float> result = it.Sampler.Probabilities(it.Logits?.ToTensor() ?? it.Seeded!.Logits(), it.History);
            long[] kept = Kept(result.ToArray());
            Assert.Equal((it.Kept, it.SumOfIds), (kept.Length, kept.Sum()));
            Sounds.Near(it.Probabilities, result[it.Ids.ToTensor()], value => 2e-5 * value, it);
        });
    }

    [Fact]
    public void EveryCut_KeepsWhatASortKeeps()
    {
        var random = new Random(18);
        foreach (int size in Enumerable.Range(1, 300).Concat([1023, 1024, 1025, 5000, 20011]))
        {
            float[] logits = new Vocabulary(size, random.GetItems([0.001f, 3, 20], 1)[0], random.Next(3) == 0, random.Next(4)).Logits().ToArray();
            var sampler = new TokenSampler
            {
                TopK = random.Next(3) switch { 0 => 0, 1 => random.Next(1, 10), _ => random.Next(1, size + 2) },
                TopP = random.Next(3) == 0 ? 1 : random.NextDouble(),
                MinP = random.Next(3) == 0 ? random.NextDouble() : 0,
            };
            float least = sampler.TopK == 0 ? float.MinValue : logits.OrderDescending().Take(sampler.TopK).Last(), most = logits.Max();
            double[] weights = [.. logits.Select(logit => logit >= least ? Math.Exp((double)logit - most) : 0)];
            double spare = weights.Sum() * (1 - sampler.TopP);
            foreach (int id in Enumerable.Range(0, size).OrderBy(id => logits[id]).SkipLast(1))
            {
                weights[id] = (spare -= weights[id]) >= 0 || weights[id] < sampler.MinP ? 0 : weights[id];
            }

            double total = weights.Sum();
            Sounds.Near([.. weights.Select(weight => (float)(weight / total))], sampler.Probabilities(logits.ToTensor()), value => 2e-5 * value, (size, sampler));
        }
    }

    [Theory]
    [InlineData(0, 1)]
    [InlineData(12, 0.9)]
    public void Next_DrawsWithTheFrequenciesOfProbabilities(int k, double p)
    {
        const int Draws = 40000;
        var sampler = new TokenSampler { Temperature = 1.2, TopK = k, TopP = p, RepetitionPenalty = 1.4 };
        (Tensor<float> logits, long[] history, Random random, int[] counts) = (new Vocabulary(90, 3, Masked: 2).Logits(), [0, 2, 2, 8], new(5), new int[90]);
        for (int draw = 0; draw < Draws; draw++)
        {
            counts[sampler.Next(logits, random, history)]++;
        }

        Assert.All(sampler.Probabilities(logits, history).Zip(counts), it =>
            Assert.InRange(Math.Abs(it.Second - (Draws * it.First)), 0, 4 * Math.Sqrt(Draws * it.First * (1 - it.First))));
    }

    [Fact]
    public void Next_IsTheLowestIdWhoseCumulativeProbabilityExceedsTheDraw()
    {
        DenseTensor<float> quarters = new[] { -Infinity, 1, 1, -Infinity, 1, 1, -Infinity }.ToTensor();
        Assert.Equal([1, 1, 2, 4, 5, 5, 5], new[] { 0, 0.2499, 0.25, 0.5, 0.75, Math.BitDecrement(1), 1 }.Select(draw => Plain.Next(quarters, new Fixed(draw))));

        Tensor<float> logits = new Vocabulary(3001, 4).Logits();
        foreach (TokenSampler sampler in new[] { Plain, Plain with { TopP = 0.8 }, Plain with { TopK = 300 } })
        {
            (float[] probabilities, Random random, Random twin) = (sampler.Probabilities(logits).ToArray(), new(7), new(7));
            for (int turn = 0; turn < 200; turn++)
            {
                double left = twin.NextDouble();
                Assert.Equal(Array.FindIndex(probabilities, probability => (left -= probability) < 0), sampler.Next(logits, random));
            }
        }
    }

    [Fact]
    public void TemperatureZero_IsTheFirstMaximumAfterThePenalty()
    {
        DenseTensor<float> logits = new[] { 1f, 3, 3, 2.5f }.ToTensor();
        Holds((Greedy with { TopP = 0.1 }).Probabilities(logits), [4], 0, 1, 0, 0);
        Assert.Equal(3, (Greedy with { RepetitionPenalty = 2 }).Next(logits, new Fixed(0), [1, 2]));
        Assert.Equal(0, Greedy.Next(new[] { -0f, 0 }.ToTensor(), new Fixed(0.9)));
    }

    [Fact]
    public void ExtremeValues_GiveTheirLimits()
    {
        DenseTensor<float> logits = new[] { -3f, 2, -Infinity, 2, 0 }.ToTensor();
        Holds((Plain with { Temperature = 1e-300 }).Probabilities(logits), [5], 0, 0.5f, 0, 0.5f, 0);
        Holds((Plain with { Temperature = 1e-300 }).Probabilities(logits - 2), [5], 0, 0.5f, 0, 0.5f, 0);
        Holds((Plain with { Temperature = 1e300 }).Probabilities(logits), [5], 0.25f, 0.25f, 0, 0.25f, 0.25f);
        Holds((Plain with { RepetitionPenalty = 1e-300 }).Probabilities(logits, [1, 2, 4]), [5], 0, 1, 0, 0, 0);
        Holds((Plain with { RepetitionPenalty = 1e300 }).Probabilities(new[] { -3f }.ToTensor(), [0]), [1], 1);
        Holds(Plain.Probabilities(new[] { Infinity, 5, Infinity }.ToTensor()), [3], 0.5f, 0, 0.5f);
        Holds((Plain with { TopP = 0.5 }).Probabilities(new[] { float.MinValue, float.MaxValue }.ToTensor()), [2], 0, 1);
    }

    [Fact]
    public void PlusInfinity_WinsWithNoFiniteLogitBesideIt() =>
        Assert.All([Plain, Greedy, Plain with { TopK = 1 }, Plain with { TopP = 0.5, MinP = 0.1, RepetitionPenalty = 2 }], sampler =>
        {
            Assert.Equal(0, sampler.Next(new[] { Infinity, -Infinity }.ToTensor(), new Fixed(0.99), [0]));
            Holds(sampler.Probabilities(new[] { -Infinity, Infinity }.ToTensor(), []), [2], 0, 1);
            Holds(sampler.Probabilities(new[] { Infinity }.ToTensor(), []), [1], 1);
        });

    [Fact]
    public void APenalty_NeedsAHistory_WhichMayBeEmpty()
    {
        (TokenSampler sampler, Tensor<float> logits) = (Greedy with { RepetitionPenalty = 1.2 }, new[] { 1f, 2 }.ToTensor());
        Refused<ArgumentException>("RepetitionPenalty is 1.2, which needs a history", () => sampler.Next(logits, Random.Shared));
        Refused<ArgumentException>("RepetitionPenalty is 1.2, which needs a history", () => sampler.Probabilities(logits));
        Assert.Equal(1, sampler.Next(logits, Random.Shared, []));
        Holds(sampler.Probabilities(logits, []), [2], 0, 1);
    }

    [Fact]
    public void IdsPastTheLogits_AreSkipped()
    {
        DenseTensor<float> logits = new[] { 1f, 2, -1, 0 }.ToTensor();
        Sounds.Near([0.3995f, 0.3995f, 0.0541f, 0.1470f], (Plain with { RepetitionPenalty = 2 }).Probabilities(logits, [1, 4, 9]), _ => 1e-4, logits);
        Assert.Equal(1, Greedy.Next(logits, Random.Shared, [4, (1L << 32) + 1, long.MaxValue]));
    }

    [Fact]
    public void AnyLayout_GivesTheSameBits_AndTheLogitsStay()
    {
        Tensor<float> logits = new Vocabulary(5003, 6).Logits();
        foreach (TokenSampler sampler in new[] { Plain with { TopK = 40, RepetitionPenalty = 2 }, Plain with { TopP = 0.9, Temperature = 0.5 } })
        {
            DenseTensor<float> expected = sampler.Probabilities(logits, [3]);
            foreach (Tensor<float> view in Sounds.OtherLayouts(logits))
            {
                Sounds.SameBits(expected, sampler.Probabilities(view, [3]));
                Sounds.SameBits(logits, view);
                sampler.Probabilities(view, [3], view);
                Sounds.SameBits(expected, view);
            }
        }
    }

    [Fact]
    public void Next_AllocatesNothingManaged()
    {
        (Tensor<float> logits, Random random, long[] history) = (new Vocabulary(50000, 6).Logits(), new(1), [4, 5]);
        foreach (TokenSampler sampler in new[] { Greedy, Plain with { TopP = 0.9 }, Plain with { TopK = 50, MinP = 0.1, RepetitionPenalty = 1.1 } })
        {
            AllocatesNothing(() => sampler.Next(logits, random, history));
        }
    }

    [Fact]
    public void BadInput_IsRefused()
    {
        Refused<ArgumentException>("TopK is -1", () => _ = new TokenSampler { TopK = -1 });
        Refused<ArgumentException>("RepetitionPenalty is 0", () => _ = Plain with { RepetitionPenalty = 0 });
        foreach (double bad in new[] { -0.1, double.NaN, double.PositiveInfinity })
        {
            Refused<ArgumentException>("Temperature is", () => _ = Plain with { Temperature = bad });
            Refused<ArgumentException>("TopP is", () => _ = Plain with { TopP = bad });
            Refused<ArgumentException>("MinP is", () => _ = Plain with { MinP = bad });
            Refused<ArgumentException>("RepetitionPenalty is", () => _ = Plain with { RepetitionPenalty = bad });
        }

        foreach (TokenSampler sampler in new[] { Plain, Greedy, Plain with { TopK = 1 } })
        {
            foreach (int place in new[] { 0, 255, 256, 600 })
            {
                var logits = new DenseTensor<float>(601) { [place] = -float.NaN };
                Refused<ArgumentException>($"logit {place} is NaN", () => sampler.Probabilities(logits, [], logits));
                Assert.Equal(600, logits.Count(logit => logit == 0));
            }

            Refused<ArgumentException>("finite", () => sampler.Next(new[] { -Infinity, -Infinity }.ToTensor(), Random.Shared));
            Refused<ArgumentException>("finite", () => sampler.Probabilities(new DenseTensor<float>(0)));
            Refused<ArgumentException>("[1, 4]", () => sampler.Next(new DenseTensor<float>([1, 4]), Random.Shared));
            Refused<ArgumentException>("id -1", () => sampler.Probabilities(new DenseTensor<float>(4), [-1]));
            Refused<ArgumentException>("the result has shape [4]", () => sampler.Probabilities(new DenseTensor<float>(4), [], new DenseTensor<float>(5)));
        }
    }

    private static long[] Kept(float[] probabilities) => [.. probabilities.Index().Where(it => it.Item > 0).Select(it => (long)it.Index)];

    private sealed class Fixed(double value) : Random
    {
        public override double NextDouble() => value;
    }

    /// <summary>The logits of <c>seeded</c> in tests/reference/generation.py.</summary>
    private sealed record Vocabulary(int Size, float Scale, bool Rounded = false, int Masked = 0)
    {
        public DenseTensor<float> Logits()
        {
            DenseTensor<float> uniform = new TensorRandom(Size).Uniform(3, Size);
            float[] logits = ((uniform[0, ..] + uniform[1, ..] + uniform[2, ..] - 1.5) * Scale).ToArray();
            return logits.Select((logit, id) => Masked > 0 && id % Masked != 0 ? -Infinity : Rounded ? (long)logit : logit).ToArray().ToTensor();
        }
    }

    private sealed record Case(float[]? Logits, Vocabulary? Seeded, TokenSampler Sampler, long[] History, int Kept, long SumOfIds, int[] Ids, float[] Probabilities);
}
