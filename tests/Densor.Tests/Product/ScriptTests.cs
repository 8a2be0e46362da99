namespace Densor.Tests;

/// <summary>The scripts' functions, with shell functions standing in for the system's tools.</summary>
public class ScriptTests
{
    [Theory]
    [InlineData(1000, "", 1, "    sudo apt-get install --no-install-recommends one two\n")]
    [InlineData(1000, "1", 0, "ran sudo apt-get update")]
    [InlineData(0, "", 0, "ran apt-get update")]
    public void DebianPackages_AreInstalledOnlyByRootOrOnRequest(int user, string permission, int expectedCode, string words)
    {
        (int code, string text) = Bash($$"""
            id() { echo {{user}}; }; dpkg-query() { :; }; env() { echo ran env "$@"; }; sudo() { echo ran sudo "$@"; }; apt-get() { echo ran apt-get "$@"; }
            DENSOR_SUDO={{permission}} need_debian one two
            """);
        Assert.Contains(words, text);
        Assert.Equal((expectedCode, expectedCode == 0), (code, text.Contains("ran ", StringComparison.Ordinal)));
    }

    [Fact]
    public void EachPack_HasAHigherVersionThatIsNoPrerelease()
    {
        string text = Bash("date() { echo $at; }; for at in 20270109.000008 20270109.090000 20270109.235959 20270110.000000; do dated_version 0.1.0; done").Text;
        Assert.Equal("0.1.20270109.8\n0.1.20270109.90000\n0.1.20270109.235959\n0.1.20270110.0\n", text);
        Assert.Contains("--onnxruntime needs a version", Bash("scripts/pack --onnxruntime latest").Text);
    }

    [Fact]
    public void AJobThatFails_StopsThere_AndFailsTheScriptOnceTheOthersHaveEnded()
    {
        (int code, string text) = Bash("""
            source scripts/lib/jobs.sh
            breaks() { false; echo went on; }; works() { echo "worked on $1"; }
            begin breaks; begin works one; finish works; echo so far so good; begin works two; finish; echo the end
            """);
        Assert.Equal(1, code);
        Assert.StartsWith("worked on one\n", text);
        Assert.All(["so far so good", "worked on two", "error: failed: breaks\n"], words => Assert.Contains(words, text));
        Assert.DoesNotMatch("went on|the end", text);
    }

    [Theory]
    [InlineData("echo Total: 3", 0)]
    [InlineData("echo Total: 0", 1)]
    [InlineData("echo Total: 3; false", 1)]
    public void ATestProgram_MustPassAndHaveRunATest(string program, int expectedCode) =>
        Assert.Equal(expectedCode, Bash($"source scripts/lib/jobs.sh; source scripts/lib/dotnet_tests.sh; xunit sh -c '{program}'").Code);

    [Fact]
    public void TheNotices_HaveTheTextsOfTheRuntimesLicences()
    {
        (int code, string text) = Bash("source scripts/lib/notices.sh; rust_notices");
        Assert.SkipWhen(text.Contains("This Rust has no", StringComparison.Ordinal), "This Rust came without its licences.");
        Assert.Equal(0, code);
        Assert.All(
            ["The Rust Project Developers", "Permission is hereby granted", "TERMS AND CONDITIONS FOR USE", "LLVM Exceptions", "GCC RUNTIME LIBRARY EXCEPTION", "SIL OPEN FONT LICENSE"],
            words => Assert.Contains(words, text));
    }

    private static (int Code, string Text) Bash(string script)
    {
        Assert.SkipWhen(OperatingSystem.IsWindows(), "Its bash may be another system's.");
        return Run("bash", ["-c", $"source scripts/lib/common.sh\n{script}"], InCheckout(""));
    }
}
