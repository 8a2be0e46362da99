using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Densor.Native;

/// <summary>Loads the native library, and turns its failures into exceptions.</summary>
internal static class Library
{
    private static readonly Func<Exception>? Failure = Start();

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
    public static void Throw(Status status) => throw Exception(status, LastMessage());

    [SuppressMessage("Usage", "CA2201", Justification = "Arrays throw these for the same faults.")]
    public static Exception Exception(Status status, string message) => status switch
    {
        Status.Index => new IndexOutOfRangeException(message),
        Status.Argument => new ArgumentException(message),
        Status.Unsupported => new NotSupportedException(message),
        Status.InvalidData => new InvalidDataException(message),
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
        try
        {
            Status status = Interop.densor_start((nuint)Environment.ProcessorCount);
            return status == Status.Ok ? null : Refused(status, LastMessage());
        }
        catch (TypeInitializationException failure)
        {
            return Unusable(failure.InnerException);
        }
    }

    private static Func<Exception> Refused(Status status, string message) => () => Exception(status, message);

    private static Func<Exception> Unusable(Exception? cause)
    {
        string library = $"Densor's native library, {Interop.NativeLib},";
        string platform = RuntimeInformation.RuntimeIdentifier;
        string message = cause is DllNotFoundException or BadImageFormatException
            ? $"{library} is missing or cannot be loaded on {platform}. The Densor package has it for linux-x64, " +
              "linux-arm64, linux-musl-x64, win-x64 and osx-arm64: deploy the application with its runtimes folder, " +
              "or publish it for one of those. For another 64-bit platform, build the package there with scripts/pack."
            : $"{library} on {platform} is from another version than Densor.dll. Delete the application's bin and " +
              "obj folders and rebuild it, so that both come from one Densor package.";
        return () => new DllNotFoundException(message, cause);
    }
}
