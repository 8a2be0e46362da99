using System.Runtime.InteropServices;

namespace Densor.Tests.Vision;

public sealed class SimdLevelTests
{
    public const string Expected = "DENSOR_TEST_EXPECTED_SIMD";

    /// <summary>This process covers the best level that the CPU has.</summary>
    public static TheoryData<string> LowerLevels => ["scalar", RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? "neon" : "sse2"];

    [Theory]
    [Trait("Speed", "Slow")]
    [MemberData(nameof(LowerLevels))]
    public void TheRecordedAnswers_HoldAtEachLevel(string level)
    {
        (int code, string text) = RunProgram("Densor.Tests", ["-class", typeof(RecordedAnswerTests).FullName!], null, ("DENSOR_SIMD", level), (Expected, level));
        Assert.True(code == 0, text);
        Assert.Matches("Total: [1-9]", text);
    }
}
