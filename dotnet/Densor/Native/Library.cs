using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Densor.Native;

/// <summary>Loads the native library, and turns its failures into exceptions.</summary>
internal static class Library
{
    private static readonly Func<Exception>? Failure = Start();

    [ThreadStatic]
    private static Exception? t_deferred;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Ensure()
    {
        if (Failure is not null)
        {
            throw Failure();
        }
    }

    [DoesNotReturn]
    [StackTraceHidden]
    public static void Throw(Status status)
    {
        if (status == Status.NotAllocated && t_deferred is { } deferred)
        {
            t_deferred = null;
            ExceptionDispatchInfo.Throw(deferred);
        }

        throw Exception(status, LastMessage());
    }

    /// <summary>Keeps a callback's exception, which cannot pass through native code, until the call has returned.</summary>
    public static void Defer(Exception failure) => t_deferred = failure;

    [SuppressMessage("Usage", "CA2201", Justification = "Arrays throw these for the same faults.")]
    public static Exception Exception(Status status, string message) => status switch
    {
        Status.Index => new IndexOutOfRangeException(message),
        Status.Argument => new ArgumentException(message),
        Status.Unsupported => new NotSupportedException(message),
        Status.InvalidData => new InvalidDataException(message),
        Status.DivideByZero => new DivideByZeroException(message),
        Status.OutOfMemory => new OutOfMemoryException(message),
        _ => new InvalidOperationException(message),
    };

    private static unsafe string LastMessage()
    {
        byte[] text = new byte[Interop.densor_last_error(0, 0)];
        fixed (byte* room = text)
        {
            Interop.densor_last_error((nint)room, (nuint)text.Length);
        }

        return Encoding.UTF8.GetString(text);
    }

    private static Func<Exception>? Start()
    {
        var search = new LibrarySearch();
        try
        {
            Status status = Interop.densor_start((nuint)Environment.ProcessorCount);
            return status == Status.Ok ? null : Refused(status, LastMessage());
        }
        catch (TypeInitializationException failure)
        {
            return Unusable(failure.InnerException, search);
        }
    }

    private static Func<Exception> Refused(Status status, string message) => () => Exception(status, message);

    private static Func<Exception> Unusable(Exception? cause, LibrarySearch search)
    {
        string library = $"Densor's native library, {Interop.NativeLib},", platform = LibrarySearch.Platform;
        string message = cause is DllNotFoundException or BadImageFormatException
            ? $"{library} is missing or cannot be loaded on {platform}. It was looked for here:\n" +
              string.Concat(search.Failures.Select(failure => $"- {failure}\n")) +
              $"- in .NET's own search: {cause.Message.Trim()}\n" +
              $"If none of these files exists, copy runtimes/{platform}/native from the Densor package into a runtimes folder beside " +
              "Densor.dll. If the package lacks that platform, build the package there with scripts/pack."
            : $"{library} on {platform} is from another version than Densor.dll. Delete the application's bin and " +
              "obj folders and rebuild it, so that both come from one Densor package.";
        return () => new DllNotFoundException(message, cause);
    }
}
