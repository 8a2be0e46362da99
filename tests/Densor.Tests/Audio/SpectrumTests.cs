using Densor.Audio;

namespace Densor.Tests;

public sealed class SpectrumTests
{
    [Theory]
    [InlineData(400, 160, 400)]
    [InlineData(512, 128, 400)]
    [InlineData(101, 33, 101)]
    [InlineData(2, 1, 2)]
    [InlineData(3, 1, 3)]
    public void Istft_UndoesStft(int size, int hop, int windowLength)
    {
        DenseTensor<float> sound = Sounds.Make("noise", 2, 9001), window = AudioWindow.Hamming(windowLength);
        Sounds.Near(sound.ToArray(), sound.Stft(size, hop, window).Istft(size, hop, window, 9001), _ => 1e-5, size);
    }

    [Fact]
    public void Results_DependOnValuesAlone()
    {
        DenseTensor<float> window = AudioWindow.Hann(128);
        Sounds.DependsOnValuesAlone(Sounds.Make("noise", 2, 3, 5003), waves => waves.Stft(128, 60, window), (waves, into) => waves.Stft(128, 60, window, into));
        Sounds.DependsOnValuesAlone(Sounds.Make("noise", 2, 3, 65, 84, 2), it => it.Istft(128, 60, window, 5003), (it, into) => it.Istft(128, 60, window, 5003, into));
        Sounds.SameBits(window.Stft(128, 60, window), window.Stft(128, 60, Sounds.OtherLayouts(window).Last()));
    }

    [Fact]
    public void NaN_SpoilsOnlyWhatItsFramesCover()
    {
        DenseTensor<float> sound = Sounds.Make("noise", 1000), window = AudioWindow.Hann(64);
        sound[500] = float.NaN;
        DenseTensor<float> back = sound.Stft(64, 32, window).Istft(64, 32, window, 1000);
        Assert.Equal(Enumerable.Range(448, 96), back.Index().Where(it => float.IsNaN(it.Item)).Select(it => it.Index));
    }

    [Fact]
    public void EmptyAxes_Stay()
    {
        DenseTensor<float> window = AudioWindow.Hann(8);
        Holds(new DenseTensor<float>([0, 20]).Stft(8, 4, window), [0, 5, 6, 2]);
        Holds(new DenseTensor<float>([0, 5, 6, 2]).Istft(8, 4, window, 20), [0, 20]);
        Holds(new DenseTensor<float>([5, 6, 2]).Istft(8, 4, window, 0), [0]);
        Holds(AudioWindow.Hann(0), [0]);
    }

    [Fact]
    public void AWindow_FillsADestination()
    {
        var both = new DenseTensor<float>([4, 2]);
        AudioWindow.Hann(4, both[.., 0]);
        AudioWindow.Hamming(4, both[.., 1]);
        Sounds.Near([0, 0.08f, 0.5f, 0.54f, 1, 1, 0.5f, 0.54f], both, _ => 1e-7, "windows");
    }

    [Fact]
    public void BadInput_IsRefused_BeforeAnyWrite()
    {
        DenseTensor<float> sound = new(100), window = AudioWindow.Hann(8), spectrum = Sounds.Make("noise", 5, 13, 2);
        Refused<ArgumentException>("fftSize is 65537,", () => sound.Stft(65537, 4, window));
        Refused<ArgumentException>("hopLength is 0,", () => spectrum.Istft(8, 0, window, 100));
        Refused<ArgumentException>("the window has shape [8], but needs one axis of 1 to 4", () => sound.Stft(4, 2, window));
        Refused<ArgumentException>("the window has shape [1, 8]", () => sound.Stft(8, 2, window.Unsqueeze(0)));
        Refused<ArgumentException>("the window has shape [0]", () => spectrum.Istft(8, 2, window[..0], 100));
        Refused<ArgumentException>("it takes 5 to reflect", () => sound[..4].Stft(8, 2, window));
        Refused<ArgumentException>("rank 0", () => ((Tensor<float>)1f).Stft(8, 2, window));
        Refused<ArgumentException>("length is -1,", () => spectrum.Istft(8, 4, window, -1));
        Refused<ArgumentException>("length is -1,", () => AudioWindow.Hann(-1));
        Refused<ArgumentException>("needs [..., 9, frames, 2]", () => spectrum.Istft(16, 4, window, 100));
        Refused<ArgumentException>("shape [5, 0, 2]", () => spectrum[.., ..0].Istft(8, 4, window, 100));
        Refused<ArgumentException>("shape [5, 13]", () => spectrum[Ellipsis, 0].Istft(8, 4, window, 100));
        Refused<ArgumentException>("gives sample 4 a weight of about 0", () => spectrum.Istft(8, 8, window, 100, sound));
        Assert.All(sound, sample => Assert.Equal(0, sample));
        Assert.Throws<ArgumentNullException>(() => sound.Stft(8, 4, null!));
    }
}
