using Densor.Native;

namespace Densor.Audio;

/// <summary>The windows that <see cref="Waves.Stft(Tensor{float}, int, int, Tensor{float})"/> tapers its frames with. They are periodic, as PyTorch's are.</summary>
public static class AudioWindow
{
    /// <summary>What <c>torch.hann_window</c> gives: <c>0.5 - 0.5 cos(2 pi i / length)</c>, or 1 for a length of 1.</summary>
    /// <exception cref="ArgumentException"><paramref name="length"/> is negative.</exception>
    public static DenseTensor<float> Hann(int length) => Kernels.Window<float>(WindowCurve.Hann, length);

    /// <summary>Writes what <see cref="Hann(int)"/> gives to a destination of that shape.</summary>
    public static void Hann(int length, Tensor<float> destination) => Kernels.Window(WindowCurve.Hann, length, Tensor.Destination(destination));

    /// <summary>What <c>torch.hamming_window</c> gives: <c>0.54 - 0.46 cos(2 pi i / length)</c>, or 1 for a length of 1.</summary>
    /// <exception cref="ArgumentException"><paramref name="length"/> is negative.</exception>
    public static DenseTensor<float> Hamming(int length) => Kernels.Window<float>(WindowCurve.Hamming, length);

    /// <summary>Writes what <see cref="Hamming(int)"/> gives to a destination of that shape.</summary>
    public static void Hamming(int length, Tensor<float> destination) => Kernels.Window(WindowCurve.Hamming, length, Tensor.Destination(destination));
}
