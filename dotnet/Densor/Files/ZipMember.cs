using System.Buffers.Binary;
using System.IO.Compression;

namespace Densor;

/// <summary>The bytes of an archive's member, with the CRC-32 that .NET's zip reader does not check. Without it, damage would be wrong elements.</summary>
internal sealed class ZipMember(ZipArchiveEntry entry) : Stream
{
    /// <summary>Row n has the remainder of each byte followed by n zero bytes, so that eight bytes take one step.</summary>
    private static readonly uint[] Remainders = Tabulate();

    private readonly Stream _bytes = entry.Open();
    private uint _crc = uint.MaxValue;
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
        if (~_crc != entry.Crc32)
        {
            throw new InvalidDataException("it is damaged: its checksum is wrong");
        }
    }

    public override int Read(Span<byte> buffer)
    {
        int count = _bytes.Read(buffer);
        (_crc, _position) = (Extend(_crc, buffer[..count]), _position + count);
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

    private static uint Extend(uint crc, ReadOnlySpan<byte> bytes)
    {
        ReadOnlySpan<uint> table = Remainders.AsSpan(0, 8 * 256);
        for (; bytes.Length >= 8; bytes = bytes[8..])
        {
            ulong word = BinaryPrimitives.ReadUInt64LittleEndian(bytes) ^ crc;
            crc = table[(byte)(word >> 56)] ^ table[256 + (byte)(word >> 48)] ^ table[512 + (byte)(word >> 40)] ^ table[768 + (byte)(word >> 32)]
                ^ table[1024 + (byte)(word >> 24)] ^ table[1280 + (byte)(word >> 16)] ^ table[1536 + (byte)(word >> 8)] ^ table[1792 + (byte)word];
        }

        foreach (byte next in bytes)
        {
            crc = table[(byte)(crc ^ next)] ^ (crc >> 8);
        }

        return crc;
    }

    private static uint[] Tabulate()
    {
        uint[] table = new uint[8 * 256];
        for (int i = 0; i < table.Length; i++)
        {
            table[i] = i < 256 ? (uint)i : table[i - 256];
            for (int bit = 0; bit < 8; bit++)
            {
                table[i] = (table[i] >> 1) ^ ((table[i] & 1) * 0xEDB88320);
            }
        }

        return table;
    }
}
