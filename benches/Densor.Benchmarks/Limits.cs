using System.Diagnostics;
using System.Globalization;

namespace Densor.Benchmarks;

/// <summary>The measurements that have no peer: growth with size, many callers at once, and start-up.</summary>
internal static class Limits
{
    private const int Factor = 10;

    /// <summary>How much Densor's time and the copy's grow at ten times the size, and the memory that a call adds.</summary>
    public static string[] Growth(Workload workload, PythonPeers python)
    {
        Dictionary<string, double> Times(Contest contest)
        {
            Entrant densor = Entrant.Of(contest.Densor);
            Race.WarmUp([densor]);
            return Race.Medians([densor, .. python.LoadCopy(contest.CopyBytes)]);
        }

        Dictionary<string, double> small = Times(workload.Prepare(1));
        Contest contest = workload.Prepare(Factor);
        Dictionary<string, double> large = Times(contest);
        double Grows(string peer) => large[peer] / small[peer];

        GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        File.WriteAllText("/proc/self/clear_refs", "5");
        long before = PeakBytes();
        contest.Densor.Repeat(1);
        long added = PeakBytes() - before - (contest.Allocates ? Data.Bytes((dynamic)contest.Densor.Result()) : 0);
        double growth = Grows(Contest.DensorName), copy = Grows(PythonPeers.Copy);
        return [$"`{workload.Name}`", $"{growth:F1}", $"{copy:F1}", $"{growth / copy:F2}", $"{Math.Max(0, added) / (2.0 * contest.CopyBytes):P1}"];
    }

    /// <summary>The throughput of one caller for each core, with the pool and with <c>MaxThreads = 1</c>.</summary>
    public static string[] Crowd(Workload workload)
    {
        int all = TensorRuntime.MaxThreads;
        Contender[] callers = [.. Enumerable.Range(0, Environment.ProcessorCount).Select(_ => workload.Prepare(1).Densor)];
        Entrant With(string name, int maxThreads) => new(name, seconds =>
        {
            TensorRuntime.MaxThreads = maxThreads;
            Task<double>[] times = [.. callers.Select(caller => Task.Factory.StartNew(() => MeanSeconds(caller, 5 * seconds), TaskCreationOptions.LongRunning))];
            return 1 / times.Sum(time => 1 / time.Result);
        });
        Dictionary<string, double> times = Race.Medians([With("pool", all), With("alone", 1)]);
        TensorRuntime.MaxThreads = all;
        return [$"`{workload.Name}`", $"{times["alone"] / times["pool"]:F2}"];
    }

    /// <summary>The median milliseconds of <see cref="FirstCall"/> in new processes.</summary>
    public static double ColdStart()
    {
        static double Once()
        {
            using Process child = Process.Start(new ProcessStartInfo("dotnet", [typeof(Limits).Assembly.Location, "--first-call"]) { RedirectStandardOutput = true })!;
            return double.Parse(child.StandardOutput.ReadToEnd(), CultureInfo.InvariantCulture);
        }

        return Enumerable.Range(0, 9).Select(_ => Once()).Order().ElementAt(4);
    }

    /// <summary>Milliseconds to load both libraries, compile the methods, create a tensor and clamp it.</summary>
    public static double FirstCall()
    {
        static void Call() => new DenseTensor<float>([4, 4]).Clamp(0, 1);
        long start = Stopwatch.GetTimestamp();
        Call();
        return Stopwatch.GetElapsedTime(start).TotalMilliseconds;
    }

    /// <summary>A mean, since a caller's best batch would be one that the other callers sat out.</summary>
    private static double MeanSeconds(Contender caller, double seconds)
    {
        (long calls, long start) = (0, Stopwatch.GetTimestamp());
        double elapsed;
        do
        {
            caller.Repeat(1);
            calls++;
        }
        while ((elapsed = Stopwatch.GetElapsedTime(start).TotalSeconds) < seconds);
        return elapsed / calls;
    }

    private static long PeakBytes()
    {
        string line = File.ReadLines("/proc/self/status").First(line => line.StartsWith("VmHWM:", StringComparison.Ordinal));
        return 1024 * long.Parse(line["VmHWM:".Length..^"kB".Length], CultureInfo.InvariantCulture);
    }
}
