using Densor.Audio;

namespace Densor.Tests;

public sealed class StreamingTests
{
    [Theory]
    [InlineData(44100, 16000)]
    [InlineData(48000, 16000)]
    [InlineData(8000, 22050)]
    [InlineData(16000, 16000)]
    [InlineData(44101, 16000)]
    [InlineData(999999, 100000)]
    [InlineData(1, 9)]
    [InlineData(700, 3)]
    public void ThePieces_AreTheWholeSounds(int from, int to)
    {
        var (random, resampler) = (new Random(from), new StreamingResampler(from, to));
        foreach (int length in new[] { 0, 1, 2, 17, 40, 700, 5003 })
        {
            DenseTensor<float> sound = Sounds.Make("noise", length);
            DenseTensor<float> whole = sound.Resample(from, to);
            Sounds.SameBits(whole, Joined(resampler, sound, () => length));
            Sounds.SameBits(whole, Joined(resampler, sound, () => random.Next(900)));
            Sounds.SameBits(whole, Joined(resampler, sound, () => random.Next(length > 700 ? 60 : 2)));
        }
    }

    [Fact]
    public void Channels_StayApart_AndAPieceMayBeShort()
    {
        var (random, sound) = (new Random(1), Sounds.Make("noise", 2, 64, 90));
        var lengths = new Queue<int>([9, .. Enumerable.Range(0, 81).Select(_ => random.Next(9)), 90]);
        Sounds.SameBits(sound.Resample(3, 2), Joined(new(3, 2), sound.ToDenseTensor(reverseStride: true), lengths.Dequeue));
    }

    [Fact]
    public void NaN_SpoilsTheSameResults()
    {
        DenseTensor<float> sound = Sounds.Make("noise", 300);
        sound[150] = float.NaN;
        Assert.Equal(sound.Resample(44100, 16000).Select(float.IsNaN), Joined(new(44100, 16000), sound, () => 1).Select(float.IsNaN));
    }

    [Fact]
    public void AMicrophonesBuffer_MayBeReused_AndResultsLagUnderAMillisecond()
    {
        var (resampler, buffer, sound) = (new StreamingResampler(48000, 16000), new DenseTensor<float>(480), Sounds.Make("voice", 4800));
        List<Tensor<float>> results = [];
        foreach (Tensor<float> piece in sound.Split(480))
        {
            piece.CopyTo(buffer);
            results.Add(resampler.Push(buffer));
            Assert.InRange((160 * results.Count) - results.Sum(it => it.Length), 0, 15);
        }

        Sounds.SameBits(sound.Resample(48000, 16000), Tensor.Concat<float>([.. results, resampler.Finish()]));
    }

    [Fact]
    public void ARefusedPiece_IsNotTaken()
    {
        var (resampler, sound) = (new StreamingResampler(1, 3), Sounds.Make("noise", 2, 100));
        Holds(resampler.Finish(), [0]);
        DenseTensor<float> first = resampler.Push(sound[.., ..50]);
        Refused<ArgumentException>("shape [3, 5], but the earlier ones had the axes [2]", () => resampler.Push(new DenseTensor<float>([3, 5])));
        Refused<ArgumentException>("rank 0", () => resampler.Push(1f));
        Assert.Throws<ArgumentNullException>(() => resampler.Push(null!));
        Sounds.SameBits(sound.Resample(1, 3), Tensor.Concat<float>([first, resampler.Push(sound[.., 50..]), resampler.Finish()], axis: -1));
        Refused<ArgumentException>("fromRate is 0,", () => _ = new StreamingResampler(0, 1));
        Refused<ArgumentException>("toRate is 1000001,", () => _ = new StreamingResampler(1, 1_000_001));
    }

    private static DenseTensor<float> Joined(StreamingResampler resampler, Tensor<float> sound, Func<int> nextLength)
    {
        List<Tensor<float>> results = [];
        for (int start = 0, length = sound.Dimensions[^1]; start < length || results.Count == 0;)
        {
            int end = Math.Min(length, start + nextLength());
            results.Add(resampler.Push(sound[Ellipsis, start..end]));
            start = end;
        }

        return Tensor.Concat<float>([.. results, resampler.Finish()], axis: -1);
    }
}
