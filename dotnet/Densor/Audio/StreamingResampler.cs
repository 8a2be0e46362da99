using Densor.Native;

namespace Densor.Audio;

/// <summary>Resamples a sound that arrives in pieces. The results, joined, have the bits of <see cref="Waves.Resample(Tensor{float}, int, int)"/> of the whole sound.</summary>
/// <remarks>It belongs to one sound at a time, so threads must take turns at it.</remarks>
public sealed class StreamingResampler
{
    private readonly int _fromRate;
    private readonly int _toRate;
    private ResampleProgress _progress;

    /// <summary>From <see cref="_start"/> to <see cref="_end"/> of its last axis, the samples that later results read. Null before the first piece.</summary>
    private DenseTensor<float>? _buffer;
    private int _start;
    private int _end;

    /// <summary>Starts a sound.</summary>
    /// <param name="fromRate">The pieces' rate in Hz, from 1 to 1,000,000.</param>
    /// <param name="toRate">The results' rate, within the same limits.</param>
    /// <exception cref="ArgumentException">A rate is outside its limits.</exception>
    public StreamingResampler(int fromRate, int toRate)
    {
        Kernels.CheckRates(fromRate, toRate);
        _fromRate = fromRate;
        _toRate = toRate;
    }

    /// <summary>Takes the next samples, and gives the results that no later sample can change. There may be none.</summary>
    /// <param name="piece">Any number of samples on the last axis. The axes before it are those of the first piece. It is copied, so its memory may be reused.</param>
    /// <exception cref="ArgumentException">
    /// The rank is 0, the axes before the last have changed, or a sound's first piece looks interleaved: a last axis of at most 8 follows one of
    /// 64 or more. The piece is then not taken.
    /// </exception>
    public DenseTensor<float> Push(Tensor<float> piece)
    {
        ArgumentNullException.ThrowIfNull(piece);
        if (piece.Rank == 0)
        {
            throw Errors.Argument($"the piece has rank 0, but needs a last axis of samples", nameof(piece));
        }

        ReadOnlySpan<int> batch = piece.Dimensions[..^1];
        if (_buffer is null)
        {
            Kernels.CheckChannelsFirst(piece.Borrow());
        }
        else if (!batch.SequenceEqual(_buffer.Dimensions[..^1]))
        {
            string shape = Errors.List(piece.Dimensions), earlier = Errors.List(_buffer.Dimensions[..^1]);
            throw Errors.Argument($"the piece has shape {shape}, but the earlier ones had the axes {earlier} before their samples", nameof(piece));
        }

        int samples = piece.Dimensions[^1];
        DenseTensor<float> buffer = MakeRoom(batch, samples);
        piece.CopyTo(Part(buffer, _end, _end + samples));
        DenseTensor<float> results = Advance(Part(buffer, _start, _end + samples), isLast: false);
        _buffer = buffer;
        _end += samples;
        return results;
    }

    /// <summary>Ends the sound with silence, and gives its last results. The next piece starts a new sound.</summary>
    public DenseTensor<float> Finish()
    {
        DenseTensor<float> results = _buffer is null ? new(0) : Advance(Part(_buffer, _start, _end), isLast: true);
        _buffer = null;
        _start = _end = 0;
        _progress = default;
        return results;
    }

    private static Tensor<float> Part(Tensor<float> buffer, int start, int end) => buffer[TensorIndex.Ellipsis, start..end];

    /// <summary>A buffer with room for more samples. There is then as much to spare as was moved, so moving costs no more than appending.</summary>
    private DenseTensor<float> MakeRoom(ReadOnlySpan<int> batch, int samples)
    {
        if (_buffer is null)
        {
            return new DenseTensor<float>([.. batch, samples]);
        }

        int capacity = _buffer.Dimensions[^1], kept = _end - _start;
        if (samples <= capacity - _end)
        {
            return _buffer;
        }

        long wanted = (2L * kept) + samples;
        DenseTensor<float> buffer = wanted <= capacity ? _buffer : new([.. batch, int.CreateSaturating(wanted)]);
        Part(_buffer, _start, _end).CopyTo(Part(buffer, 0, kept));
        _start = 0;
        _end = kept;
        return _buffer = buffer;
    }

    private unsafe DenseTensor<float> Advance(Tensor<float> kept, bool isLast)
    {
        ResampleProgress progress = _progress;
        DenseTensor<float> results = Kernels.ResamplePiece<float>(kept.Borrow(), _fromRate, _toRate, &progress, isLast ? (byte)1 : (byte)0);
        _start += (int)(progress.Dropped - _progress.Dropped);
        _progress = progress;
        return results;
    }
}
