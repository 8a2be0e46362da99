using Densor.Audio;

namespace Densor.Tests;

public sealed class PauseTests
{
    [Theory]
    [InlineData(1000, 30)]
    [InlineData(16000, 800)]
    [InlineData(480000, 1600)]
    public void EachCut_FallsInAPause(int most, int pause)
    {
        var (random, sound) = (new Random(most), Sounds.Make("noise", 3 * most));
        List<int> starts = [];
        for (int start = most / 5; start + pause < sound.Length; start += random.Next(most / 5, most * 2 / 5))
        {
            starts.Add(start);
            (sound[start..(start + pause)] * 0.01f).CopyTo(sound[start..(start + pause)]);
        }

        int[] cuts = Cuts(sound, most);
        Assert.InRange(cuts.Length, 3, 5);
        Assert.All(cuts, cut => Assert.Contains(starts, start => start <= cut && cut <= start + pause));
    }

    [Fact]
    public void ThePieces_AreViewsThatCoverTheSound()
    {
        foreach ((int length, int most) in from length in new[] { 1, 2, 3, 9, 130, 1001 } from most in new[] { 1, 2, 3, 8, 129, 1000, int.MaxValue } select (length, most))
        {
            DenseTensor<float> sound = Sounds.Make("noise", length);
            Tensor<float>[] pieces = sound.SplitAtPauses(most);
            Assert.All(pieces[..^1], piece => Assert.InRange(piece.Length, (most / 2) + 1, most));
            Assert.InRange(pieces[^1].Length, 1, most);
            sound[length - 1] = 7;
            Sounds.SameBits(sound, Tensor.Concat<float>(pieces));
        }

        Holds(Assert.Single(new DenseTensor<float>(0).SplitAtPauses(5)), [0]);
    }

    [Fact]
    public void SilenceAndNaN_AreCutAsLateAsCanBe()
    {
        var silence = new DenseTensor<float>(2500);
        Assert.Equal([1000, 2000], Cuts(silence, 1000));
        Assert.Equal([1000, 2000], Cuts(silence + float.NaN, 1000));
    }

    [Fact]
    public void Cuts_DependOnValuesAlone()
    {
        DenseTensor<float> sound = Sounds.Make("voice", 30000);
        Assert.All(Sounds.OtherLayouts(sound), view => Assert.Equal(Cuts(sound, 7000), Cuts(view, 7000)));
    }

    [Fact]
    public void BadInput_IsRefused()
    {
        Refused<ArgumentException>("maxSamples is 0,", () => new DenseTensor<float>(9).SplitAtPauses(0));
        Refused<ArgumentException>("shape [2, 9], but needs one axis", () => new DenseTensor<float>([2, 9]).SplitAtPauses(4));
    }

    private static int[] Cuts(Tensor<float> sound, int most)
    {
        int end = 0;
        return [.. sound.SplitAtPauses(most)[..^1].Select(piece => end += piece.Dimensions[0])];
    }
}
