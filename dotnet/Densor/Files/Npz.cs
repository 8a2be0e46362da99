using System.IO.Compression;

namespace Densor;

/// <summary>Reads and writes NumPy's <c>.npz</c> files: zip archives of named <c>.npy</c> arrays.</summary>
public static class Npz
{
    private const string Suffix = ".npy";

    /// <inheritdoc cref="Load(Stream)"/>
    public static IReadOnlyDictionary<string, Tensor> Load(string path)
    {
        using FileStream file = File.OpenRead(path);
        return Load(file);
    }

    /// <summary>Reads every array of <c>savez</c> or <c>savez_compressed</c>, in the archive's order, as <see cref="Npy.Load(Stream)"/> does.</summary>
    /// <remarks>The stream stays open. One that cannot seek is first read into memory.</remarks>
    /// <exception cref="InvalidDataException">The archive is truncated or damaged, repeats a name, or has a member that is no usable array.</exception>
    public static IReadOnlyDictionary<string, Tensor> Load(Stream stream)
    {
        ArgumentNullException.ThrowIfNull(stream);
        if (!stream.CanSeek)
        {
            using var copy = new MemoryStream();
            stream.CopyTo(copy);
            return Load(copy);
        }

        using ZipArchive archive = Open(stream);
        // Members that share their bytes could fill the memory from a small file.
        if (archive.Entries.Any(entry => entry.CompressedLength < 0 || entry.Length < 0) || archive.Entries.Sum(entry => (decimal)entry.CompressedLength) > stream.Length)
        {
            throw Invalid("it is damaged: its members claim more bytes than it has");
        }

        var members = new OrderedDictionary<string, ZipArchiveEntry>(StringComparer.Ordinal);
        foreach (ZipArchiveEntry entry in archive.Entries.Where(entry => !entry.FullName.EndsWith('/') || entry.Length > 0))
        {
            string name = entry.FullName.EndsWith(Suffix, StringComparison.Ordinal) ? entry.FullName[..^Suffix.Length] : entry.FullName;
            if (!members.TryAdd(name, entry))
            {
                throw Invalid($"the name '{name}' is repeated");
            }
        }

        var tensors = new OrderedDictionary<string, Tensor>(members.Count, StringComparer.Ordinal);
        foreach ((string name, ZipArchiveEntry entry) in members)
        {
            tensors.Add(name, Read(entry));
        }

        return tensors.AsReadOnly<string, Tensor>();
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

    private static InvalidDataException Invalid(string cause, Exception? inner = null) => new($"not a usable .npz file: {cause}", inner);

    private static ZipArchive Open(Stream stream)
    {
        try
        {
            var archive = new ZipArchive(stream, ZipArchiveMode.Read, leaveOpen: true);
            // The directory is read on first use.
            _ = archive.Entries;
            return archive;
        }
        catch (InvalidDataException failure)
        {
            throw Invalid($"it is truncated, damaged or no zip archive ({failure.Message}) A single array is read by Npy.Load.", failure);
        }
    }

    private static Tensor Read(ZipArchiveEntry entry)
    {
        try
        {
            using var member = new ZipMember(entry);
            Tensor tensor = new NpyReader(member).Read(expected: null);
            member.CheckToEnd();
            return tensor;
        }
        catch (InvalidDataException failure)
        {
            throw Invalid($"its member '{entry.FullName}': {failure.Message}", failure);
        }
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
        // Python ends a name at a NUL, and UTF-8 has no lone surrogates: either could make two names one.
        byte[] bytes = System.Text.Encoding.UTF8.GetBytes(name);
        return bytes.Length + Suffix.Length <= ushort.MaxValue && !bytes.Contains((byte)0) && System.Text.Encoding.UTF8.GetString(bytes) == name
            ? name + Suffix
            : throw new ArgumentException($"The name '{name[..Math.Min(name.Length, 40)]}' has a NUL, a lone surrogate, or more than 65,531 bytes.");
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
