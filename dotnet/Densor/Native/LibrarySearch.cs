using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Densor.Native;

/// <summary>
/// Finds the native library that was deployed with Densor.dll. .NET knows only the runtimes folders of the application's own
/// packages, so it would give a plugin no library, or that of the host's Densor. Where this finds none, .NET's search follows.
/// </summary>
internal sealed class LibrarySearch
{
    private readonly List<string> _failures = [];
    private readonly Lazy<nint> _handle;

    public LibrarySearch()
    {
        _handle = new(Load);
        try
        {
            NativeLibrary.SetDllImportResolver(typeof(LibrarySearch).Assembly, Resolve);
        }
        catch (InvalidOperationException)
        {
            _failures.Add("wherever the host's own DllImportResolver for Densor.dll looks");
        }
    }

    /// <summary>Each place that was tried in vain, with the reason.</summary>
    public IReadOnlyList<string> Failures => _failures;

    /// <summary>The name of this platform's folder in the package. A distribution's build of .NET has a name of its own, such as ubuntu.24.04-x64.</summary>
    public static string Platform
    {
        get
        {
            string own = RuntimeInformation.RuntimeIdentifier;
            bool musl = own.Contains("musl", StringComparison.Ordinal) || own.StartsWith("alpine", StringComparison.Ordinal);
            string? system = OperatingSystem.IsWindows() ? "win" : OperatingSystem.IsMacOS() ? "osx" : !OperatingSystem.IsLinux() ? null : musl ? "linux-musl" : "linux";
            return system is null ? own : $"{system}-{RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant()}";
        }
    }

    private static string FileName =>
        OperatingSystem.IsWindows() ? $"{Interop.NativeLib}.dll" : $"lib{Interop.NativeLib}.{(OperatingSystem.IsMacOS() ? "dylib" : "so")}";

    [UnconditionalSuppressMessage("SingleFile", "IL3000", Justification = "An assembly without a file has the application's folder instead.")]
    private static List<string> Folders()
    {
        string location = typeof(LibrarySearch).Assembly.Location, runtimes = Path.Join("runtimes", Platform, "native");
        string home = location.Length > 0 ? Path.GetDirectoryName(location)! : AppContext.BaseDirectory;
        List<string> folders = [home, Path.Join(home, runtimes)];

        // An unpacked package has lib/net10.0 beside runtimes. Any other folder above ours may be a stranger's.
        if (home.Length > 0 && Directory.GetParent(home) is { Name: "lib", Parent: { } package })
        {
            folders.Add(Path.Join(package.FullName, runtimes));
        }

        return folders.FindAll(Path.IsPathFullyQualified);
    }

    private nint Resolve(string name, Assembly assembly, DllImportSearchPath? searchPath) => name == Interop.NativeLib ? _handle.Value : 0;

    private nint Load()
    {
        foreach (string path in Folders().Select(folder => Path.Join(folder, FileName)))
        {
            try
            {
                if (File.Exists(path))
                {
                    return NativeLibrary.Load(path);
                }

                _failures.Add($"{path}: no such file");
            }
            catch (Exception failure) when (failure is DllNotFoundException or BadImageFormatException)
            {
                _failures.Add($"{path}: {failure.Message.Trim()}");
            }
        }

        return 0;
    }
}
