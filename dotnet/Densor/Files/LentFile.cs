using System.Diagnostics.CodeAnalysis;

namespace Densor;

/// <summary>A file whose bytes native code asks for, or hands over, during one call.</summary>
internal abstract class LentFile
{
    /// <summary>What names it in a message, if anything does.</summary>
    public virtual string? Path => null;

    /// <summary>Why a transfer failed. An exception cannot pass through native code, so it waits here.</summary>
    public Exception? Failure { get; private set; }

    public static LentFile Reading(string path) => new NamedFile(path ?? throw new ArgumentNullException(nameof(path)));

    /// <summary>The file starts at the stream's position. The stream stays open.</summary>
    public static LentFile Reading(Stream stream)
    {
        ArgumentNullException.ThrowIfNull(stream);
        return stream.CanSeek ? new SeekableStream(stream) : new ForwardStream(stream);
    }

    public static LentFile Writing(Stream stream) => new WrittenStream(stream ?? throw new ArgumentNullException(nameof(stream)));

    /// <summary>Moves as many of the bytes as the file allows, and counts them. After a failure it moves none.</summary>
    [SuppressMessage("Design", "CA1031", Justification = "An exception that reached native code would end the process.")]
    public int TryTransfer(long offset, Span<byte> bytes)
    {
        try
        {
            return Failure is null ? Transfer(offset, bytes) : 0;
        }
        catch (Exception failure)
        {
            Failure = failure;
            return 0;
        }
    }

    /// <summary>Frees what the next transfer can get again, so that a long list holds few handles.</summary>
    public virtual void Pause()
    {
    }

    /// <summary>Follows the last transfer.</summary>
    public virtual void Close()
    {
    }

    protected abstract int Transfer(long offset, Span<byte> bytes);

    private sealed class SeekableStream(Stream stream) : LentFile
    {
        private readonly long _start = stream.Position;
        private readonly long _length = stream.Length - stream.Position;

        protected override int Transfer(long offset, Span<byte> bytes)
        {
            if (offset >= _length)
            {
                return 0;
            }

            stream.Position = _start + offset;
            return stream.ReadAtLeast(bytes, bytes.Length, throwOnEndOfStream: false);
        }
    }

    /// <summary>Keeps what it has read, and reads no further than it is asked to.</summary>
    private sealed class ForwardStream(Stream stream) : LentFile
    {
        private const int BlockBytes = 1 << 16;

        private readonly List<byte[]> _blocks = [];
        private long _length;
        private bool _ended;

        protected override int Transfer(long offset, Span<byte> bytes)
        {
            int done = 0;
            while (done < bytes.Length && Reaches(offset + done))
            {
                (long block, long start) = Math.DivRem(offset + done, BlockBytes);
                int count = (int)Math.Min(Math.Min(bytes.Length - done, BlockBytes - start), _length - offset - done);
                _blocks[(int)block].AsSpan((int)start, count).CopyTo(bytes[done..]);
                done += count;
            }

            return done;
        }

        private bool Reaches(long offset)
        {
            while (_length <= offset && !_ended)
            {
                if (_length == (long)_blocks.Count * BlockBytes)
                {
                    _blocks.Add(GC.AllocateUninitializedArray<byte>(BlockBytes));
                }

                int count = stream.Read(_blocks[^1].AsSpan((int)(_length % BlockBytes)));
                _length += count;
                _ended = count == 0;
            }

            return offset < _length;
        }
    }

    [SuppressMessage("Design", "CA1001", Justification = "Close disposes the stream.")]
    private sealed class NamedFile(string path) : LentFile
    {
        private FileStream? _stream;
        private LentFile? _reader;

        public override string Path => path;

        /// <summary>A pipe cannot be opened again.</summary>
        public override void Pause()
        {
            if (_stream is { CanSeek: true })
            {
                Close();
            }
        }

        public override void Close()
        {
            _stream?.Dispose();
            _stream = null;
            _reader = null;
        }

        protected override int Transfer(long offset, Span<byte> bytes)
        {
            _stream ??= Open();
            _reader ??= Reading(_stream);
            return _reader.Transfer(offset, bytes);
        }

        private FileStream Open()
        {
            try
            {
                return new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.Read, bufferSize: 0);
            }
            catch (Exception failure) when (failure is UnauthorizedAccessException or IOException && Directory.Exists(path))
            {
                throw new IOException($"{path}: this is a folder (a directory), not a file", failure);
            }
        }
    }

    private sealed class WrittenStream(Stream stream) : LentFile
    {
        protected override int Transfer(long offset, Span<byte> bytes)
        {
            stream.Write(bytes);
            return bytes.Length;
        }
    }
}
