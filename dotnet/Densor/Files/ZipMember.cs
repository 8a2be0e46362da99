using System.IO.Compression;
using Densor.Native;

namespace Densor;

/// <summary>The bytes of an archive's member, with the CRC-32 that .NET's zip reader does not check. Without it, damage would be wrong elements.</summary>
internal sealed class ZipMember(ZipArchiveEntry entry) : Stream
{
    private readonly Stream _bytes = entry.Open();
    private uint _crc;
    private long _position;

    public override bool CanRead => true;

    public override bool CanSeek => false;

    public override bool CanWrite => false;

    /// <summary>What the archive's directory claims.</summary>
    public override long Length => entry.Length;

    /// <summary>The bytes that it takes in the archive, which are known to be there.</summary>
    public long StoredLength => entry.CompressedLength;

    public override long Position { get => _position; set => throw new NotSupportedException(); }

    /// <summary>Reads whatever follows the array, and compares the checksums.</summary>
    public void CheckToEnd()
    {
        CopyTo(Null, bufferSize: 4096);
        if (_crc != entry.Crc32)
        {
            throw new InvalidDataException("it is damaged: its checksum is wrong");
        }
    }

    public override int Read(Span<byte> buffer)
    {
        int count = _bytes.Read(buffer);
        _crc = Extend(_crc, buffer[..count]);
        _position += count;
        return count;
    }

    public override int Read(byte[] buffer, int offset, int count) => Read(buffer.AsSpan(offset, count));

    public override void Flush()
    {
    }

    public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();

    public override void SetLength(long value) => throw new NotSupportedException();

    public override void Write(byte[] buffer, int offset, int count) => throw new NotSupportedException();

    protected override void Dispose(bool disposing)
    {
        _bytes.Dispose();
        base.Dispose(disposing);
    }

    private static unsafe uint Extend(uint crc, ReadOnlySpan<byte> bytes)
    {
        fixed (byte* start = bytes)
        {
            Kernels.Crc32(start, (nuint)bytes.Length, &crc);
        }

        return crc;
    }
}
