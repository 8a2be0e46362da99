using System.IO.Enumeration;
using Densor.Benchmarks.Groups;

namespace Densor.Benchmarks;

/// <summary>The ways to run the workloads that some patterns pick. No pattern picks the published groups.</summary>
internal sealed class Commands(string[] patterns)
{
    private readonly Report _report = new(Console.Out);

    /// <summary>Whether the patterns pick any workload with peers.</summary>
    public bool PicksWorkloads => Group.All.Any(group => Chosen(group).Length > 0);

    /// <summary>Whether they pick any of the reports that have no peer.</summary>
    public bool PicksReports => Growing.Length + Crowded.Length > 0 || Wanted("first-call");

    private Workload[] Growing => OperatingSystem.IsLinux() ? Chosen("growth", [.. new Core().Workloads, .. new Pipeline().Workloads]) : [];

    private Workload[] Crowded =>
        Chosen("crowd", [.. new Core().Workloads.Where(workload => workload.Name is "clamp-1m" or "clamp-boxes" or "rows" or "mask" or "detections" or "pixels")]);

    public void BesidePeers()
    {
        NumSharp.np.multithreading(true, Environment.ProcessorCount);
        using var python = new PythonPeers();
        string machine = Report.Machine(python);
        _report.Paragraph(machine);
        List<(Group, Outcome[])> results = [];
        foreach (Group group in Group.All)
        {
            List<Outcome> outcomes = [];
            _report.Table(group.Title, [.. Report.OutcomeHeader, "Other peers"], Chosen(group), workload =>
            {
                Outcome outcome = Race.Run(workload, python);
                outcomes.Add(outcome);
                return [.. Report.Cells(outcome), string.Join("; ", outcome.Peers[1..].Select(Report.PeerTime))];
            });
            if (outcomes.Count == group.Workloads.Length)
            {
                _report.Mean([.. outcomes]);
                results.Add((group, [.. outcomes]));
            }
        }

        _report.Table(
            "Ten times the size",
            ["Job", "Densor's time grows", "A copy's grows", "Ratio", "Memory beyond input and output"],
            Growing,
            workload => Limits.Growth(workload, python));
        _report.Table("One caller for each core", ["Job", "Throughput over that with `MaxThreads = 1`"], Crowded, Limits.Crowd);
        if (Wanted("first-call"))
        {
            _report.Paragraph($"### Start-up\n\nA new process takes {Limits.ColdStart():F1} ms to load Densor, create its first tensor and clamp it.");
        }

        if (patterns.Length == 0)
        {
            Report.Publish(machine, results);
        }
    }

    public void Alone()
    {
        foreach (Group group in Group.All)
        {
            _report.Table(group.Title, ["Job", "What", "Microseconds"], Chosen(group), workload =>
            {
                Entrant[] densor = [Entrant.Of(workload.Prepare(1).Densor)];
                Race.WarmUp(densor);
                return [$"`{workload.Name}`", workload.What, Report.Microseconds(Race.Medians(densor)[Contest.DensorName])];
            });
        }
    }

    /// <summary>Times this build and the one in <paramref name="folder"/> in turns.</summary>
    public void Against(string folder)
    {
        const string Old = "old";
        folder = Path.GetFullPath(folder);
        string program = typeof(Commands).Assembly.Location;
        // A job whose calls have new signatures runs as that build's own benchmark spelled it.
        OtherBuild ours = new(folder, program), theirs = new(folder, Path.Join(folder, Path.GetFileName(program)));
        foreach (Group group in Group.All)
        {
            List<(string, double)> ratios = [];
            _report.Table(group.Title, ["Job", "Old time over new", "Old, µs", "New, µs"], Chosen(group), workload =>
            {
                if ((ours.Enter(Old, workload.Name) ?? theirs.Enter(Old, workload.Name)) is not { } old)
                {
                    return [$"`{workload.Name}`", "not in the old build", "", ""];
                }

                Entrant[] both = [old, Entrant.Of(workload.Prepare(1).Densor)];
                Race.WarmUp(both);
                Dictionary<string, double> times = Race.Medians(both);
                (double before, double after) = (times[Old], times[Contest.DensorName]);
                ratios.Add((workload.Name, before / after));
                return [$"`{workload.Name}`", $"{before / after:F2}", Report.Microseconds(before), Report.Microseconds(after)];
            });
            if (ratios.Count > 0)
            {
                _report.Mean(ratios);
            }
        }
    }

    private bool Wanted(string name) => patterns.Any(pattern => FileSystemName.MatchesSimpleExpression(pattern, name));

    private Workload[] Chosen(Group group) =>
        [.. group.Workloads.Where(workload => patterns.Length == 0 ? group.Published : Wanted(group.Name) || Wanted(workload.Name))];

    private Workload[] Chosen(string report, Workload[] workloads) => [.. workloads.Where(workload => Wanted(report) || Wanted($"{report}/{workload.Name}"))];
}
