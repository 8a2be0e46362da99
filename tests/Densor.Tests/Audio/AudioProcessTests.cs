using System.Globalization;

namespace Densor.Tests;

public sealed class AudioProcessTests
{
    [Fact]
    public void ResamplingNoiseAndSampling_HaveTheSameBitsAtEverySimdLevel()
    {
        (int Code, string Text) best = RunProgram("Densor.Probe", ["audio-bits"], null, ("DENSOR_SIMD", ""));
        Assert.Equal(0, best.Code);
        Assert.All(["scalar", "sse2", "avx2"], level => Assert.Equal(best, RunProgram("Densor.Probe", ["audio-bits"], null, ("DENSOR_SIMD", level))));
    }

    [Fact]
    [Trait("Speed", "Slow")]
    public void AnHourOfSound_TakesTheMemoryOfItsTensors() => Assert.InRange(GrowthOverResults("audio-hour"), 0.9, 1.05);

    /// <summary>Ten minutes of stereo at 44,100 Hz, whose own samples are 5.5 times the result.</summary>
    [Fact]
    [Trait("Speed", "Slow")]
    public void ALongMp3_IsMixedAndResampledAsItIsDecoded()
    {
        using var scratch = new Scratch();
        File.WriteAllBytes(scratch["long.mp3"], [.. Enumerable.Repeat(File.ReadAllBytes(Sounds.PathOf("length-2000.mp3")), 7700).SelectMany(bytes => bytes)]);
        Assert.InRange(GrowthOverResults("audio-file", scratch["long.mp3"]), 0.5, 2.2);
    }

    private static double GrowthOverResults(params string[] arguments)
    {
        (int code, string text) = RunProgram("Densor.Probe", arguments);
        Assert.True(code == 0, text);
        double[] megabytes = [.. text.Split(' ').Select(number => double.Parse(number, CultureInfo.InvariantCulture))];
        return megabytes[1] / megabytes[0];
    }
}
