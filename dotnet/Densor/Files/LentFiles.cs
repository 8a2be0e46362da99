using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>Lends files to one native call, and gives that call's error the name or the failure of the file at fault.</summary>
internal static unsafe class LentFiles
{
    /// <summary>No file is this long, and a buffer's length can be added to it.</summary>
    private const long FarthestOffset = long.MaxValue / 2;

    /// <summary>A call that takes several files says which of them its error is about.</summary>
    public delegate TResult NativeCall<TResult>(FileList* files, nuint* atFault);

    public static TResult Lend<TResult>(LentFile[] files, NativeCall<TResult> call)
    {
        using var handle = new GCHandle<LentFile[]>(files);
        var list = new FileList
        {
            Context = (byte*)GCHandle<LentFile[]>.ToIntPtr(handle),
            Transfer = (byte*)(delegate* unmanaged<nint, nuint, ulong, byte*, nuint, nuint>)&Transfer,
            Count = (nuint)files.Length,
        };
        nuint atFault = files.Length == 1 ? 0 : nuint.MaxValue;
        TResult result;
        try
        {
            result = call(&list, &atFault);
        }
        catch (Exception refusal) when (atFault < (nuint)files.Length)
        {
            // A file that could not be read looks cut short to the native code.
            ThrowIfFailed(files[atFault]);
            if (files[atFault].Path is { } path && WithPath(refusal, path) is { } named)
            {
                throw named;
            }

            throw;
        }
        finally
        {
            Array.ForEach(files, file => file.Close());
        }

        Array.ForEach(files, ThrowIfFailed);
        return result;
    }

    private static void ThrowIfFailed(LentFile file)
    {
        if (file.Failure is { } failure)
        {
            ExceptionDispatchInfo.Throw(failure);
        }
    }

    private static Exception? WithPath(Exception refusal, string path) => refusal switch
    {
        InvalidDataException => new InvalidDataException($"{path}: {refusal.Message}"),
        NotSupportedException => new NotSupportedException($"{path}: {refusal.Message}"),
        ArgumentException => new ArgumentException($"{path}: {refusal.Message}"),
        _ => null,
    };

    [UnmanagedCallersOnly]
    private static nuint Transfer(nint context, nuint number, ulong offset, byte* buffer, nuint length)
    {
        LentFile file = GCHandle<LentFile[]>.FromIntPtr(context).Target[number];
        if (buffer is null)
        {
            file.Pause();
            return 0;
        }

        // A span is shorter than a file can be.
        nuint done = 0;
        for (int count = 1; count > 0 && done < length && offset <= FarthestOffset; done += (nuint)count)
        {
            var part = new Span<byte>(buffer + done, (int)Math.Min(length - done, int.MaxValue));
            count = file.TryTransfer((long)(offset + done), part);
        }

        return done;
    }
}
