using Densor.Audio;

namespace Densor.Tests;

public sealed class InterleavedTests
{
    private static readonly Func<Tensor<float>, Tensor<float>>[] Operations =
    [
        waves => waves.Resample(48000, 16000),
        waves => waves.Resample(16000, 16000),
        waves => new StreamingResampler(48000, 16000).Push(waves),
        waves => waves.Stft(2, 1, AudioWindow.Hann(2)),
        AudioFeatures.Whisper(1).Run,
        AudioFeatures.KaldiFbank(4, 100).Run,
        AudioFeatures.MelSpectrogram(16000, 2, 1, 1).Run,
    ];

    [Theory]
    [InlineData(24000, 2)]
    [InlineData(200, 2)]
    [InlineData(64, 8)]
    [InlineData(3, 64, 1)]
    public void InterleavedChannels_AreRefused(params int[] shape) => Assert.All(Operations, operation =>
    {
        var waves = new DenseTensor<float>(shape);
        Refused<ArgumentException>($"{shape[^2]} samples of {shape[^1]} interleaved channels", () => operation(waves));
        Refused<ArgumentException>("Transpose(-1, -2)", () => operation(waves));
        Assert.Equal(shape[^1], operation(waves.Transpose(-1, -2)).Dimensions[shape.Length - 2]);
    });

    [Theory]
    [InlineData(63, 8)]
    [InlineData(64, 9)]
    [InlineData(64, 1, 2)]
    public void TheirNeighbours_AreSounds(params int[] shape) =>
        Assert.All(Operations, operation => Assert.Equal(shape[0], operation(new DenseTensor<float>(shape)).Dimensions[0]));

    [Fact]
    public void ADestination_DoesNotInsist() =>
        Refused<ArgumentException>("Unsqueeze(-2)", () => new DenseTensor<float>([24000, 2]).Resample(48000, 16000, new DenseTensor<float>([24000, 1])));
}
