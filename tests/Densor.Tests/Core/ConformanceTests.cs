using Densor.Probe.Conformance;

namespace Densor.Tests;

public class ConformanceTests
{
    private static readonly string[] Files = [InCheckout("tests/conformance/cases.jsonl.gz"), InCheckout("tests/conformance/pipeline.jsonl.gz")];
    private static readonly ILookup<string, Case> Cases = Files.SelectMany(Case.ReadAll).ToLookup(item => item["op"].Text);

    public static TheoryData<string> Operations => [.. Cases.Select(group => group.Key)];

    [Theory]
    [MemberData(nameof(Operations))]
    public void EveryCase_Passes(string operation) =>
        Assert.All(Cases[operation], item => Assert.True(Judge.FaultOf(item) is var fault && fault is null, $"{item.Id}: {fault}"));

    [Theory]
    [InlineData("DENSOR_THREADS", "1", "1 threads")]
    [InlineData("DENSOR_SIMD", "scalar", "scalar")]
    [InlineData("DENSOR_SIMD", "sse2", "threads")]
    [InlineData("DENSOR_SIMD", "avx2", "threads")]
    public void EveryCase_PassesUnder(string name, string value, string shown)
    {
        (int code, string text) = RunProgram("Densor.Probe", ["conformance", .. Files], null, (name, value));
        Assert.Contains("9000 passed, 0 failed", text);
        Assert.Contains(shown, text);
        Assert.Equal(0, code);
    }

    [Theory]
    [InlineData("""{"expect":{"dtype":"f32","shape":[1],"data":"AAAAAA=="}}""")]
    [InlineData("""{"expect":{"dtype":"f32","shape":[],"data":"AAAAgA=="}}""")]
    [InlineData("""{"error":"argument"}""")]
    public void AWrongZeroShapeOrError_IsCaught(string outcome)
    {
        const string NegativeZero = """{"op":"cast","to":"f32","input":{"dtype":"f32","shape":[1],"data":"AAAAgA=="},""";
        Assert.NotNull(Judge.FaultOf(new Case(System.Text.Json.JsonDocument.Parse(NegativeZero + outcome[1..]).RootElement)));
    }
}
