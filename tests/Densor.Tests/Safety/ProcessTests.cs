using System.Runtime.Intrinsics.X86;

namespace Densor.Tests;

public class ProcessTests
{
    [Fact]
    public void TheEnvironment_SetsThreadsAndCapsSimd()
    {
        Assert.Equal((0, "3 scalar\n"), Settings(("DENSOR_THREADS", "3"), ("DENSOR_SIMD", "Scalar")));
        Assert.StartsWith("5 ", Settings(("DENSOR_THREADS", ""), ("DOTNET_PROCESSOR_COUNT", "5")).Text);
        Assert.Matches("sse2|neon", Settings(("DENSOR_SIMD", "sse2")).Text);
        Assert.Matches("avx2|sse2|neon", Settings(("DENSOR_SIMD", "avx2")).Text);
        Assert.Equal(Avx512BW.VL.IsSupported, Settings(("DENSOR_SIMD", "")).Text.EndsWith(" avx512\n", StringComparison.Ordinal));
        Assert.Contains("DENSOR_THREADS is \"0\", but must be", Settings(("DENSOR_THREADS", "0")).Text);
        Assert.Contains("DENSOR_SIMD is \"fast\", but must be", Settings(("DENSOR_SIMD", "fast")).Text);
        Assert.Throws<ArgumentOutOfRangeException>(() => TensorRuntime.MaxThreads = 0);
    }

    [Fact]
    public void SmallCallsNeverStartThePool_AndAnIdlePoolNeverRuns()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "It reads /proc.");
        Assert.Equal((0, "0\n2\nidle\n"), RunProgram("Densor.Probe", ["pool"], null, ("DENSOR_THREADS", "3")));
    }

    [Theory]
    [InlineData("missing", "is missing or cannot be loaded", "runtimes folder")]
    [InlineData("damaged", "is missing or cannot be loaded", "runtimes folder")]
    [InlineData("mismatched", "is from another version", "rebuild")]
    public void AnUnusableNativeLibrary_NamesThePlatformAndTheRemedy(string fault, string cause, string remedy)
    {
        using var copy = new Scratch();
        string library = Directory.GetFiles(AppContext.BaseDirectory, "*densor_ffi.*").Single();
        foreach (string name in new[] { "Densor.dll", "Densor.Probe.dll", "Densor.Probe.runtimeconfig.json" })
        {
            File.Copy(Path.Join(AppContext.BaseDirectory, name), copy[name]);
        }

        if (fault == "damaged")
        {
            File.WriteAllText(copy[Path.GetFileName(library)], "no library");
        }
        else if (fault == "mismatched")
        {
            File.WriteAllText(copy["other.rs"], "#[no_mangle] pub extern \"C\" fn __api_guard() -> u64 { 1 }");
            Assert.Equal(0, Run("rustc", ["--crate-type", "cdylib", copy["other.rs"], "-o", copy[Path.GetFileName(library)]]).Code);
        }

        (int code, string text) = Run("dotnet", [copy["Densor.Probe.dll"], "settings"]);
        Assert.Equal(1, code);
        Assert.All([nameof(DllNotFoundException), System.Runtime.InteropServices.RuntimeInformation.RuntimeIdentifier, cause, remedy], words => Assert.Contains(words, text));
    }

    private static (int Code, string Text) Settings(params (string, string)[] variables) => RunProgram("Densor.Probe", ["settings"], null, variables);
}
