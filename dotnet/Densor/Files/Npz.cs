using System.IO.Compression;

namespace Densor;

/// <summary>Reads and writes NumPy's <c>.npz</c> files: zip archives of named <c>.npy</c> arrays.</summary>
public static class Npz
{
    /// <inheritdoc cref="Load(Stream, long)"/>
    public static IReadOnlyDictionary<string, Tensor> Load(string path, long maxBytes = long.MaxValue)
    {
        using FileStream file = File.OpenRead(path);
        return Load(file, maxBytes);
    }

    /// <inheritdoc cref="Load(Stream, IEnumerable{string}, long)"/>
    public static IReadOnlyDictionary<string, Tensor> Load(string path, IEnumerable<string> names, long maxBytes = long.MaxValue)
    {
        using FileStream file = File.OpenRead(path);
        return Load(file, names, maxBytes);
    }

    /// <inheritdoc cref="Load(Stream, long)"/>
    public static IReadOnlyDictionary<string, Tensor> Load(ReadOnlySpan<byte> bytes, long maxBytes = long.MaxValue) =>
        SpanStream.Read(bytes, stream => Load(stream, maxBytes));

    /// <inheritdoc cref="Load(Stream, IEnumerable{string}, long)"/>
    public static IReadOnlyDictionary<string, Tensor> Load(ReadOnlySpan<byte> bytes, IEnumerable<string> names, long maxBytes = long.MaxValue) =>
        SpanStream.Read(bytes, stream => Load(stream, names, maxBytes));

    /// <summary>Reads every array of <c>savez</c> or <c>savez_compressed</c>, in the archive's order, as <see cref="Npy.Load(Stream)"/> does.</summary>
    /// <remarks>
    /// A member that no tensor holds, such as an array of strings, stays among the keys. Reading its value throws an
    /// <see cref="InvalidDataException"/>, so that saving the result again cannot lose it.
    /// The arrays may unpack to <paramref name="maxBytes"/> in all, their headers included.
    /// A stream stays open. One that cannot seek is first read into memory, up to that limit too.
    /// </remarks>
    /// <exception cref="InvalidDataException">The archive is truncated or damaged, repeats a name, or is over the limit.</exception>
    public static IReadOnlyDictionary<string, Tensor> Load(Stream stream, long maxBytes = long.MaxValue) => NpzReader.Read(stream, names: null, maxBytes);

    /// <summary>Reads only the arrays of these <paramref name="names"/>, in the archive's order. Only they count towards the limit.</summary>
    /// <exception cref="ArgumentException">The archive lacks one of the names.</exception>
    /// <inheritdoc cref="Load(Stream, long)"/>
    public static IReadOnlyDictionary<string, Tensor> Load(Stream stream, IEnumerable<string> names, long maxBytes = long.MaxValue)
    {
        ArgumentNullException.ThrowIfNull(names);
        return NpzReader.Read(stream, names, maxBytes);
    }

    /// <summary>Writes tensors of any layout to a file, uncompressed as by <c>savez</c>, and as safely as <see cref="Npy.Save(string, Tensor)"/>.</summary>
    /// <exception cref="ArgumentException">A tensor is null, or a name cannot be a member's.</exception>
    /// <exception cref="NotSupportedException">NumPy has no such element type, as for <see cref="BF16"/>.</exception>
    /// <exception cref="UnauthorizedAccessException">The file may not be written.</exception>
    public static void Save(string path, IReadOnlyDictionary<string, Tensor> tensors) => SafeFile.Write(path, Writer(tensors));

    /// <summary>Writes tensors of any layout to a stream, which stays open. All are checked before anything is written.</summary>
    /// <exception cref="ArgumentException">A tensor is null, or a name cannot be a member's.</exception>
    /// <exception cref="NotSupportedException">NumPy has no such element type, as for <see cref="BF16"/>.</exception>
    public static void Save(Stream stream, IReadOnlyDictionary<string, Tensor> tensors)
    {
        ArgumentNullException.ThrowIfNull(stream);
        Writer(tensors)(stream);
    }

    private static Action<Stream> Writer(IReadOnlyDictionary<string, Tensor> tensors)
    {
        ArgumentNullException.ThrowIfNull(tensors);
        (string Name, NpyWriter Writer)[] members = [.. tensors.Select(it => (MemberName(it.Key), MemberWriter(it.Key, it.Value)))];
        return stream =>
        {
            // Disposing writes the directory, so it is left undone after a failure: half an archive must not look whole.
            var archive = new ZipArchive(stream, ZipArchiveMode.Create, leaveOpen: true);
            foreach ((string name, NpyWriter writer) in members)
            {
                ZipArchiveEntry entry = archive.CreateEntry(name, CompressionLevel.NoCompression);
                // Zip's first date, as NumPy writes, so that the same tensors give the same bytes.
                entry.LastWriteTime = new DateTimeOffset(1980, 1, 1, 0, 0, 0, TimeSpan.Zero);
                Stream member = entry.Open();
                writer.Write(member);
                member.Dispose();
            }

            archive.Dispose();
        };
    }

    private static string MemberName(string name)
    {
        // Python ends a name at a NUL, which could make two names one.
        string member = name + NpzReader.Suffix;
        return TensorNames.Utf8(member).Length <= ushort.MaxValue && !name.Contains('\0')
            ? member
            : throw new ArgumentException($"The name {TensorNames.Quote(name)} has a NUL, or more than 65,531 bytes.");
    }

    private static NpyWriter MemberWriter(string name, Tensor? tensor)
    {
        try
        {
            return new NpyWriter(tensor ?? throw new ArgumentException($"The tensor '{name}' is null."));
        }
        catch (NotSupportedException failure)
        {
            throw new NotSupportedException($"The tensor '{name}' cannot be saved: {failure.Message}", failure);
        }
    }
}
