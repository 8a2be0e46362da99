using System.Text;
using System.Text.Json;
using Densor.Audio;
using Transcribe;

namespace Densor.Tests;

public sealed class TranscribeTests : IDisposable
{
    private static readonly float[] Left = [0, 0.5f, -1, 0.25f, -0.125f], Right = [0.5f, 0.5f, -1, -0.25f, 0];

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData(1, 8)]
    [InlineData(1, 16)]
    [InlineData(1, 24)]
    [InlineData(1, 32)]
    [InlineData(3, 32)]
    [InlineData(3, 64)]
    public void Wav_ReadsEachKindOfSample(int encoding, int bits)
    {
        byte[] Encode(float value) => (encoding, bits) switch
        {
            (3, 32) => BitConverter.GetBytes(value),
            (3, _) => BitConverter.GetBytes((double)value),
            (_, 8) => [(byte)((value * 128) + 128)],
            _ => BitConverter.GetBytes((int)(value * 2147483648.0))[^(bits / 8)..],
        };
        byte[] extensible = [.. Format(0xFFFE, 2, bits), 22, 0, (byte)bits, 0, 3, 0, 0, 0, (byte)encoding, .. new byte[15]];
        byte[] stereo = [.. Left.Zip(Right).SelectMany(pair => Encode(pair.First).Concat(Encode(pair.Second)))];

        Holds(Read(Riff(Chunk("fmt ", Format(encoding, 1, bits)), Chunk("data", [.. Left.SelectMany(Encode)]))), [5], Left);
        Holds(Read(Riff(Chunk("JUNK", [1, 2, 3]), Chunk("fmt ", extensible), Chunk("fact", [5, 0, 0, 0]), Chunk("data", stereo), Chunk("LIST", new byte[99]))), [5], 0.25f, 0.5f, -1, 0, -0.0625f);
    }

    [Fact]
    public void Wav_ReadsFilesWhoseSizesAreUnfinished()
    {
        byte[] format = Chunk("fmt ", Format(1, 1, 16)), samples = [0, 64, 0, 128];
        foreach (uint size in new uint[] { 0, 1000, 0x7FFFF000, uint.MaxValue })
        {
            Holds(Read([.. "RIFF"u8, .. BitConverter.GetBytes(size), .. "WAVE"u8, .. format, .. "data"u8, .. BitConverter.GetBytes(size), .. samples, 7]), [2], 0.5f, -1);
        }

        byte[] unknown = [255, 255, 255, 255], sizes = Chunk("ds64", [.. new byte[8], 4, .. new byte[19]]);
        Holds(Read([.. "RF64"u8, .. unknown, .. "WAVE"u8, .. sizes, .. format, .. "data"u8, .. unknown, .. samples, .. Chunk("LIST", [])]), [2], 0.5f, -1);
    }

    [Fact]
    public void Wav_SaysWhyAFileIsNoUse()
    {
        byte[] data = Chunk("data", new byte[8]), format = Chunk("fmt ", Format(1, 1, 16)), good = Riff(format, data);
        Refused<InvalidDataException>("does not start with RIFF", () => Read("ID3 and some music"u8.ToArray()));
        Refused<InvalidDataException>("mu-law", () => Read(Riff(Chunk("fmt ", Format(7, 1, 8)), data)));
        Refused<InvalidDataException>("no channels", () => Read(Riff(Chunk("fmt ", Format(1, 0, 16)), data)));
        Refused<InvalidDataException>("0 Hz", () => Read(Riff(Chunk("fmt ", Format(1, 1, 16, rate: 0)), data)));
        Refused<InvalidDataException>("floats of 16 bits", () => Read(Riff(Chunk("fmt ", Format(3, 1, 16)), data)));
        Refused<InvalidDataException>("no fmt chunk", () => Read(Riff(data)));
        Refused<InvalidDataException>("no samples", () => Read(Riff(format, Chunk("data", []), Chunk("LIST", [1, 2]))));
        Refused<InvalidDataException>("NaN", () => Read(Riff(Chunk("fmt ", Format(3, 1, 32)), Chunk("data", BitConverter.GetBytes(float.NaN)))));
        Assert.All(Enumerable.Range(0, 46), length => Refused<InvalidDataException>("no usable WAV", () => Read(good[..length])));

        (int code, string text) = RunProgram("Transcribe", [_scratch["sound.wav"]]);
        Assert.Equal((1, $"error: {_scratch["sound.wav"]} is no usable WAV file: it has no samples\n"), (code, text));
    }

    [Fact]
    [Trait("Speed", "Slow")]
    public async Task Speech_GivesPythonsTokens_AndALineForEach30Seconds()
    {
        string folder = await ModelOrSkip();
        (DenseTensor<float> speech, int rate) = Wav.Read(InCheckout("tests/reference/speech.wav"));
        using (var whisper = new Whisper(folder))
        {
            Assert.Equal(JsonSerializer.Deserialize<long[]>(File.ReadAllText(InCheckout("tests/reference/transcript.json"))), whisper.Tokens(speech.Resample(rate, 16000)));
        }

        DenseTensor<float> twice = Tensor.Concat<float>([speech, new DenseTensor<float>((30 * rate) - (int)speech.Length), speech]);
        File.WriteAllBytes(_scratch["long.wav"], Riff(Chunk("fmt ", Format(3, 1, 32, rate)), Chunk("data", twice.Reinterpret<byte>().ToArray())));
        (int code, string text) = RunProgram("Transcribe", [_scratch["long.wav"], "--model", folder]);
        Assert.Equal((0, "The weather is very nice today.\nThe weather is very nice today.\nTranscribing: done\n"), (code, text));
    }

    private static async Task<string> ModelOrSkip()
    {
        try
        {
            return await Whisper.DownloadAsync();
        }
        catch (IOException failure)
        {
            Assert.Skip($"The model cannot be had: {failure.Message}");
            throw;
        }
    }

    private static byte[] Chunk(string name, byte[] body) => [.. Encoding.ASCII.GetBytes(name), .. BitConverter.GetBytes(body.Length), .. body, .. new byte[body.Length % 2]];

    private static byte[] Riff(params byte[][] chunks) => Chunk("RIFF", [.. "WAVE"u8, .. chunks.SelectMany(chunk => chunk)]);

    private static byte[] Format(int encoding, int channels, int bits, int rate = 8000) =>
        [.. new[] { encoding | (channels << 16), rate, rate * channels * bits / 8, (channels * bits / 8) | (bits << 16) }.SelectMany(BitConverter.GetBytes)];

    private DenseTensor<float> Read(byte[] file)
    {
        File.WriteAllBytes(_scratch["sound.wav"], file);
        (DenseTensor<float> samples, int rate) = Wav.Read(_scratch["sound.wav"]);
        Assert.Equal(8000, rate);
        return samples;
    }
}
