using Densor.Native;

namespace Densor.Audio;

/// <summary>Turns sounds into the mel features that speech models take. It is immutable, and any number of threads may share one.</summary>
/// <remarks>The last bits of a result may differ between CPUs, but not between layouts or thread counts.</remarks>
public sealed class AudioFeatures
{
    private readonly FeatureSettings _settings;

    private unsafe AudioFeatures(FeatureSettings settings)
    {
        Kernels.PrepareFeatures(&settings);
        _settings = settings;
    }

    /// <summary>What <c>WhisperFeatureExtractor</c> gives for samples at 16 kHz: <c>[mels, 3000]</c>.</summary>
    /// <remarks>A sound under 30 s is padded with silence. One over 30 s is refused: cut it up with <see cref="Waves.SplitAtPauses"/>.</remarks>
    /// <param name="mels">From 1 to 4,096. Whisper takes 80, or 128 from large-v3 on.</param>
    /// <exception cref="ArgumentException"><paramref name="mels"/> is outside its limits.</exception>
    public static AudioFeatures Whisper(int mels = 80) => new(new FeatureSettings { FeatureKind = FeatureKind.Whisper, Mels = mels });

    /// <summary>What <c>torchaudio.compliance.kaldi.fbank</c> gives by default: <c>[frames, mels]</c>, for whole frames of 25 ms that are 10 ms apart.</summary>
    /// <remarks>As in torchaudio, the samples' scale is the model's: Kaldi, WeNet and FunASR multiply them by 32,768 first.</remarks>
    /// <param name="mels">From 4 to 4,096.</param>
    /// <param name="sampleRate">In Hz, from 100 to 1,000,000.</param>
    /// <param name="window">FunASR's models take <see cref="KaldiWindow.Hamming"/>.</param>
    /// <exception cref="ArgumentException">An argument is outside its limits.</exception>
    public static AudioFeatures KaldiFbank(int mels = 80, int sampleRate = 16000, KaldiWindow window = KaldiWindow.Povey) =>
        new(new FeatureSettings { FeatureKind = FeatureKind.Kaldi, Mels = mels, SampleRate = sampleRate, KaldiWindow = window });

    /// <summary>What <c>torchaudio.transforms.MelSpectrogram</c> gives: <c>[mels, frames]</c> of power, with no logarithm.</summary>
    /// <remarks>Frames are centred, have a Hann window, and see the sound reflected at its ends.</remarks>
    /// <param name="sampleRate">In Hz, from 2 to 1,000,000.</param>
    /// <param name="fftSize">The samples in a frame, from 2 to 65,536.</param>
    /// <param name="hopLength">The samples from one frame to the next, at least 1.</param>
    /// <param name="mels">From 1 to 4,096.</param>
    /// <param name="scale">How the filters are spaced and scaled.</param>
    /// <exception cref="ArgumentException">An argument is outside its limits.</exception>
    public static AudioFeatures MelSpectrogram(int sampleRate, int fftSize, int hopLength, int mels, MelScale scale = MelScale.Htk) =>
        new(new FeatureSettings { FeatureKind = FeatureKind.MelSpectrogram, SampleRate = sampleRate, FftSize = fftSize, HopLength = hopLength, Mels = mels, MelScale = scale });

    /// <summary>The features of each sound, as a new tensor.</summary>
    /// <param name="waves">Samples on the last axis. The axes before it are a batch, and stay.</param>
    /// <exception cref="ArgumentException">The rank is 0, the channels look interleaved, the sounds are too short for a frame or too long for Whisper, or an array cannot hold the result.</exception>
    public unsafe DenseTensor<float> Run(Tensor<float> waves)
    {
        ArgumentNullException.ThrowIfNull(waves);
        FeatureSettings settings = _settings;
        return Kernels.Features<float>(&settings, waves.Borrow());
    }

    /// <summary>Writes what <see cref="Run(Tensor{float})"/> gives to a destination.</summary>
    /// <remarks>The destination has the result's shape, and any layout. It may overlap the waves.</remarks>
    public unsafe void Run(Tensor<float> waves, Tensor<float> destination)
    {
        ArgumentNullException.ThrowIfNull(waves);
        FeatureSettings settings = _settings;
        Kernels.Features(&settings, waves.Borrow(), Tensor.Destination(destination));
    }
}
