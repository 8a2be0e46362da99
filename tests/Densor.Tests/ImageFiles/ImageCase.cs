using System.IO.Compression;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text.Json;

namespace Densor.Tests.ImageFiles;

/// <summary>A file that tests/reference/image_files.py made, and the shape and digest of Pillow's pixels in each mode.</summary>
internal sealed record ImageCase(string Name, byte[] File, Dictionary<string, string> Answers)
{
    public static IReadOnlyList<ImageCase> All { get; } = [.. Read()];

    public static byte[] Named(string name) => [.. All.Single(it => it.Name == name).File];

    public static string Answer<T>(DenseTensor<T> pixels)
        where T : struct =>
        $"[{string.Join(", ", pixels.Dimensions.ToArray())}] {Convert.ToHexStringLower(SHA256.HashData(MemoryMarshal.AsBytes(pixels.Buffer.Span)))[..12]}";

    private static IEnumerable<ImageCase> Read()
    {
        using var lines = new StreamReader(new GZipStream(System.IO.File.OpenRead(InCheckout("tests/reference/image_files.jsonl.gz")), CompressionMode.Decompress));
        while (lines.ReadLine() is { } line)
        {
            Dictionary<string, string> fields = JsonSerializer.Deserialize<Dictionary<string, string>>(line)!;
            yield return new(fields["name"], Convert.FromBase64String(fields["file"]), fields);
        }
    }
}

/// <summary>A stream like a slow network's: it cannot seek, gives a few bytes at a time, and may fail.</summary>
internal sealed class Trickle(byte[] bytes, long failsAt = long.MaxValue) : MemoryStream(bytes)
{
    public override bool CanSeek => false;

    public override long Length => throw new NotSupportedException();

    public override long Position { get => throw new NotSupportedException(); set => throw new NotSupportedException(); }

    public long Served => base.Position;

    public override int Read(byte[] buffer, int offset, int count) =>
        Served >= failsAt ? throw new IOException("the line went dead") : base.Read(buffer, offset, Math.Min(count, 97));

    public override void Write(byte[] buffer, int offset, int count) => throw new IOException("the disk is full");
}
