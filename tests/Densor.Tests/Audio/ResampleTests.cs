using Densor.Audio;

namespace Densor.Tests;

public sealed class ResampleTests
{
    [Theory]
    [InlineData(44100, 16000)]
    [InlineData(48000, 16000)]
    [InlineData(8000, 11025)]
    [InlineData(1, 9)]
    [InlineData(700, 3)]
    [InlineData(192001, 192000)]
    [InlineData(999999, 16000)]
    public void EverySample_IsTheWindowedSincs(int from, int to)
    {
        foreach (int length in Enumerable.Range(0, 40).Append(30011 * Math.Min(from, to) / to))
        {
            float[] samples = Sounds.Make("noise", length).ToArray();
            float[] expected = [.. Enumerable.Range(0, (int)Math.Ceiling((double)length * to / from)).Select(i => Model(samples, i, from, to))];
            Sounds.Near(expected, samples.ToTensor().Resample(from, to), _ => 1e-4, length);
        }
    }

    [Fact]
    public void RatesWithNoCommonFactor_KeepATone()
    {
        static float[] Tone(int rate) => [.. Enumerable.Range(0, 2 * rate).Select(i => (float)Math.Sin(2 * Math.PI * 440 * i / rate))];
        Sounds.Near(Tone(16000)[20..^20], Tone(44101).ToTensor().Resample(44101, 16000)[20..^20], _ => 3e-3, "tone");
    }

    [Theory]
    [InlineData(44100, 16000)]
    [InlineData(8000, 22050)]
    [InlineData(8000, 8000)]
    public void Results_DependOnValuesAlone(int from, int to) =>
        Sounds.DependsOnValuesAlone(Sounds.Make("noise", 2, 3, 20011), waves => waves.Resample(from, to), (waves, into) => waves.Resample(from, to, into));

    /// <summary>The whole filter has 12 million weights. Were they all applied, this would take an hour.</summary>
    [Theory]
    [InlineData(1_000_000)]
    [InlineData(80_000)]
    public void ShortSounds_CostOnlyTheirSamples(int from)
    {
        DenseTensor<float> waves = Sounds.Make("noise", 50_000, 4, 1);
        Sounds.Near([.. waves.Select(sample => Model([sample], 0, from, 1))], waves.Resample(from, 1), _ => 1e-11, from);
    }

    [Fact]
    public void EmptyAxes_Stay()
    {
        Holds(new DenseTensor<float>([3, 0]).Resample(3, 2), [3, 0]);
        Holds(new DenseTensor<float>([0, 30]).Resample(3, 2), [0, 20]);
    }

    [Fact]
    public void NaN_SpoilsOnlyItsNeighbours()
    {
        DenseTensor<float> waves = Sounds.Make("noise", 44100);
        waves[22050] = float.NaN;
        int[] spoilt = [.. waves.Resample(44100, 16000).Index().Where(it => float.IsNaN(it.Item)).Select(it => it.Index)];
        Assert.Contains(8000, spoilt);
        Assert.All(spoilt, index => Assert.InRange(index, 7990, 8010));
    }

    [Fact]
    public void BadInput_IsRefused()
    {
        var waves = new DenseTensor<float>(3000);
        foreach (int rate in new[] { 0, -1, 1_000_001, int.MaxValue, int.MinValue })
        {
            Refused<ArgumentException>($"fromRate is {rate}, but must be from 1 to 1000000", () => waves.Resample(rate, 8000));
            Refused<ArgumentException>($"toRate is {rate},", () => waves.Resample(8000, rate, waves));
        }

        Refused<ArgumentException>("rank 0", () => ((Tensor<float>)1f).Resample(1, 2));
        Refused<ArgumentException>("3000000000", () => waves.Resample(1, 1_000_000));
        Refused<ArgumentException>("the result has shape [1500]", () => waves.Resample(2, 1, waves));
        Assert.Throws<ArgumentNullException>(() => Waves.Resample(null!, 1, 2));
    }

    private static float Model(float[] samples, int index, int from, int to)
    {
        double cutoff = 0.99 * Math.Min(from, to) / from, centre = (double)index * from / to, sum = 0;
        for (int i = Math.Max(0, (int)Math.Ceiling(centre - (6 / cutoff))); i < Math.Min(samples.Length, centre + (6 / cutoff)); i++)
        {
            double angle = (i - centre) * cutoff * Math.PI;
            sum += samples[i] * cutoff * (angle == 0 ? 1 : Math.Sin(angle) / angle) * Math.Pow(Math.Cos(angle / 12), 2);
        }

        return (float)sum;
    }
}
