using System.Runtime.InteropServices;
using System.Text;
using Densor.Benchmarks.Workloads;

namespace Densor.Benchmarks;

/// <summary>Markdown, printed as it is written.</summary>
internal sealed class Report
{
    private static readonly string[] Peers = ["PyTorch", "NumPy", Peer.NumSharp, Peer.Numerics, Peer.OnnxRuntime, Peer.Loop, PythonPeers.Copy];

    private readonly StringBuilder _text = new();

    public static string[] OutcomeHeader => ["Workload", "What", "Ratio", "Target", "", Contest.DensorName, .. Peers];

    public static string Machine(PythonPeers python)
    {
        string? cpu = OperatingSystem.IsLinux() ? File.ReadLines("/proc/cpuinfo").FirstOrDefault(line => line.StartsWith("model name", StringComparison.Ordinal)) : null;
        return $"Measured on {Environment.ProcessorCount} cores of {cpu?.Split(':')[1].Trim() ?? "a CPU"} ({TensorRuntime.SimdLevel}), " +
            $"{RuntimeInformation.OSDescription}, {RuntimeInformation.FrameworkDescription}, {python.Versions}. Times are microseconds.";
    }

    public static string[] Cells(Outcome outcome)
    {
        string Time(string peer) => !outcome.Times.TryGetValue(peer, out double seconds) ? ""
            : (seconds * 1e6).ToString(seconds < 1e-6 ? "F3" : seconds < 1e-4 ? "F1" : "N0", null);
        return [$"`{outcome.Workload.Name}`", outcome.Workload.What, $"{outcome.Ratio:F2}", $"{outcome.Workload.Target}", outcome.Verdict, Time(Contest.DensorName), .. Peers.Select(Time)];
    }

    public void Paragraph(string text) => Line($"\n{text}");

    /// <summary>A table of a row for each item, unless there are none.</summary>
    public void Table<T>(string title, string[] header, T[] items, Func<T, string[]> row)
    {
        if (items.Length > 0)
        {
            Line($"\n### {title}\n");
            Row(header);
            Row([.. header.Select(_ => "---")]);
            Array.ForEach(items, item => Row(row(item)));
        }
    }

    public override string ToString() => _text.ToString();

    private void Row(string[] cells) => Line($"| {string.Join(" | ", cells)} |");

    private void Line(string text)
    {
        Console.WriteLine(text);
        _text.Append(text).Append('\n');
    }
}
