using System.Runtime.InteropServices;

namespace Densor.Tests;

/// <summary>What saving keeps of a file on each system. <see cref="SaveTests"/> has the scenes that need Linux's tools.</summary>
public sealed partial class SaveAnywhereTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [Trait("Platforms", "All")]
    [InlineData(2)]
    [InlineData(100_000)]
    public void HardLinks_StayOneFile(int length)
    {
        File.WriteAllBytes(_scratch["a"], new byte[1000]);
        Assert.True(OperatingSystem.IsWindows() ? CreateHardLinkW(_scratch["b"], _scratch["a"], 0) != 0 : Link(_scratch["a"], _scratch["b"]) == 0);
        Npy.Save(_scratch["a"], A(length));
        Assert.Equal(NpyTests.Bytes(A(length)), File.ReadAllBytes(_scratch["b"]));
        Assert.Equal(["a", "b"], Names());
    }

    [Fact]
    [Trait("Platforms", "All")]
    public void AFile_IsMadeOrReplaced_WhollyOrNotAtAll()
    {
        string path = _scratch["é 猫.npy"];
        Npy.Save(path, A(1000));
        Npy.Save(path, A(2));
        Refused<IOException>("gone", () => Npy.Save(path, new DenseTensor<int>(new NpyTests.FailingMemory().Memory, [1_000_000])));
        Assert.Equal(NpyTests.Bytes(A(2)), File.ReadAllBytes(path));
        Assert.Equal(["é 猫.npy"], Names());
    }

    [Theory]
    [InlineData("chmod +a 'everyone deny execute' a", "ls -le a", "everyone deny execute")]
    [InlineData("xattr -w user.key kept a", "xattr -p user.key a", "kept")]
    public void OnMacOS_AnAccessListOrAnAttribute_IsKept(string give, string describe, string words)
    {
        Assert.SkipUnless(OperatingSystem.IsMacOS(), "It uses macOS's tools.");
        Assert.Equal(0, Run("sh", ["-ec", $"echo old > a; {give}"], _scratch.Folder).Code);
        Npy.Save(_scratch["a"], A(2));
        Assert.Contains(words, Run("sh", ["-ec", describe], _scratch.Folder).Text);
    }

    [LibraryImport("kernel32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial int CreateHardLinkW(string name, string existing, nint security);

    [LibraryImport("libc", EntryPoint = "link", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int Link(string existing, string name);

    private string[] Names() => [.. new DirectoryInfo(_scratch.Folder).GetFiles().Select(file => file.Name).Order()];
}
