using static System.Buffers.Binary.BinaryPrimitives;

namespace Densor.Tests.ImageFiles;

/// <summary>Rewrites the size in a file's header.</summary>
internal static class FalseSize
{
    /// <summary>A side keeps as many of its low bits as the format has.</summary>
    public static byte[] Of(byte[] file, int height, int width)
    {
        Span<byte> bytes = file;
        switch (file)
        {
            case [0xFF, ..]:
                int frame = Math.Max(bytes.IndexOf<byte>([0xFF, 0xC0, 0]), bytes.IndexOf<byte>([0xFF, 0xC2, 0]));
                WriteInt32BigEndian(bytes[(frame + 5)..], (height << 16) | (ushort)width);
                break;
            case [0x89, ..]:
                WriteInt64BigEndian(bytes[16..], ((long)width << 32) | (uint)height);
                Crc(bytes[12..29]).CopyTo(bytes[29..]);
                break;
            case [(byte)'G', ..]:
                WriteInt32LittleEndian(bytes[6..], (height << 16) | (ushort)width);
                break;
            case [(byte)'B', ..]:
                WriteInt64LittleEndian(bytes[18..], ((long)height << 32) | (uint)width);
                break;
            case [(byte)'R', ..]:
                InWebP(bytes, height - 1, width - 1);
                break;
            default:
                InTiff(bytes, height, width);
                break;
        }

        return file;
    }

    /// <summary>PNG's checksum, as it is stored. A gzip stream's trailer starts with the same one.</summary>
    public static byte[] Crc(ReadOnlySpan<byte> bytes)
    {
        using var packed = new MemoryStream();
        using (var gzip = new System.IO.Compression.GZipStream(packed, System.IO.Compression.CompressionLevel.NoCompression))
        {
            gzip.Write(bytes);
        }

        return [.. Enumerable.Reverse(packed.ToArray()[^8..^4])];
    }

    private static void InWebP(Span<byte> bytes, int lastRow, int lastColumn)
    {
        const int Side = (1 << 14) - 1;
        switch ((char)bytes[15])
        {
            case 'L':
                WriteInt32LittleEndian(bytes[21..], (ReadInt32LittleEndian(bytes[21..]) & (-1 << 28)) | ((lastRow & Side) << 14) | (lastColumn & Side));
                break;
            case 'X':
                BitConverter.GetBytes(lastColumn).AsSpan(..3).CopyTo(bytes[24..]);
                BitConverter.GetBytes(lastRow).AsSpan(..3).CopyTo(bytes[27..]);
                break;
            default:
                WriteInt32LittleEndian(bytes[26..], ((lastRow + 1) << 16) | (ushort)(lastColumn + 1));
                break;
        }
    }

    /// <summary>Each is an entry of one SHORT or LONG. The rows of a strip follow the height, or the strips would be too few.</summary>
    private static void InTiff(Span<byte> bytes, int height, int width)
    {
        foreach ((byte tag, int value) in new[] { ((byte)0, width), ((byte)1, height), ((byte)22, height) })
        {
            int entry = Math.Max(bytes.IndexOf<byte>([tag, 1, 3, 0, 1, 0, 0, 0]), bytes.IndexOf<byte>([tag, 1, 4, 0, 1, 0, 0, 0]));
            if (entry >= 0)
            {
                WriteInt32LittleEndian(bytes[(entry + 8)..], value);
            }
        }
    }
}
