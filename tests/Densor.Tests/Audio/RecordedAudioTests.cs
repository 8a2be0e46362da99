using System.Text.Json;
using Densor.Audio;

namespace Densor.Tests;

/// <summary>The answers of PyTorch, torchaudio and transformers, from tests/reference/audio.py.</summary>
[Trait("Platforms", "All")]
public sealed class RecordedAudioTests
{
    [Theory]
    [InlineData("resample")]
    [InlineData("whisper")]
    [InlineData("kaldi")]
    [InlineData("mel")]
    [InlineData("window")]
    [InlineData("stft")]
    [InlineData("istft")]
    public void Results_AreThoseOfPython(string operation)
    {
        float[] answers = Npy.Load<float>(InCheckout("tests/reference/audio.npy")).ToArray();
        Case[] cases = [.. Sounds.Recorded<Case>("audio.jsonl").Where(it => it.Operation == operation)];
        Assert.NotEmpty(cases);
        Assert.All(cases, it =>
        {
            DenseTensor<float> waves = Sounds.Make(it.Sound, it.Shape);
            if (it.Result is null)
            {
                Refused<ArgumentException>("sample", () => it.Compute(waves));
                return;
            }

            Tensor<float> result = it.Compute(waves);
            Assert.Equal(it.Result, result.Dimensions.ToArray());
            int time = result.Rank - (operation is "kaldi" or "stft" ? 2 : 1);
            Tensor<float> picked = result.Permute([time, .. Enumerable.Range(0, result.Rank).Except([time])])[it.Positions.ToTensor(), Ellipsis];
            float[] expected = answers[it.Offset..(it.Offset + (int)picked.Length)];
            float peak = expected.Max(), trough = expected.Min();

            // A weak bin carries the rounding errors of the strongest, and Kaldi's logarithm has no floor to hide them.
            Sounds.Near(expected, picked, value => operation switch
            {
                "resample" => 1e-5,
                "window" => 2e-7,
                "stft" or "istft" => 1e-5 * Math.Max(peak, -trough),
                "whisper" => 1e-4,
                "kaldi" => 2e-4 + (2e-6 * Math.Exp((peak - value) / 2)),
                _ => (1e-4 * value) + (1e-6 * Math.Sqrt(value * peak)) + (1e-12 * peak),
            }, JsonSerializer.Serialize(it with { Positions = [] }));
        });
    }

    private sealed record Case(string Operation, JsonElement[] Settings, string Sound, int[] Shape, int[]? Result, int[] Positions, int Offset)
    {
        public DenseTensor<float> Compute(Tensor<float> waves) => Operation switch
        {
            "resample" => waves.Resample(Number(0), Number(1)),
            "whisper" => AudioFeatures.Whisper(Number(0)).Run(waves),
            "kaldi" => AudioFeatures.KaldiFbank(Number(0), Number(1), Settings.Length > 2 ? Named<KaldiWindow>(2) : default).Run(waves),
            "window" => Window(),
            "stft" => waves.Stft(Number(2), Number(3), Window()),
            "istft" => waves.Istft(Number(2), Number(3), Window(), Number(4)),
            _ => AudioFeatures.MelSpectrogram(Number(0), Number(1), Number(2), Number(3), Named<MelScale>(4)).Run(waves),
        };

        private int Number(int place) => Settings[place].GetInt32();

        private T Named<T>(int place)
            where T : struct => Enum.Parse<T>(Settings[place].GetString()!, ignoreCase: true);

        private DenseTensor<float> Window() => Settings[0].GetString() == "hann" ? AudioWindow.Hann(Number(1)) : AudioWindow.Hamming(Number(1));
    }
}
