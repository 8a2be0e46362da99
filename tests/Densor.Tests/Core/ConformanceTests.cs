using Densor.Probe.Conformance;

namespace Densor.Tests;

[Trait("Platforms", "All")]
public class ConformanceTests
{
    private static readonly string[] Files = Directory.GetFiles(InCheckout("tests/conformance"), "*.jsonl.gz");
    private static readonly ILookup<string, Case> Cases = Files.SelectMany(Case.ReadAll).ToLookup(item => item["op"].Text);

    public static TheoryData<string> Operations => [.. Cases.Select(group => group.Key)];

    [Theory]
    [MemberData(nameof(Operations))]
    public void EveryCase_Passes(string operation) =>
        Assert.All(Cases[operation], item => Assert.True(Judge.FaultOf(item) is var fault && fault is null, $"{item.Id}: {fault}"));

    [Fact]
    public void ACaseThatMustFail_ReachesItsDestinationForm()
    {
        Case item = Cases["index"].First(item => item.Find("error")?.Text == "index" && !LikelyShape.Of(item).SequenceEqual(item["input"]["shape"].Integers));
        Typed typed = Typed.Of(item["input"]["dtype"].Text);
        Assert.Equal([true, true], typed.Run(item, typed).Select(form => Record.Exception(form.Run) is IndexOutOfRangeException));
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
