using Densor.Native;

namespace Densor.Audio;

/// <summary>Reads WAV, FLAC, AIFF, MP3, Ogg Vorbis and M4A files with soundfile's samples, and writes WAV.</summary>
/// <remarks>The format is told by the contents. A stream need not seek. The file runs from its position to its end, and it stays open.</remarks>
public static unsafe class AudioFile
{
    /// <summary>The mean of a file's channels, resampled as by <see cref="Waves.Resample(Tensor{float}, int, int)"/>: <c>[samples]</c>, with full scale at 1.</summary>
    /// <remarks>Both are done as it is decoded, so the file's own samples are never all in memory.</remarks>
    /// <param name="path">The file.</param>
    /// <param name="sampleRate">The result's rate in Hz, from 1 to 1,000,000, and at most 256 times the file's.</param>
    /// <exception cref="InvalidDataException">The file is no sound, or is damaged.</exception>
    /// <exception cref="NotSupportedException">It is a sound in another format, such as Opus.</exception>
    /// <exception cref="IOException">It cannot be read.</exception>
    /// <exception cref="ArgumentException"><paramref name="sampleRate"/> is outside its limits, or an array cannot hold the result.</exception>
    public static DenseTensor<float> Load(string path, int sampleRate) => LentFiles.Lend([LentFile.Reading(path)], Mean(sampleRate));

    /// <inheritdoc cref="Load(string, int)"/>
    public static DenseTensor<float> Load(Stream stream, int sampleRate) => LentFiles.Lend([LentFile.Reading(stream)], Mean(sampleRate));

    /// <inheritdoc cref="Load(string, int)"/>
    public static DenseTensor<float> Load(ReadOnlySpan<byte> bytes, int sampleRate) => SpanStream.Read(bytes, stream => Load(stream, sampleRate));

    /// <summary>A file's sound as it is stored: <c>[channels, samples]</c>, with full scale at 1, and its rate in Hz.</summary>
    /// <exception cref="InvalidDataException">The file is no sound, or is damaged.</exception>
    /// <exception cref="NotSupportedException">It is a sound in another format, such as Opus.</exception>
    /// <exception cref="IOException">It cannot be read.</exception>
    /// <exception cref="ArgumentException">An array cannot hold the result.</exception>
    public static (DenseTensor<float> Waves, int SampleRate) LoadChannels(string path) => LentFiles.Lend([LentFile.Reading(path)], Channels);

    /// <inheritdoc cref="LoadChannels(string)"/>
    public static (DenseTensor<float> Waves, int SampleRate) LoadChannels(Stream stream) => LentFiles.Lend([LentFile.Reading(stream)], Channels);

    /// <inheritdoc cref="LoadChannels(string)"/>
    public static (DenseTensor<float> Waves, int SampleRate) LoadChannels(ReadOnlySpan<byte> bytes) => SpanStream.Read(bytes, LoadChannels);

    /// <summary>Writes a 16-bit WAV file. If that fails, a regular file that was there stays as it was.</summary>
    /// <remarks>A sample is multiplied by 32,768, rounded to the nearest, and held within -32,768 to 32,767. So a 16-bit file survives a load and a save.</remarks>
    /// <param name="path">The file. An extension that names another sound format is refused.</param>
    /// <param name="waves"><c>[samples]</c> or <c>[channels, samples]</c>, in any layout, with up to 1,024 channels.</param>
    /// <param name="sampleRate">In Hz, from 1 to 1,000,000.</param>
    /// <exception cref="ArgumentException">An argument is outside its limits, the channels look interleaved, a sample is NaN, or the file would pass 4 GiB.</exception>
    /// <exception cref="UnauthorizedAccessException">The file may not be written.</exception>
    public static void Save(string path, Tensor<float> waves, int sampleRate)
    {
        ArgumentNullException.ThrowIfNull(path);
        if (Path.GetExtension(path).ToUpperInvariant() is ".FLAC" or ".AIF" or ".AIFF" or ".MP3" or ".OGG" or ".OPUS" or ".M4A" or ".MP4" or ".AAC" or ".WEBM" or ".WMA")
        {
            throw Errors.Argument($"the extension of '{path}' names a format that cannot be saved; use .wav", nameof(path));
        }

        SafeFile.Write(path, new WavWriter(waves, sampleRate).Write);
    }

    /// <inheritdoc cref="Save(string, Tensor{float}, int)"/>
    public static void Save(Stream stream, Tensor<float> waves, int sampleRate)
    {
        ArgumentNullException.ThrowIfNull(stream);
        new WavWriter(waves, sampleRate).Write(stream);
    }

    private static LentFiles.NativeCall<DenseTensor<float>> Mean(int sampleRate) => (file, _) => Kernels.SoundLoad<float>(file, sampleRate);

    private static (DenseTensor<float> Waves, int SampleRate) Channels(FileList* file, nuint* _)
    {
        int sampleRate;
        DenseTensor<float> waves = Kernels.SoundLoadChannels<float>(file, &sampleRate);
        return (waves, sampleRate);
    }
}
