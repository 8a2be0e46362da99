namespace Densor.Tests;

/// <summary>Edits raw AAC, since no free encoder writes HE-AAC.</summary>
internal static class Adts
{
    private const int HeaderBits = 56;
    private static readonly Range FrameLength = 30..43;

    /// <summary>The file with fill elements before the end of its first packet. A body starts with its kind, and the rest is zeros.</summary>
    public static byte[] WithFills(byte[] file, (int Kind, int Bytes)[] fills)
    {
        string header = Bits(file[..(HeaderBits / 8)]);
        int length = Convert.ToInt32(header[FrameLength], 2);
        string elements = Bits(file[(HeaderBits / 8)..length]).TrimEnd('0')[..^3];
        string packet = $"{elements}{string.Concat(fills.Select(Fill))}111";
        int longer = (HeaderBits + packet.Length + 7) / 8;
        string frame = $"{header[..FrameLength.Start]}{longer:b13}{header[FrameLength.End..]}{packet}".PadRight(8 * longer, '0');
        return [.. frame.Chunk(8).Select(bits => Convert.ToByte(new string(bits), 2)), .. file[length..]];
    }

    private static string Fill((int Kind, int Bytes) fill) =>
        (fill.Bytes < 15 ? $"110{fill.Bytes:b4}" : $"1101111{fill.Bytes - 14:b8}") + $"{fill.Kind:b4}".PadRight(8 * fill.Bytes, '0')[..(8 * fill.Bytes)];

    private static string Bits(byte[] bytes) => string.Concat(bytes.Select(it => $"{it:b8}"));
}
