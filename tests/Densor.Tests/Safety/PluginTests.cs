using Densor.Native;

namespace Densor.Tests;

public sealed class PluginTests : IDisposable
{
    private const string Result = "2050 cat\n";

    private static readonly string Library = Directory.GetFiles(AppContext.BaseDirectory, "*densor_ffi.*").Single();
    private static readonly string Runtimes = $"runtimes/{LibrarySearch.Platform}/native";

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData("plugin", "plugin")]
    [InlineData("package/lib/net10.0", "package")]
    public void APlugin_FindsTheNativeLibraryAndUnloads(string managed, string root)
    {
        string densor = Deploy("Densor.dll", managed);
        Deploy(Library, $"{root}/{Runtimes}");
        Assert.Equal((0, Result), Host("load-from", densor));
        Assert.Equal((0, Result + "unloaded\n"), Host("collectible", densor));
    }

    [Fact]
    public void ACollectiblePlugin_UnloadsAfterUsingTheHostsDensor() =>
        Assert.Equal((0, Result + "unloaded\n"), RunProgram("Densor.Plugin", ["collectible"]));

    [Fact]
    public void AHostsOwnResolver_IsRespected()
    {
        Deploy("Densor.dll", "host");
        Assert.Equal((0, Result), Host("own-resolver", Library));
    }

    [Fact]
    public void ALibraryThatCannotLoad_IsReportedWithEachPlaceAndReason()
    {
        string densor = Deploy("Densor.dll", "plugin"), damaged = Deploy(Library, $"plugin/{Runtimes}");
        File.WriteAllText(damaged, new string('?', 1000));
        (int code, string text) = Host("load-from", densor);
        Assert.Equal(1, code);
        Assert.Contains($"{Path.Join(_scratch["plugin"], Path.GetFileName(Library))}: no such file", text);
        Assert.Contains(OperatingSystem.IsLinux() ? $"{damaged}: invalid ELF header" : $"{damaged}: ", text);
    }

    [Fact]
    public void ALibraryInAStrangersFolderAbove_IsNotLoaded()
    {
        Deploy(Library, Runtimes);
        Assert.Contains("is missing", Host("load-from", Deploy("Densor.dll", "some/plugin")).Text);
    }

    private string Deploy(string file, string folder)
    {
        string copy = Path.Join(Directory.CreateDirectory(_scratch[folder]).FullName, Path.GetFileName(file));
        File.Copy(Path.Combine(AppContext.BaseDirectory, file), copy, overwrite: true);
        return copy;
    }

    private (int Code, string Text) Host(params string[] arguments)
    {
        Deploy("Densor.Plugin.runtimeconfig.json", "host");
        return Run("dotnet", [Deploy("Densor.Plugin.dll", "host"), .. arguments]);
    }
}
