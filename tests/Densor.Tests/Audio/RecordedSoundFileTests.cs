using Densor.Audio;

namespace Densor.Tests;

/// <summary>The files of tests/reference/sounds.py, with the samples of soundfile and ffmpeg.</summary>
[Trait("Platforms", "All")]
public sealed class RecordedSoundFileTests
{
    private static readonly Case[] Cases = Sounds.Recorded<Case>("sounds/cases.jsonl");

    [Theory]
    [InlineData(".wav")]
    [InlineData(".aiff")]
    [InlineData(".flac")]
    [InlineData(".mp3")]
    [InlineData(".ogg")]
    [InlineData(".m4a", ".mp4", ".aac")]
    public void Samples_AreThoseOfPython(params string[] extensions)
    {
        float[] answers = Npy.Load<float>(Sounds.PathOf("samples.npy")).ToArray();
        Case[] cases = [.. Cases.Where(it => extensions.Contains(Path.GetExtension(it.Name)))];
        Assert.NotEmpty(cases);
        Assert.All(cases, it =>
        {
            (DenseTensor<float> waves, int rate) = AudioFile.LoadChannels(Sounds.PathOf(it.Name));
            Assert.Equal([it.Rate, .. it.Shape], [rate, .. waves.Dimensions]);
            Tensor<float> picked = waves[.., Slice(step: -it.Step)];
            Sounds.Near(answers[it.Offset..(it.Offset + (int)picked.Length)], picked, _ => it.Tolerance, it.Name);
        });
    }

    [Fact]
    public void Load_IsTheMeanOfTheChannels_Resampled() => Assert.All(Cases, it =>
    {
        (DenseTensor<float> waves, int rate) = AudioFile.LoadChannels(Sounds.PathOf(it.Name));
        DenseTensor<float> loaded = AudioFile.Load(Sounds.PathOf(it.Name), 8000);
        Assert.Equal(1, loaded.Rank);
        Sounds.Near(waves.Mean(0).Resample(rate, 8000).ToArray(), loaded, _ => it.Shape[0] <= 2 ? 0 : 2e-7, it.Name);
    });

    private sealed record Case(string Name, int Rate, int[] Shape, int Step, int Offset, double Tolerance);
}
