using System.Buffers.Binary;
using System.Runtime.InteropServices;
using Densor;

namespace Transcribe;

/// <summary>Reads WAV files of integer or floating-point samples.</summary>
public static class Wav
{
    private const int Integers = 1, Floats = 3, Extensible = 0xFFFE;
    private const int BlockBytes = 1 << 20;

    /// <summary>The mean of the file's channels, with full scale at 1, and their rate in Hz.</summary>
    /// <exception cref="InvalidDataException">The file is no usable WAV. The message says why.</exception>
    public static (DenseTensor<float> Samples, int Rate) Read(string path)
    {
        if (Directory.Exists(path))
        {
            throw new InvalidDataException($"{path} is a folder, not a WAV file");
        }

        using FileStream file = File.OpenRead(path);
        try
        {
            (Format format, long bytes) = FindSamples(file);
            return (ReadSamples(file, format, bytes / format.FrameBytes), format.Rate);
        }
        catch (Exception failure) when (failure is InvalidDataException or EndOfStreamException)
        {
            string why = failure is EndOfStreamException ? "it ends before its samples start" : failure.Message;
            throw new InvalidDataException($"{path} is no usable WAV file: {why}", failure);
        }
    }

    /// <summary>Goes through the chunks, and stops at the first sample.</summary>
    private static (Format Format, long Bytes) FindSamples(FileStream file)
    {
        Require(file.CanSeek, "it is a pipe; save it to a file first");
        Require(file.Length >= 12, $"it has only {file.Length} bytes");
        ReadOnlySpan<byte> header = Next(file, 12);
        Require(!header.StartsWith("RIFX"u8), "it is big-endian (RIFX); convert it to a plain WAV first");
        Require((header.StartsWith("RIFF"u8) || header.StartsWith("RF64"u8)) && header.EndsWith("WAVE"u8), "it does not start with RIFF and WAVE; convert it to WAV first");

        Format? format = null;
        long longSize = long.MaxValue;
        while (true)
        {
            ReadOnlySpan<byte> chunk = Next(file, 8);
            long size = BinaryPrimitives.ReadUInt32LittleEndian(chunk[4..]), start = file.Position;
            if (chunk.StartsWith("data"u8))
            {
                // A recorder that was cut off, or wrote to a pipe, leaves sizes that are zero or too large.
                bool finished = BinaryPrimitives.ReadUInt32LittleEndian(header[4..]) == file.Length - 8;
                size = size == uint.MaxValue ? longSize : size;
                size = size > 0 || (size == 0 && finished) ? Math.Min(size, file.Length - start) : file.Length - start;
                return (format ?? throw new InvalidDataException("no fmt chunk comes before its samples"), size);
            }

            if (chunk.StartsWith("fmt "u8))
            {
                format = ReadFormat(Next(file, (int)Math.Min(size, 26)));
            }
            else if (chunk.StartsWith("ds64"u8))
            {
                longSize = BinaryPrimitives.ReadInt64LittleEndian(Next(file, 16)[8..]);
            }

            file.Position = start + size + (size % 2);
        }
    }

    private static Format ReadFormat(ReadOnlySpan<byte> chunk)
    {
        Require(chunk.Length >= 16, $"its fmt chunk has {chunk.Length} bytes, not 16 or more");
        ReadOnlySpan<ushort> fields = MemoryMarshal.Cast<byte, ushort>(chunk);
        (int encoding, int channels, int frameBytes, int bits) = (fields is [Extensible, .., var inner] && fields.Length == 13 ? inner : fields[0], fields[1], fields[6], fields[7]);
        uint rate = BinaryPrimitives.ReadUInt32LittleEndian(chunk[4..]);

        string name = encoding switch { 2 or 0x11 => "ADPCM", 6 => "A-law", 7 => "mu-law", 0x31 => "GSM", 0x55 => "MP3", _ => $"format 0x{encoding:X}" };
        Require(encoding is Integers or Floats, $"its samples are compressed ({name}); convert it to PCM first");
        Require(channels > 0, "it has no channels");
        Require(rate is >= 1000 and <= 1_000_000, $"its rate is {rate} Hz, not from 1000 to 1000000");

        // Samples may be narrower than their bytes, and then fill the high bits.
        int width = frameBytes / channels;
        Require(frameBytes == width * channels && bits <= 8 * width, $"{channels} channels of {bits} bits do not make frames of {frameBytes} bytes");
        Require(encoding == Floats ? width is 4 or 8 : width is >= 1 and <= 4, $"it has {(encoding == Floats ? "floats" : "integers")} of {8 * width} bits");
        return new Format(encoding == Floats, channels, width, (int)rate);
    }

    private static DenseTensor<float> ReadSamples(FileStream file, Format format, long frames)
    {
        Require(frames > 0, "it has no samples");
        Require(frames <= Array.MaxLength, $"it has {frames} samples in a channel, more than {Array.MaxLength}");
        var mono = new DenseTensor<float>((int)frames);
        byte[] buffer = new byte[BlockBytes];
        foreach (Tensor<float> block in mono.Split(BlockBytes / format.FrameBytes))
        {
            Memory<byte> bytes = buffer.AsMemory(0, (int)block.Length * format.FrameBytes);
            file.ReadExactly(bytes.Span);
            Decode(new DenseTensor<byte>(bytes, [bytes.Length / format.Width, format.Width]), format.IsFloat).Reshape(-1, format.Channels).Mean(1, false, block);
            Require(float.IsFinite(block.Abs().Max(0).Item()), "some of its samples are NaN or infinite");
        }

        return mono;
    }

    /// <summary>A sample for each row of bytes.</summary>
    private static Tensor<float> Decode(DenseTensor<byte> rows, bool isFloat)
    {
        int width = rows.Dimensions[1];
        if (isFloat)
        {
            return width == 4 ? rows.Reinterpret<float>() : rows.Reinterpret<double>().To<float>();
        }

        if (width == 1)
        {
            return (rows.To<float>() - 128) / 128;
        }

        // As the high bytes of an int, samples of every width have their sign and one scale.
        return rows.Pad(axis: 1, before: 4 - width, after: 0).Reinterpret<int>().To<float>() / 2147483648.0;
    }

    private static ReadOnlySpan<byte> Next(FileStream file, int count)
    {
        byte[] bytes = new byte[count];
        file.ReadExactly(bytes);
        return bytes;
    }

    private static void Require(bool condition, string otherwise)
    {
        if (!condition)
        {
            throw new InvalidDataException(otherwise);
        }
    }

    /// <summary>How samples are stored. <c>Width</c> is the bytes of one, and a frame has one for each channel.</summary>
    private sealed record Format(bool IsFloat, int Channels, int Width, int Rate)
    {
        public int FrameBytes => Channels * Width;
    }
}
