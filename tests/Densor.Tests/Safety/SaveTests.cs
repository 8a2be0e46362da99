namespace Densor.Tests;

/// <summary>What saving does to the file system. A shell sets each scene, and describes it afterwards.</summary>
public sealed class SaveTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public SaveTests() => Assert.SkipUnless(OperatingSystem.IsLinux(), "It uses Linux's tools.");

    public void Dispose()
    {
        Shell("chmod -R u+w .");
        _scratch.Dispose();
    }

    [Theory]
    [InlineData("echo old > real/x.npy")]
    [InlineData("true")]
    public void Links_AreFollowedAsTheSystemFollowsThem(string target)
    {
        Shell($"mkdir -p real/sub; ln -s real/sub link; ln -s ../x.npy real/sub/up.npy; echo other > x.npy; {target}");
        Npy.Save(_scratch["link/up.npy"], A(2));
        Holds(Npy.Load<int>(_scratch["real/x.npy"]), [2], 0, 1);
        Assert.Equal("other\n../x.npy\nsub\nx.npy\n", Shell("cat x.npy; readlink link/up.npy; ls -A real"));
    }

    [Fact]
    public async Task APipeOrADevice_IsWrittenAndStaysOne()
    {
        Shell("mkfifo pipe; ln pipe end");
        Task<string> reader = Task.Run(() => Shell("timeout 20 cat end > got"), TestContext.Current.CancellationToken);
        Npy.Save(_scratch["pipe"], A(100_000));
        await reader;
        Assert.Equal(A(100_000), Npy.Load<int>(_scratch["got"]));
        Assert.Equal("fifo\n", Shell("stat -c %F pipe"));

        // A null device of our own, where we may make one.
        if (Run("sh", ["-c", "mknod null c 1 3 && echo > null"], _scratch.Folder).Code == 0)
        {
            Npy.Save(_scratch["null"], A(3));
            Assert.Equal("character special file\n", Shell("stat -c %F null"));
        }
    }

    [Fact]
    public void AReplacedFile_KeepsItsOwnerAndModeAndItsReadersTheOldContents()
    {
        const string Describe = "stat -c '%a %u %g' a";
        string before = Shell($"echo old > a; chmod 604 a; [ $(id -u) != 0 ] || chown 1234:5678 a; {Describe}");
        using var reader = new StreamReader(_scratch["a"]);
        Npy.Save(_scratch["a"], A(2));
        Assert.Equal((before, "old\n"), (Shell(Describe), reader.ReadToEnd()));
        Npy.Save(_scratch["new"], A(2));
        Assert.Equal(Shell("touch plain; stat -c %a plain"), Shell("stat -c %a new"));
    }

    [Fact]
    public void ExtendedAttributes_AreKept()
    {
        Assert.SkipUnless(Run("python3", ["-c", "import os; open('a', 'w'); os.setxattr('a', 'user.k', b'v')"], _scratch.Folder).Code == 0, "There are none here.");
        Npy.Save(_scratch["a"], A(2));
        Assert.Equal("b'v'\n", Shell("python3 -c \"import os; print(os.getxattr('a', 'user.k'))\""));
    }

    [Theory]
    [InlineData("echo old > d/a; chmod 444 d/a", "a\nold\n")]
    [InlineData("chmod 555 d", "")]
    public void WhatTheSystemRefuses_IsRefused(string scene, string left)
    {
        Shell($"mkdir d; {scene}");
        Assert.StartsWith($"UnauthorizedAccessException: Access to the path '{_scratch["d/a"]}'", SaveWithoutPrivileges("d/a"));
        Assert.Equal(left, Shell("ls -A d; [ ! -e d/a ] || cat d/a"));
    }

    [Theory]
    [InlineData("chmod 555 d")]
    [InlineData("chmod 666 d/a; [ $(id -u) != 0 ] || chown 1234:5678 d/a")]
    public void WhatTheSystemAllows_IsWrittenThoughItCannotBeReplaced(string scene)
    {
        const string Describe = "ls -A d; stat -c '%a %u %g' d/a";
        string before = Shell($"mkdir d; echo old > d/a; {scene}; {Describe}");
        Assert.Equal("", SaveWithoutPrivileges("d/a"));
        Assert.Equal((before, 3), (Shell(Describe), Npy.Load(_scratch["d/a"]).Length));
    }

    [Fact]
    public void AFailedSave_LeavesEverythingAsItWas()
    {
        Shell("echo old > a; ln a b; ln -s absent dangling; ln -s loop loop; ln -s no/folder lost; mkdir d");
        foreach (string name in new[] { "a", "new", "dangling" })
        {
            Refused<IOException>("gone", () => Npy.Save(_scratch[name], new DenseTensor<int>(new NpyTests.FailingMemory().Memory, [1_000_000])));
        }

        Assert.All(["loop", "lost", "no/a", "a/b", "new/"], name => Assert.ThrowsAny<IOException>(() => Npy.Save(_scratch[name], A(1))));
        Assert.Throws<UnauthorizedAccessException>(() => Npy.Save(_scratch["d"], A(1)));
        Assert.Equal("old\na\nb\nd\ndangling\nloop\nlost\n", Shell("cat a; ls -A"));
    }

    /// <summary>Root may write anything, so it first gives up its capabilities.</summary>
    private string SaveWithoutPrivileges(string name)
    {
        string[] command = ["dotnet", Path.Join(AppContext.BaseDirectory, "Densor.Plugin.dll"), "save", _scratch[name], "3"];
        return (Environment.IsPrivilegedProcess ? Run("setpriv", ["--bounding-set=-all", "--inh-caps=-all", .. command]) : Run(command[0], command[1..])).Text;
    }

    private string Shell(string script)
    {
        (int code, string text) = Run("sh", ["-ec", script], _scratch.Folder, ("LC_ALL", "C"));
        Assert.True(code == 0, text);
        return text;
    }
}
