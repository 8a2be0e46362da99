using System.Buffers.Binary;
using System.IO.Compression;
using Densor;
using static Densor.TensorIndex;

namespace Quickstart;

public static class Pictures
{
    /// <summary>A grey or colour image, with or without alpha, as [height, width, 3].</summary>
    public static Tensor<byte> AsRgb(Tensor<byte> image) => image.Dimensions switch
    {
        [> 0, > 0] => image[Ellipsis, None][Ellipsis, [0, 0, 0]],
        [> 0, > 0, 1 or 2] => image[Ellipsis, [0, 0, 0]],
        [> 0, > 0, 3 or 4] => image[Ellipsis, ..3],
        _ => throw new InvalidDataException(
            $"shape [{string.Join(", ", image.Dimensions.ToArray())}] is not [height, width] or [height, width, 1 to 4 channels]"),
    };

    public static void SavePng(string path, Tensor<byte> rgb)
    {
        // PNG starts each row with a filter byte, here 0.
        (int height, int width) = (rgb.Dimensions[0], rgb.Dimensions[1]);
        var rows = new DenseTensor<byte>([height, 1 + (3 * width)]);
        rows[.., 1..] = rgb.Reshape(height, -1);
        using var packed = new MemoryStream();
        using (var zlib = new ZLibStream(packed, CompressionLevel.Fastest))
        {
            zlib.Write(rows.Buffer.Span);
        }

        File.WriteAllBytes(path, (byte[])[
            0x89, .. "PNG\r\n\u001a\n"u8,
            .. Chunk([.. "IHDR"u8, .. BigEndian((uint)width), .. BigEndian((uint)height), 8, 2, 0, 0, 0]),
            .. Chunk([.. "IDAT"u8, .. packed.ToArray()]),
            .. Chunk([.. "IEND"u8]),
        ]);
    }

    private static byte[] Chunk(byte[] nameAndData)
    {
        uint crc = uint.MaxValue;
        foreach (byte next in nameAndData)
        {
            crc ^= next;
            for (int bit = 0; bit < 8; bit++)
            {
                crc = (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320);
            }
        }

        return [.. BigEndian((uint)nameAndData.Length - 4), .. nameAndData, .. BigEndian(~crc)];
    }

    private static byte[] BigEndian(uint value)
    {
        byte[] bytes = new byte[4];
        BinaryPrimitives.WriteUInt32BigEndian(bytes, value);
        return bytes;
    }
}
