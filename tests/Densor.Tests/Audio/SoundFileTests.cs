using System.IO.Compression;
using System.Runtime.InteropServices;
using Densor.Audio;
using Densor.Vision;

namespace Densor.Tests;

public sealed class SoundFileTests
{
    [Theory]
    [InlineData("piped.wav")]
    [InlineData("unknown-length.flac")]
    [InlineData("tags.mp3")]
    [InlineData("length-1000.ogg")]
    [InlineData("length-3000.m4a")]
    public void APath_AStream_AndBytes_AreAlike_WhateverTheName(string name)
    {
        using var scratch = new Scratch();
        byte[] bytes = Bytes(name);
        File.WriteAllBytes(scratch["süß.txt"], bytes);
        DenseTensor<float> waves = AudioFile.LoadChannels(bytes).Waves, mean = AudioFile.Load(bytes, 8000);
        Sounds.SameBits(waves, AudioFile.LoadChannels(scratch["süß.txt"]).Waves);
        Sounds.SameBits(mean, AudioFile.Load(scratch["süß.txt"], 8000));

        using var offset = new MemoryStream([1, 2, 3, .. bytes]) { Position = 3 };
        Sounds.SameBits(mean, AudioFile.Load(offset, 8000));
        Assert.True(offset.CanRead);

        using var packed = new MemoryStream();
        using (var packer = new GZipStream(packed, CompressionLevel.Fastest, leaveOpen: true))
        {
            packer.Write(bytes);
        }

        packed.Position = 0;
        using var unseekable = new GZipStream(packed, CompressionMode.Decompress);
        Sounds.SameBits(waves, AudioFile.LoadChannels(unseekable).Waves);
    }

    [Fact]
    public void ALongFile_IsResampledAsAWhole()
    {
        byte[] file = Saved(Sounds.Make("noise", 2, 100_003), 44100);
        Sounds.SameBits(AudioFile.LoadChannels(file).Waves.Mean(0).Resample(44100, 16000), AudioFile.Load(file, 16000));
    }

    [Fact]
    public void AnAppendedMp3_IsNotDropped()
    {
        DenseTensor<float> first = AudioFile.Load(Bytes("ffmpeg.mp3"), 16000);
        DenseTensor<float> both = AudioFile.Load([.. Bytes("ffmpeg.mp3"), .. Bytes("piped.mp3")], 16000);
        Sounds.SameBits(first, both[..3000]);
        Assert.InRange(both.Length - AudioFile.Load(Bytes("piped.mp3"), 16000).Length, 3000, 3000 + 1152);
    }

    [Fact]
    public void Every16BitValue_SurvivesASaveAndALoad()
    {
        short[] all = [.. Enumerable.Range(short.MinValue, 1 << 16).Select(value => (short)value)];
        DenseTensor<float> wave = all.ToTensor().To<float>() / 32768;
        byte[] file = Saved(wave, 8000);
        Assert.Equal(all, Numbers(file));
        Sounds.SameBits(wave, AudioFile.Load(file, 8000));
    }

    [Fact]
    public void Save_RoundsToNearest_AndSaturates()
    {
        float[] samples = [1, 1.5f, float.PositiveInfinity, -1, -1e30f, 0.99999f, 0.4f / 32768, 0.6f / 32768, -0.6f / 32768, 2.5f / 32768];
        Assert.Equal([32767, 32767, 32767, -32768, -32768, 32767, 0, 1, -1, 2], Numbers(Saved(samples.ToTensor(), 1)));
    }

    [Theory]
    [InlineData("pcm_16.wav")]
    [InlineData("length-0.wav")]
    [InlineData("length-1.wav")]
    public void Save_WritesSoundfilesBytes_FromAnyLayout(string name)
    {
        using var scratch = new Scratch();
        (DenseTensor<float> waves, int rate) = AudioFile.LoadChannels(Sounds.PathOf(name));
        Assert.All(Sounds.OtherLayouts(waves).Append(waves), view =>
        {
            AudioFile.Save(scratch["saved.WAV"], view, rate);
            Assert.Equal(Bytes(name), File.ReadAllBytes(scratch["saved.WAV"]));
        });
    }

    [Fact]
    public void ARefusedSave_LeavesTheFile()
    {
        using var scratch = new Scratch();
        (string path, DenseTensor<float> wave) = (scratch["old.wav"], new(100));
        File.WriteAllText(path, "old");
        Refused<ArgumentException>("NaN", () => AudioFile.Save(path, new[] { 0, float.NaN, 1 }.ToTensor(), 8000));
        Refused<ArgumentException>("sampleRate is 0,", () => AudioFile.Save(path, wave, 0));
        Refused<ArgumentException>("Transpose", () => AudioFile.Save(path, new DenseTensor<float>([100, 2]), 8000));
        Refused<ArgumentException>("shape [1, 1, 100]", () => AudioFile.Save(path, wave.Reshape(1, 1, 100), 8000));
        Refused<ArgumentException>("0 channels", () => AudioFile.Save(path, new DenseTensor<float>([0, 100]), 8000));
        Refused<ArgumentException>("1025 channels", () => AudioFile.Save(path, new DenseTensor<float>([1025, 9]), 8000));
        Refused<ArgumentException>("4 GiB", () => AudioFile.Save(path, wave[..1].Expand(2, 1 << 30), 8000));
        Refused<ArgumentException>("use .wav", () => AudioFile.Save(scratch["new.mp3"], wave, 8000));
        Assert.Equal("old", File.ReadAllText(Assert.Single(Directory.GetFiles(scratch.Folder))));
    }

