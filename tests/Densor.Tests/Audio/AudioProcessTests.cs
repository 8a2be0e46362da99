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
    public void AnHourOfSound_TakesTheMemoryOfItsTensors()
    {
        (int code, string text) = RunProgram("Densor.Probe", ["audio-hour"]);
        Assert.True(code == 0, text);
        double[] megabytes = [.. text.Split(' ').Select(number => double.Parse(number, CultureInfo.InvariantCulture))];
        Assert.InRange(megabytes[1] / megabytes[0], 0.9, 1.05);
    }
}
