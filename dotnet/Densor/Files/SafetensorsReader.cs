using System.Buffers.Binary;
using Densor.Native;
using static Densor.SafetensorsHeader;

namespace Densor;

/// <summary>Reads a <c>.safetensors</c> file from its start to its end, passing over what is not wanted.</summary>
internal static class SafetensorsReader
{
    public static LoadedTensors Read(Stream stream, IEnumerable<string>? names)
    {
        ArgumentNullException.ThrowIfNull(stream);
        (OrderedDictionary<string, SafetensorsEntry> entries, long dataBytes) = Parse(ReadHeader(stream));
        if (stream.CanSeek)
        {
            CheckLength(dataBytes, found: stream.Length - stream.Position);
        }

        SafetensorsEntry[] wanted = [.. TensorNames.Choose(entries, names).Select(entry => entry.Value)];
        Dictionary<string, Tensor> read = ReadData(stream, wanted, dataBytes);
        var tensors = new LoadedTensors();
        foreach (SafetensorsEntry entry in wanted)
        {
            if (read.TryGetValue(entry.Name, out Tensor? tensor))
            {
                tensors.Add(entry.Name, tensor);
            }
            else
            {
                string type = TensorNames.Quote(entry.TypeName);
                tensors.AddRefused(entry.Name, $"The tensor {TensorNames.Quote(entry.Name)} holds {type}; only bools, integers and floats of 16 to 64 bits are read.");
            }
        }

        return tensors;
    }

    private static Memory<byte> ReadHeader(Stream stream)
    {
        Span<byte> start = stackalloc byte[sizeof(ulong)];
        int found = stream.ReadAtLeast(start, start.Length, throwOnEndOfStream: false);
        if (found < start.Length)
        {
            throw Invalid($"it is truncated: it ends after {found} bytes, before its header");
        }

        ulong length = BinaryPrimitives.ReadUInt64LittleEndian(start);
        if (length > MaxBytes)
        {
            throw Invalid($"{OtherFormat(start) ?? $"its first eight bytes claim a header of {length} bytes; the limit is {MaxBytes}"}");
        }

        var text = new ElementReader(stream, _ => Invalid($"it is truncated: it ends inside its header of {length} bytes"));
        return ((DenseTensor<byte>)text.Read(DType.U8, [(long)length])).Buffer;
    }

    private static string? OtherFormat(ReadOnlySpan<byte> start) => start switch
    {
        [(byte)'P', (byte)'K', 3, 4, ..] => "it is a zip archive: an .npz, which Npz.Load reads, or a pickle of torch.save",
        [0x93, (byte)'N', (byte)'U', (byte)'M', ..] => "it is an .npy file; read it with Npy.Load",
        _ when start.SequenceEqual("version "u8) => "it is a Git LFS pointer; fetch the file itself with 'git lfs pull'",
        _ => null,
    };

    private static Dictionary<string, Tensor> ReadData(Stream stream, SafetensorsEntry[] wanted, long dataBytes)
    {
        long position = 0;
        void SkipTo(long offset)
        {
            position += Skip(stream, offset - position);
            if (position < offset)
            {
                CheckLength(dataBytes, found: position);
            }
        }

        Dictionary<string, Tensor> tensors = [];
        foreach (SafetensorsEntry entry in InDataOrder(wanted))
        {
            if (TryGetType(entry.TypeName, out DType dtype))
            {
                SkipTo(entry.Begin);
                var elements = new ElementReader(stream, cause => Invalid($"the tensor {TensorNames.Quote(entry.Name)}: {cause}"));
                tensors.Add(entry.Name, elements.Read(dtype, entry.Shape));
                position = entry.End;
            }
        }

        SkipTo(dataBytes);
        CheckLength(dataBytes, found: stream.ReadByte() < 0 ? dataBytes : dataBytes + 1);
        return tensors;
    }

    /// <summary>Gives the bytes passed over, which are fewer if the stream ends.</summary>
    private static long Skip(Stream stream, long count)
    {
        if (stream.CanSeek)
        {
            stream.Position += count;
            return count;
        }

        byte[] part = new byte[Math.Min(count, 1 << 16)];
        long left = count;
        while (left > 0 && stream.Read(part, 0, (int)Math.Min(left, part.Length)) is > 0 and int found)
        {
            left -= found;
        }

        return count - left;
    }

    private static void CheckLength(long dataBytes, long found)
    {
        if (found < dataBytes)
        {
            throw Invalid($"it is truncated: its offsets claim {dataBytes} bytes of data, but {found} follow");
        }

        if (found > dataBytes)
        {
            throw Invalid($"its offsets cover {dataBytes} bytes of data, but more follow");
        }
    }
}
