using System.IO.Compression;

namespace Densor;

/// <summary>Reads the members of an <c>.npz</c> archive, after checking what its directory claims.</summary>
internal static class NpzReader
{
    public const string Suffix = ".npy";

    public static LoadedTensors Read(Stream stream, IEnumerable<string>? names, long maxBytes)
    {
        ArgumentNullException.ThrowIfNull(stream);
        ArgumentOutOfRangeException.ThrowIfNegative(maxBytes);
        Stream seekable = stream.CanSeek ? stream : InMemory(stream, Math.Min(maxBytes, Array.MaxLength));
        using ZipArchive archive = Open(seekable);
        KeyValuePair<string, ZipArchiveEntry>[] members = TensorNames.Choose(Members(archive, seekable.Length), names);

        // No member is read past the length that the directory gives it.
        decimal unpacked = members.Sum(member => (decimal)member.Value.Length);
        if (unpacked > maxBytes)
        {
            throw Invalid($"its arrays unpack to {unpacked} bytes, and maxBytes is {maxBytes}");
        }

        var tensors = new LoadedTensors();
        foreach ((string name, ZipArchiveEntry entry) in members)
        {
            try
            {
                ReadMember(entry, name, tensors);
            }
            catch (InvalidDataException failure)
            {
                throw Invalid($"its member {TensorNames.Quote(entry.FullName)}: {failure.Message}", failure);
            }
        }

        return tensors;
    }

    private static InvalidDataException Invalid(FormattableString cause, Exception? inner = null) =>
        new("not a usable .npz file: " + FormattableString.Invariant(cause), inner);

    /// <summary>A zip's directory is at its end.</summary>
    private static MemoryStream InMemory(Stream stream, long most)
    {
        var copy = new MemoryStream();
        byte[] part = new byte[1 << 16];
        for (int count; (count = stream.Read(part)) > 0;)
        {
            if (copy.Length + count > most)
            {
                throw Invalid($"a stream that cannot seek is read into memory, up to maxBytes or 2 GiB, and this one has more than {most} bytes");
            }

            copy.Write(part, 0, count);
        }

        return copy;
    }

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

    private static OrderedDictionary<string, ZipArchiveEntry> Members(ZipArchive archive, long archiveBytes)
    {
        // Members that share their bytes could fill the memory from a small file.
        if (archive.Entries.Any(entry => entry.CompressedLength < 0 || entry.Length < 0) || archive.Entries.Sum(entry => (decimal)entry.CompressedLength) > archiveBytes)
        {
            throw Invalid($"it is damaged: its members claim more bytes than it has");
        }

        var members = new OrderedDictionary<string, ZipArchiveEntry>(StringComparer.Ordinal);
        foreach (ZipArchiveEntry entry in archive.Entries.Where(entry => !entry.FullName.EndsWith('/') || entry.Length > 0))
        {
            string name = entry.FullName.EndsWith(Suffix, StringComparison.Ordinal) ? entry.FullName[..^Suffix.Length] : entry.FullName;
            if (!members.TryAdd(name, entry))
            {
                throw Invalid($"the name {TensorNames.Quote(name)} is repeated");
            }
        }

        return members;
    }

    private static void ReadMember(ZipArchiveEntry entry, string name, LoadedTensors tensors)
    {
        using var member = new ZipMember(entry);
        NpyReader? array = null;
        try
        {
            array = new NpyReader(member);
        }
        catch (InvalidDataException refusal)
        {
            tensors.AddRefused(name, $"The archive's member {TensorNames.Quote(entry.FullName)}: {refusal.Message}");
        }

        if (array is not null)
        {
            tensors.Add(name, array.Read());
        }

        // This also tells a member of another kind from one whose header is damaged.
        member.CheckToEnd();
    }
}
