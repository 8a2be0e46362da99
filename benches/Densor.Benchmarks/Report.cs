using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;

namespace Densor.Benchmarks;

/// <summary>Markdown, written a line at a time as the results come.</summary>
internal sealed class Report(TextWriter writer)
{
    private const string Page = "docs/performance.md", Marker = "<!-- scripts/bench writes the rest of this page. -->\n";

    public static string[] OutcomeHeader => ["Job", "What", "Ratio", Contest.DensorName, "Fastest peer"];

    public static string Machine(PythonPeers python)
    {
        string? cpu = OperatingSystem.IsLinux() ? File.ReadLines("/proc/cpuinfo").FirstOrDefault(line => line.StartsWith("model name", StringComparison.Ordinal)) : null;
        return $"Measured on {Environment.ProcessorCount} cores of {cpu?.Split(':')[1].Trim() ?? "a CPU"} ({TensorRuntime.SimdLevel}), " +
            $"{RuntimeInformation.OSDescription}, {RuntimeInformation.FrameworkDescription}, {python.Versions}. Times are microseconds.";
    }

    public static string Microseconds(double seconds) => (seconds * 1e6).ToString(seconds < 1e-6 ? "F3" : seconds < 1e-4 ? "F1" : "N0", null);

    public static string PeerTime(KeyValuePair<string, double> peer) => $"{peer.Key} {Microseconds(peer.Value)}";

    public static string[] Cells(Outcome outcome) =>
        [$"`{outcome.Workload.Name}`", outcome.Workload.What, $"{outcome.Ratio:F2}", Microseconds(outcome.Densor), PeerTime(outcome.Peers[0])];

    /// <summary>Rewrites the end of the manual's page, and the figures that its chart is drawn from.</summary>
    public static void Publish(string machine, List<(Group Group, Outcome[] Outcomes)> results)
    {
        using var text = new StringWriter(new StringBuilder(File.ReadAllText(Page).Split(Marker)[0] + Marker)) { NewLine = "\n" };
        var page = new Report(text);
        page.Paragraph(machine);
        foreach ((Group group, Outcome[] outcomes) in results)
        {
            page.Table(group.Title, OutcomeHeader, outcomes, Cells);
            page.Mean(outcomes);
        }

        File.WriteAllText(Page, text.ToString());
        var ratios = results.ToDictionary(result => result.Group.Title, result => result.Outcomes.ToDictionary(outcome => outcome.Workload.Name, outcome => outcome.Ratio));
        File.WriteAllText(Path.Join(Directory.CreateDirectory("artifacts").FullName, "ratios.json"), JsonSerializer.Serialize(ratios));
    }

    public void Paragraph(string text)
    {
        writer.WriteLine();
        writer.WriteLine(text);
    }

    public void Mean(Outcome[] outcomes) => Mean(outcomes.Select(outcome => (outcome.Workload.Name, outcome.Ratio)).ToList());

    /// <summary>With the lowest and the highest job, so that one outlier cannot pass for the group.</summary>
    public void Mean(List<(string Name, double Ratio)> jobs)
    {
        (string Name, double Ratio) lowest = jobs.MinBy(job => job.Ratio), highest = jobs.MaxBy(job => job.Ratio);
        double mean = Race.GeometricMean(jobs.Select(job => job.Ratio));
        Paragraph($"Geometric mean: **{mean:F2}**, from `{lowest.Name}` at {lowest.Ratio:F2} to `{highest.Name}` at {highest.Ratio:F2}.");
    }

    /// <summary>A table of a row for each item, unless there are none.</summary>
    public void Table<T>(string title, string[] header, T[] items, Func<T, string[]> row)
    {
        if (items.Length > 0)
        {
            Paragraph($"### {title}");
            writer.WriteLine();
            Row(header);
            Row([.. header.Select(_ => "---")]);
            Array.ForEach(items, item => Row(row(item)));
        }
    }

    private void Row(string[] cells) => writer.WriteLine($"|{string.Join('|', cells)}|");
}
