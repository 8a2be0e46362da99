using Densor.Native;

namespace Densor.Audio;

/// <summary>Operations on sounds, whose samples lie along the last axis.</summary>
public static class Waves
{
    /// <summary>The same sounds at another rate, as <c>torchaudio.functional.resample</c> gives them by default.</summary>
    /// <param name="waves">Samples on the last axis. The axes before it are a batch.</param>
    /// <param name="fromRate">Their rate in Hz, from 1 to 1,000,000.</param>
    /// <param name="toRate">The result's rate, within the same limits. Equal rates give a copy.</param>
    /// <returns>A new tensor, whose last axis is longer by the ratio of the rates, rounded up.</returns>
    /// <exception cref="ArgumentException">A rate is outside its limits, the rank is 0, or an array cannot hold the result.</exception>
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
        ArgumentNullException.ThrowIfNull(destination);
        Kernels.Resample(waves.Borrow(), fromRate, toRate, destination.Borrow());
    }
}
