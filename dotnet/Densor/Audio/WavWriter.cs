using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor.Audio;

/// <summary>Writes one 16-bit WAV file, a part at a time. It refuses the waves before writing anything.</summary>
internal sealed class WavWriter
{
    private const int PartSamples = 1 << 14;

    private readonly byte[] _header = new byte[Constants.WavHeaderBytes];

    /// <summary><c>[samples, channels]</c>, which is the file's order.</summary>
    private readonly Tensor<float> _frames;

    public unsafe WavWriter(Tensor<float> waves, int sampleRate)
    {
        ArgumentNullException.ThrowIfNull(waves);
        fixed (byte* header = _header)
        {
            Kernels.WavHeader(waves.Borrow(), sampleRate, header);
        }

        if (waves.Length > 0 && float.IsNaN(waves.MaxAll()))
        {
            throw Errors.Argument($"some of the samples are NaN, which 16 bits cannot hold", nameof(waves));
        }

        _frames = waves.Rank == 1 ? waves.Unsqueeze(1) : waves.Transpose(0, 1);
    }

    public void Write(Stream stream)
    {
        stream.Write(_header);
        int channels = _frames.Dimensions[1];
        float[] samples = new float[Math.Min(PartSamples, _frames.Length)];
        short[] numbers = new short[samples.Length];
        foreach (Tensor<float> part in _frames.Split(PartSamples / channels))
        {
            int count = (int)part.Length;
            part.CopyTo(new DenseTensor<float>(samples.AsMemory(0, count), part.Dimensions));
            for (int i = 0; i < count; i++)
            {
                numbers[i] = short.CreateSaturating(MathF.Round(samples[i] * 32768));
            }

            stream.Write(MemoryMarshal.AsBytes(numbers.AsSpan(0, count)));
        }
    }
}
