using Densor.Native;

namespace Densor.Audio;

/// <summary>Operations on sounds, whose samples lie along the last axis.</summary>
/// <remarks>A last axis of at most 8 after one of 64 or more looks like interleaved channels, and is refused. <c>Transpose(-1, -2)</c> mends it, and <c>Unsqueeze(-2)</c> insists.</remarks>
public static class Waves
{
    /// <summary>The same sounds at another rate, as <c>torchaudio.functional.resample</c> gives them by default.</summary>
    /// <param name="waves">Samples on the last axis. The axes before it are a batch.</param>
    /// <param name="fromRate">Their rate in Hz, from 1 to 1,000,000.</param>
    /// <param name="toRate">The result's rate, within the same limits. Equal rates give a copy.</param>
    /// <returns>A new tensor, whose last axis is longer by the ratio of the rates, rounded up.</returns>
    /// <exception cref="ArgumentException">A rate is outside its limits, the rank is 0, the channels look interleaved, or an array cannot hold the result.</exception>
    public static DenseTensor<float> Resample(this Tensor<float> waves, int fromRate, int toRate)
    {
        ArgumentNullException.ThrowIfNull(waves);
        return Kernels.Resample<float>(waves.Borrow(), fromRate, toRate);
    }

    /// <summary>Writes what <see cref="Resample(Tensor{float}, int, int)"/> gives to a destination.</summary>
    /// <remarks>The destination has the result's shape, and any layout. It may overlap the waves.</remarks>
    public static void Resample(this Tensor<float> waves, int fromRate, int toRate, Tensor<float> destination)
    {
        ArgumentNullException.ThrowIfNull(waves);
        Kernels.Resample(waves.Borrow(), fromRate, toRate, Tensor.Destination(destination));
    }

    /// <summary>The spectra of each sound's frames, as <c>torch.view_as_real(torch.stft(...))</c> gives them: frames are centred, and see the sound reflected at its ends.</summary>
    /// <param name="waves">Samples on the last axis, more than <c>fftSize / 2</c>. The axes before it are a batch.</param>
    /// <param name="fftSize">The samples in a frame, from 2 to 65,536.</param>
    /// <param name="hopLength">The samples from one frame to the next, at least 1.</param>
    /// <param name="window">Up to <paramref name="fftSize"/> weights, as from <see cref="AudioWindow"/>. Fewer lie in the frame's middle, as with <c>win_length</c>.</param>
    /// <returns>A new tensor, <c>[..., fftSize / 2 + 1, frames, 2]</c>. The last axis has the real and the imaginary part.</returns>
    /// <exception cref="ArgumentException">An argument is outside its limits, the rank is 0, the channels look interleaved, or an array cannot hold the result.</exception>
    public static DenseTensor<float> Stft(this Tensor<float> waves, int fftSize, int hopLength, Tensor<float> window)
    {
        ArgumentNullException.ThrowIfNull(waves);
        ArgumentNullException.ThrowIfNull(window);
        return Kernels.Stft<float>(waves.Borrow(), fftSize, hopLength, window.Borrow());
    }

    /// <summary>Writes what <see cref="Stft(Tensor{float}, int, int, Tensor{float})"/> gives to a destination.</summary>
    /// <remarks>The destination has the result's shape, and any layout. It may overlap the inputs.</remarks>
    public static void Stft(this Tensor<float> waves, int fftSize, int hopLength, Tensor<float> window, Tensor<float> destination)
    {
        ArgumentNullException.ThrowIfNull(waves);
        ArgumentNullException.ThrowIfNull(window);
        Kernels.Stft(waves.Borrow(), fftSize, hopLength, window.Borrow(), Tensor.Destination(destination));
    }

    /// <summary>The way back from <see cref="Stft(Tensor{float}, int, int, Tensor{float})"/>, as <c>torch.istft</c> takes it.</summary>
    /// <param name="spectrum"><c>[..., fftSize / 2 + 1, frames, 2]</c>.</param>
    /// <param name="fftSize">The samples in a frame, from 2 to 65,536.</param>
    /// <param name="hopLength">The samples from one frame to the next, at least 1.</param>
    /// <param name="window">The window that made the spectrum.</param>
    /// <param name="length">The samples in each result. Past the last frame they are 0.</param>
    /// <returns>A new tensor, <c>[..., length]</c>.</returns>
    /// <exception cref="ArgumentException">An argument is outside its limits, the spectrum has another shape, or the windows overlap too little to restore every sample.</exception>
    public static DenseTensor<float> Istft(this Tensor<float> spectrum, int fftSize, int hopLength, Tensor<float> window, int length)
    {
        ArgumentNullException.ThrowIfNull(spectrum);
        ArgumentNullException.ThrowIfNull(window);
        return Kernels.Istft<float>(spectrum.Borrow(), fftSize, hopLength, window.Borrow(), length);
    }

    /// <summary>Writes what <see cref="Istft(Tensor{float}, int, int, Tensor{float}, int)"/> gives to a destination.</summary>
    /// <remarks>The destination has the result's shape, and any layout. It may overlap the inputs.</remarks>
    public static void Istft(this Tensor<float> spectrum, int fftSize, int hopLength, Tensor<float> window, int length, Tensor<float> destination)
    {
        ArgumentNullException.ThrowIfNull(spectrum);
        ArgumentNullException.ThrowIfNull(window);
        Kernels.Istft(spectrum.Borrow(), fftSize, hopLength, window.Borrow(), length, Tensor.Destination(destination));
    }

    /// <summary>Views that cover a sound. Each but the last ends at the quietest moment in the second half of its <paramref name="maxSamples"/>.</summary>
    /// <remarks>Of equally quiet moments the latest wins. A sound that fits, an empty one too, is one piece.</remarks>
    /// <param name="wave">One axis of samples.</param>
    /// <param name="maxSamples">The most samples in a piece, at least 1. Whisper takes 480,000.</param>
    /// <exception cref="ArgumentException">The rank is not 1, or <paramref name="maxSamples"/> is under 1.</exception>
    public static Tensor<float>[] SplitAtPauses(this Tensor<float> wave, int maxSamples)
    {
        ArgumentNullException.ThrowIfNull(wave);
        int[] ends = Kernels.Pauses<int>(wave.Borrow(), maxSamples).ToArray();
        return [.. ends.Prepend(0).Zip(ends, (start, end) => wave[start..end])];
    }
}
