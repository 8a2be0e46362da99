using System.Text;
using Densor.Native;

namespace Densor;

/// <summary>Writes the file that opening a path reaches, and changes nothing but its contents: wholly, or not at all.</summary>
internal static class SafeFile
{
    public static void Write(string path, Action<Stream> write)
    {
        using FileStream? target = OpenExisting(path);
        (bool special, string? real) = target is { CanSeek: false } ? (true, null) : Locate(Path.GetFullPath(path));
        if (target is null)
        {
            Create(path, real, write);
        }
        else if (special)
        {
            write(target);
        }
        else
        {
            Replace(target, real, write);
        }
    }

    /// <summary>Opens the file unchanged, so that the system refuses whatever it would refuse any writer.</summary>
    private static FileStream? OpenExisting(string path)
    {
        try
        {
            return new FileStream(path, FileMode.Open, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete, bufferSize: 0);
        }
        catch (FileNotFoundException) when (!Path.EndsInDirectorySeparator(path))
        {
            return null;
        }
    }

    private static void Create(string path, string? real, Action<Stream> write)
    {
        string folder = Path.GetDirectoryName(real) ?? throw new DirectoryNotFoundException($"Could not find the folder that '{path}' leads to.");
        Draft draft;
        try
        {
            draft = new Draft(folder, secret: false);
        }
        catch (UnauthorizedAccessException denied)
        {
            throw new UnauthorizedAccessException($"Access to the path '{path}' is denied: its folder may not be written.", denied);
        }

        using (draft)
        {
            draft.Fill(write);
            File.Move(draft.Path, real!, overwrite: true);
        }
    }

    private static void Replace(FileStream target, string? real, Action<Stream> write)
    {
        Draft? beside = DraftBeside(real);
        using Draft draft = beside ?? new Draft(Path.GetTempPath(), secret: true);
        draft.Fill(write);
        if (beside is null || !Impersonate(draft.Path, real!))
        {
            Overwrite(target, draft.Path);
        }
        else if (OperatingSystem.IsWindows())
        {
            // This keeps the access list, the attributes and the other streams.
            target.Dispose();
            File.Replace(draft.Path, real!, destinationBackupFileName: null);
        }
        else if (!TryRename(draft.Path, real!))
        {
            Overwrite(target, draft.Path);
        }
    }

    private static Draft? DraftBeside(string? real)
    {
        try
        {
            return Path.GetDirectoryName(real) is { } folder ? new Draft(folder, secret: true) : null;
        }
        catch (Exception failure) when (failure is UnauthorizedAccessException or IOException)
        {
            return null;
        }
    }

    /// <summary>False for a file that is mounted by itself, as a container's often is.</summary>
    private static bool TryRename(string draft, string real)
    {
        try
        {
            File.Move(draft, real, overwrite: true);
            return true;
        }
        catch (Exception failure) when (failure is UnauthorizedAccessException or IOException)
        {
            return false;
        }
    }

    /// <summary>Copies a whole draft into the file. What lies past its old end goes first: a full disk fails there, where it can be undone.</summary>
    private static void Overwrite(FileStream target, string draftPath)
    {
        using FileStream draft = File.OpenRead(draftPath);
        long oldLength = target.Length, shared = Math.Min(oldLength, draft.Length);
        try
        {
            Copy(draft, target, shared, draft.Length);
        }
        catch
        {
            target.SetLength(oldLength);
            throw;
        }

        Copy(draft, target, 0, shared);
        target.SetLength(draft.Length);
    }

    private static void Copy(FileStream source, FileStream target, long start, long end)
    {
        byte[] buffer = new byte[1 << 16];
        for (target.Position = source.Position = start; source.Position < end;)
        {
            Span<byte> part = buffer.AsSpan(0, (int)Math.Min(buffer.Length, end - source.Position));
            source.ReadExactly(part);
            target.Write(part);
        }

        target.Flush(flushToDisk: true);
    }

    /// <summary>Whether a path leads to a pipe or a device, and the name at the end of its links. .NET resolves those by their spelling alone.</summary>
    private static unsafe (bool Special, string? Real) Locate(string fullPath)
    {
        (byte[] path, byte[] real) = (Encoding.UTF8.GetBytes(fullPath), []);
        byte special = 0;
        nuint length = 1024;
        while ((int)length > real.Length)
        {
            fixed (byte* from = path, room = real = new byte[length])
            {
                Kernels.FileLocate(from, (nuint)path.Length, &special, room, length, &length);
            }
        }

        return (special != 0, length == 0 ? null : Encoding.UTF8.GetString(real, 0, (int)length));
    }

    /// <summary>Gives a draft the file's owner and permissions, and says whether a rename would then change only the contents.</summary>
    private static unsafe bool Impersonate(string draft, string real)
    {
        (byte[] draftPath, byte[] realPath) = (Encoding.UTF8.GetBytes(draft), Encoding.UTF8.GetBytes(real));
        byte alike;
        fixed (byte* draftBytes = draftPath, realBytes = realPath)
        {
            Kernels.FileImpersonate(draftBytes, (nuint)draftPath.Length, realBytes, (nuint)realPath.Length, &alike);
        }

        return alike != 0;
    }

    /// <summary>A new file, which is deleted unless it has been renamed. Only its owner can read a secret one.</summary>
    private sealed class Draft : IDisposable
    {
        private readonly FileStream _stream;

        public Draft(string folder, bool secret)
        {
            var options = new FileStreamOptions { Mode = FileMode.CreateNew, Access = FileAccess.Write, BufferSize = 0 };
            if (secret && !OperatingSystem.IsWindows())
            {
                options.UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite;
            }

            _stream = new FileStream(System.IO.Path.Join(folder, $".{System.IO.Path.GetRandomFileName()}.tmp"), options);
        }

        public string Path => _stream.Name;

        public void Fill(Action<Stream> write)
        {
            write(_stream);
            _stream.Flush(flushToDisk: true);
            _stream.Dispose();
        }

        public void Dispose()
        {
            _stream.Dispose();
            File.Delete(Path);
        }
    }
}
