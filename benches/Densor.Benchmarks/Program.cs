// Run by scripts/bench, from the checkout's root. Arguments are patterns for workload and section names.
using System.IO.Enumeration;
using System.Text.Json;
using Densor.Benchmarks;

if (args is ["--first-call"])
{
    double milliseconds = Limits.FirstCall();
    Console.WriteLine(milliseconds);
    return 0;
}

bool Wanted(string name) => args.Length == 0 || args.Any(pattern => FileSystemName.MatchesSimpleExpression(pattern, name));
Workload[] Chosen(string section, Workload[] workloads, string prefix = "") =>
    [.. workloads.Where(workload => Wanted(section) || Wanted(prefix + workload.Name))];

NumSharp.np.multithreading(true, Environment.ProcessorCount);
using var python = new PythonPeers();
var report = new Report();
report.Paragraph(Report.Machine(python));
int headingLength = report.ToString().Length;

List<Outcome> outcomes = [];
void Contests(string title, string section, Workload[] workloads) => report.Table(title, Report.OutcomeHeader, Chosen(section, workloads), workload =>
{
    outcomes.Add(Race.Run(workload, python));
    return Report.Cells(outcomes[^1]);
});

Contests("Clamp, index and layout", "core", Catalogue.Core);
if (outcomes.Count == Catalogue.Core.Length)
{
    report.Paragraph($"The geometric mean of these ratios is {Math.Exp(outcomes.Average(outcome => Math.Log(outcome.Ratio))):F2}.");
}

Contests("Calls that only .NET has", "dotnet", Catalogue.DotNet);
Contests("Pipeline operations", "pipeline", Catalogue.Pipeline);
string chart = JsonSerializer.Serialize(outcomes.Select(outcome => new { name = outcome.Workload.Name, ratio = outcome.Ratio }));
Contests("Neighbours", "neighbours", Catalogue.Neighbours);

report.Table(
    "Ten times the size",
    ["Workload", "Densor's time grows", "The copy's grows", "Ratio (at most 1.5)", "Memory beyond input and output"],
    OperatingSystem.IsLinux() ? Chosen("growth", [.. Catalogue.Core, .. Catalogue.Pipeline], "growth/") : [],
    workload => Limits.Growth(workload, python));
report.Table(
    "One caller for each core",
    ["Workload", "Throughput over that with `MaxThreads = 1` (at least 0.9)"],
    Chosen("crowd", [.. Catalogue.Core.Where(workload => workload.Name is "clamp-1m" or "clamp-boxes" or "rows" or "mask" or "detections" or "pixels")], "crowd/"),
    Limits.Crowd);
if (Wanted("first-call"))
{
    report.Paragraph($"### Start-up\n\nA new process takes {Limits.ColdStart():F1} ms to load Densor, create its first tensor and clamp it.");
}

if (report.ToString().Length == headingLength)
{
    Console.Error.WriteLine($"error: no workload or section matches {string.Join(' ', args)}; see the top of scripts/bench");
    return 2;
}

if (args.Length == 0)
{
    const string Page = "docs/performance.md", Marker = "<!-- scripts/bench writes the rest of this page. -->\n";
    File.WriteAllText(Page, File.ReadAllText(Page).Split(Marker)[0] + Marker + report);
    File.WriteAllText(Path.Join(Directory.CreateDirectory("artifacts").FullName, "ratios.json"), chart);
}

return 0;
