using System.Numerics;
using Densor.Audio;

namespace Densor.Tests;

public sealed class FeatureTests
{
    [Theory]
    [InlineData(1)]
    [InlineData(7)]
    [InlineData(90)]
    public void EveryFrameAndFftSize_GivesTheMelsOfAPlainDft(int hop)
    {
        const int Rate = 8000, Mels = 11;
        float[] samples = Sounds.Make("noise", 40 * hop + 40).ToArray();
        double Corner(int mel) => 700 * (Math.Pow(1 + (Rate / 2 / 700.0), mel / (Mels + 1.0)) - 1);
        foreach (int size in Enumerable.Range(2, 69))
        {
            int frames = 1 + ((samples.Length - (size % 2)) / hop);
            float[] expected = new float[Mels * frames];
            foreach ((int frame, int bin) in Enumerable.Range(0, frames).SelectMany(frame => Enumerable.Range(0, (size / 2) + 1).Select(bin => (frame, bin))))
            {
                Complex sum = 0;
                for (int i = 0; i < size; i++)
                {
                    int reflected = samples.Length - 1 - Math.Abs(samples.Length - 1 - Math.Abs((frame * hop) + i - (size / 2)));
                    sum += Complex.FromPolarCoordinates(samples[reflected] * Math.Pow(Math.Sin(Math.PI * i / size), 2), 2 * Math.PI * bin * i / size);
                }

                double hertz = Rate / 2.0 * bin / (size / 2);
                for (int mel = 0; mel < Mels; mel++)
                {
                    double weight = Math.Min((hertz - Corner(mel)) / (Corner(mel + 1) - Corner(mel)), (Corner(mel + 2) - hertz) / (Corner(mel + 2) - Corner(mel + 1)));
                    expected[(mel * frames) + frame] += (float)(Math.Max(weight, 0) * sum.Magnitude * sum.Magnitude);
                }
            }

            Sounds.Near(expected, AudioFeatures.MelSpectrogram(Rate, size, hop, Mels).Run(samples.ToTensor()), value => 1e-5 * (1 + value), size);
        }
    }

    [Fact]
    public void Results_DependOnValuesAlone()
    {
        foreach (AudioFeatures features in new[] { AudioFeatures.Whisper(16), AudioFeatures.KaldiFbank(23), AudioFeatures.MelSpectrogram(16000, 255, 300, 20) })
        {
            Sounds.DependsOnValuesAlone(Sounds.Make("fading", 2, 3, 40011), features.Run, features.Run);
        }
    }

    [Fact]
    public void Whisper_PadsAsWithZeros()
    {
        AudioFeatures whisper = AudioFeatures.Whisper(8);
        foreach (int length in new[] { 0, 1, 200, 201, 5080, 5081, 5120, 479999 })
        {
            (DenseTensor<float> sound, DenseTensor<float> padded) = (Sounds.Make("noise", length), new(480000));
            padded[..length] = sound;
            Sounds.SameBits(whisper.Run(padded), whisper.Run(sound));
        }
    }

    [Fact]
    public void NaN_SpoilsItsFrames_OrForWhisperItsSound()
    {
        DenseTensor<float> waves = Sounds.Make("noise", 2, 8000);
        waves[1, 4000] = float.NaN;
        static int[] CountNaN(Tensor<float> features) => [.. Enumerable.Range(0, 2).Select(row => Sounds.RowMajor(features[row, Ellipsis]).Count(float.IsNaN))];
        Assert.Equal([0, 3 * 128], CountNaN(AudioFeatures.KaldiFbank(128).Run(waves)));
        Assert.Equal([0, 3 * 128], CountNaN(AudioFeatures.MelSpectrogram(16000, 400, 160, 128).Run(waves)));
        Assert.Equal([0, 80 * 3000], CountNaN(AudioFeatures.Whisper().Run(waves)));
    }

    [Fact]
    public void AnEmptyBatch_Stays() => Holds(AudioFeatures.Whisper().Run(new DenseTensor<float>([0, 100])), [0, 80, 3000]);

    [Fact]
    public void ManySettings_CanBeUsedAtOnce()
    {
        DenseTensor<float> waves = Sounds.Make("noise", 2000);
        AudioFeatures[] all = [.. Enumerable.Range(4, 40).Select(mels => AudioFeatures.KaldiFbank(mels))];
        DenseTensor<float>[] expected = [.. all.Select(features => features.Run(waves))];
        Parallel.For(0, 400, i => Sounds.SameBits(expected[i % 40], all[i % 40].Run(waves)));
    }

    [Fact]
    public void TheLimits_CanBeReached()
    {
        Assert.Equal([4096, 1], AudioFeatures.MelSpectrogram(1_000_000, 65536, int.MaxValue, 4096).Run(Sounds.Make("noise", 32769)).Dimensions.ToArray());
        Assert.Equal([1, 4096], AudioFeatures.KaldiFbank(4096, 1_000_000).Run(Sounds.Make("noise", 25000)).Dimensions.ToArray());
    }

    [Fact]
    public void BadInput_IsRefused()
    {
        foreach (int bad in new[] { 0, -1, int.MinValue, int.MaxValue })
        {
            Refused<ArgumentException>($"mels is {bad}, but must be from 1 to 4096", () => AudioFeatures.Whisper(bad));
            Refused<ArgumentException>($"mels is {bad},", () => AudioFeatures.KaldiFbank(bad));
            Refused<ArgumentException>($"sampleRate is {bad},", () => AudioFeatures.KaldiFbank(80, bad));
            Refused<ArgumentException>($"sampleRate is {bad},", () => AudioFeatures.MelSpectrogram(bad, 400, 160, 80));
            Refused<ArgumentException>($"fftSize is {bad},", () => AudioFeatures.MelSpectrogram(16000, bad, 160, 80));
            Refused<ArgumentException>($"mels is {bad},", () => AudioFeatures.MelSpectrogram(16000, 400, 160, bad));
        }

        Refused<ArgumentException>("hopLength is 0,", () => AudioFeatures.MelSpectrogram(16000, 400, 0, 80));
        Refused<ArgumentException>("2 is not a MelScale", () => AudioFeatures.MelSpectrogram(16000, 400, 160, 80, (MelScale)2));
        Refused<ArgumentException>("2 is not a KaldiWindow", () => AudioFeatures.KaldiFbank(window: (KaldiWindow)2));
        Refused<ArgumentException>("Split(480000", () => AudioFeatures.Whisper().Run(new DenseTensor<float>(480001)));
        Refused<ArgumentException>("rank 0", () => AudioFeatures.Whisper().Run(1f));
        Refused<ArgumentException>("rank 33", () => AudioFeatures.Whisper().Run(new DenseTensor<float>([.. Enumerable.Repeat(1, 32)])));
        Refused<ArgumentException>("more than", () => AudioFeatures.Whisper().Run(new DenseTensor<float>([10000, 1, 1])));
        Refused<ArgumentException>("the result has shape [80, 3000]", () => AudioFeatures.Whisper().Run(new DenseTensor<float>(9), new DenseTensor<float>([3000, 80])));
    }
}