    [Fact]
    public void WhatIsNoSound_IsNamed()
    {
        using var scratch = new Scratch();
        File.WriteAllBytes(scratch["empty.wav"], []);
        File.WriteAllText(scratch["page.mp3"], "<html>Not found</html>\n");
        ImageFile.Save(scratch["picture.png"], new DenseTensor<byte>([9, 9]));
        Refused<InvalidDataException>("empty.wav: the file is no usable sound: it is empty", () => AudioFile.Load(scratch["empty.wav"], 16000));
        Refused<InvalidDataException>("it is text, which starts with \"<html>", () => AudioFile.Load(scratch["page.mp3"], 16000));
        Refused<InvalidDataException>("a picture (PNG), which ImageFile reads", () => AudioFile.LoadChannels(scratch["picture.png"]));
        Refused<InvalidDataException>("no WAV, FLAC", () => AudioFile.LoadChannels(new byte[100_000]));
        Refused<IOException>("folder", () => AudioFile.Load(scratch.Folder, 16000));
        Assert.Throws<FileNotFoundException>(() => AudioFile.Load(scratch["missing.wav"], 16000));
        Refused<ArgumentException>("sampleRate is -1,", () => AudioFile.Load(Bytes("pcm_16.wav"), -1));
    }

    [Fact]
    public void OtherEncodings_AreNamed()
    {
        Refused<NotSupportedException>("Opus", () => AudioFile.LoadChannels(Bytes("refused/opus.ogg")));
        Refused<NotSupportedException>("WebM", () => AudioFile.LoadChannels(Bytes("refused/opus.webm")));
        Refused<NotSupportedException>("GSM", () => AudioFile.LoadChannels(Bytes("refused/gsm.wav")));
        Refused<InvalidDataException>("over two channels", () => AudioFile.LoadChannels(Bytes("refused/surround.m4a")));
    }

    [Theory]
    [InlineData(13, 3, 0)]
    [InlineData(14, 40, 0)]
    [InlineData(13, 14, 300)]
    public void HeAac_IsRefused_ThoughItsHeaderSaysAacLc(int kind, int bytes, int padding)
    {
        byte[] With(int first) => Adts.WithFills(Bytes("adts.aac"), [(first, bytes), (0, padding / 2), (0, padding / 2)]);
        Refused<InvalidDataException>("is HE-AAC", () => AudioFile.Load(With(kind), 16000));
        Sounds.SameBits(AudioFile.LoadChannels(Bytes("adts.aac")).Waves, AudioFile.LoadChannels(With(1)).Waves);
    }

    [Theory]
    [InlineData("frames.flac", "no intact frame")]
    [InlineData("unknown-length.flac", "no intact frame")]
    [InlineData("pages.ogg", "is damaged")]
    public void AFailedChecksum_IsNeverSkipped(string name, string words)
    {
        byte[] bytes = Bytes(name);
        bytes[^400] ^= 1;
        Refused<InvalidDataException>(words, () => AudioFile.LoadChannels(bytes));
    }

    [Theory]
    [InlineData("frames.flac", 30)]
    [InlineData("length-3000.m4a", 30)]
    [InlineData("index-first.m4a", 30)]
    public void AFileThatShowsItIsCutShort_IsRefused(string name, int missing) =>
        Refused<InvalidDataException>("cut short", () => AudioFile.LoadChannels(Bytes(name).AsSpan(..^missing)));

    [Fact]
    public void AChangeOfRate_OrAFalseOne_IsRefused()
    {
        Refused<InvalidDataException>("change along the way", () => AudioFile.LoadChannels([.. Bytes("length-1000.ogg"), .. Bytes("chained.ogg")]));
        byte[] slow = Saved(new DenseTensor<float>(100), 62);
        Refused<InvalidDataException>("rate of 62 Hz", () => AudioFile.Load(slow, 16000));
        Assert.Equal(62, AudioFile.LoadChannels(slow).SampleRate);
    }

    private static byte[] Bytes(string name) => File.ReadAllBytes(Sounds.PathOf(name));

    private static short[] Numbers(byte[] file) => MemoryMarshal.Cast<byte, short>(file.AsSpan(44)).ToArray();

    private static byte[] Saved(Tensor<float> waves, int rate)
    {
        using var file = new MemoryStream();
        AudioFile.Save(file, waves, rate);
        return file.ToArray();
    }
}
