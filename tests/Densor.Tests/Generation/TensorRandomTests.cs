using Densor.Generation;

namespace Densor.Tests;

public sealed class TensorRandomTests
{
    [Fact]
    public void Streams_AreThoseOfPyTorch()
    {
        Stream[] streams = Sounds.Recorded<Stream>("streams.jsonl");
        Assert.NotEmpty(streams);
        AtEachThreadCount(() => Assert.All(streams, stream =>
        {
            var random = new TensorRandom(stream.Seed);
            foreach (Draw draw in stream.Draws)
            {
                DenseTensor<float> values = draw.Normal ? random.Normal(draw.Count) : random.Uniform(draw.Count);
                Sounds.Near(draw.Values, values[draw.Positions.ToTensor()], _ => draw.Normal ? 5e-6 : 0, (stream.Seed, draw));
            }
        }));
    }

    [Fact]
    public void Normal_IsBoxAndMullersTransformOfTheUniformStream()
    {
        foreach (int count in Enumerable.Range(16, 50).Concat(Enumerable.Range(2040, 30)).Append(300007))
        {
            float[] uniform = new TensorRandom(count).Uniform(count + 17).ToArray(), expected = new float[count];
            void Transform(int from, int to)
            {
                for (int j = 0; j < 8; j++)
                {
                    (double radius, double angle) = (Math.Sqrt(-2 * Math.Log(1.0 - uniform[from + j])), 2 * Math.PI * uniform[from + j + 8]);
                    (expected[to + j], expected[to + j + 8]) = ((float)(radius * Math.Cos(angle)), (float)(radius * Math.Sin(angle)));
                }
            }

            Enumerable.Range(0, count / 16).ToList().ForEach(block => Transform(16 * block, 16 * block));
            if (count % 16 != 0)
            {
                Transform(count, count - 16);
            }

            var random = new TensorRandom(count);
            Sounds.Near(expected, random.Normal(count), _ => 5e-6, count);
            Assert.Equal(uniform[count % 16 == 0 ? count : count + 16], random.Uniform().Item());
        }
    }

    [Theory]
    [InlineData(2, 3)]
    [InlineData(3, 50, 701)]
    [InlineData(40001, 2)]
    public void ADestination_IsFilledInRowMajorOrder(params int[] shape)
    {
        foreach (Tensor<float> destination in Sounds.OtherLayouts(new DenseTensor<float>(shape)))
        {
            (TensorRandom first, TensorRandom second) = (new(9), new(9));
            second.Normal(destination);
            Sounds.SameBits(first.Normal(shape), destination);
            second.Uniform(destination);
            Sounds.SameBits(first.Uniform(shape), destination);
        }
    }

    [Fact]
    public void ARefusedCall_LeavesTheStream()
    {
        var random = new TensorRandom(1);
        Refused<ArgumentException>("-1", () => random.Normal(4, -1));
        Refused<ArgumentException>("more than", () => random.Uniform(1 << 20, 1 << 20));
        Refused<ArgumentException>("overlap", () => random.Uniform(Tensor.FromMemory(new float[1], [4], [0])));
        Sounds.SameBits(new TensorRandom(1).Uniform(5), random.Uniform(5));
    }

    [Fact]
    public void Threads_TakeTurns()
    {
        var random = new TensorRandom(3);
        float[] drawn = [.. Enumerable.Range(0, 200).AsParallel().SelectMany(_ => random.Uniform(100).ToArray())];
        Assert.Equal(new TensorRandom(3).Uniform(20000).ToArray().Order(), drawn.Order());
    }

    private sealed record Stream(long Seed, Draw[] Draws);

    private sealed record Draw(bool Normal, int Count, int[] Positions, float[] Values);
}
