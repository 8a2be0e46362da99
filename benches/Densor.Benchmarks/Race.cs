using System.Runtime;

namespace Densor.Benchmarks;

/// <summary>Each peer's time on a workload, in seconds.</summary>
internal sealed record Outcome(Workload Workload, Dictionary<string, double> Times)
{
    public double Densor => Times[Contest.DensorName];

    /// <summary>The fastest first.</summary>
    public KeyValuePair<string, double>[] Peers => [.. Times.Where(time => time.Key != Contest.DensorName).OrderBy(time => time.Value)];

    public double Ratio => Peers[0].Value / Densor;
}

internal static class Race
{
    private const int Rounds = 5, MostWarmUps = 6;
    private const double SpellSeconds = 0.03, WarmUpSeconds = 0.25;

    /// <summary>Checks that every peer gives Densor's result, then times them all.</summary>
    public static Outcome Run(Workload workload, PythonPeers python)
    {
        Contest contest = workload.Prepare(1);
        // The peers are made first, while every destination is still unwritten.
        Contender[] contenders = [.. contest.Peers()];
        contest.Densor.Repeat(1);
        Tensor expected = contest.Densor.Result();
        void Check(string peer, Tensor result)
        {
            double absolute = contest.PeerTolerances.GetValueOrDefault(peer, contest.AbsoluteTolerance);
            if (Difference(expected, result, contest.Tolerance, absolute, contest.DifferingShare) is { } difference)
            {
                throw new InvalidDataException($"{workload.Name}: {peer} and Densor differ: {difference}");
            }
        }

        foreach (Contender peer in contenders)
        {
            peer.Repeat(1);
            Check(peer.Peer, peer.Result());
        }

        // Before the warm-up, which would change the result of a job that accumulates.
        Entrant[] inPython = [.. python.Load(contest, expected, Check)];
        Entrant[] compiled = [Entrant.Of(contest.Densor), .. contenders.Select(Entrant.Of)];
        WarmUp(compiled);
        return new Outcome(workload, Medians([.. compiled, .. inPython]));
    }

    /// <summary>Runs the entrants until the JIT compiler, which optimises in stages and after a delay, has been quiet for a whole turn.</summary>
    public static void WarmUp(Entrant[] entrants)
    {
        long compiled = -1;
        for (int turn = 0; turn < MostWarmUps && compiled != JitInfo.GetCompiledMethodCount(); turn++)
        {
            compiled = JitInfo.GetCompiledMethodCount();
            Array.ForEach(entrants, entrant => entrant.Time(WarmUpSeconds / entrants.Length));
        }
    }

    /// <summary>Times the entrants in turns, since a shared host's speed varies. A peer's time is the median round of its best entrant.</summary>
    public static Dictionary<string, double> Medians(Entrant[] entrants)
    {
        GC.Collect();
        List<double>[] rounds = [.. entrants.Select(_ => new List<double>())];
        for (int round = 0; round < Rounds; round++)
        {
            for (int i = 0; i < entrants.Length; i++)
            {
                rounds[i].Add(entrants[i].Time(SpellSeconds));
            }
        }

        return entrants.Zip(rounds, (entrant, times) => (entrant.Peer, Median: times.Order().ElementAt(Rounds / 2)))
            .GroupBy(entry => entry.Peer).ToDictionary(peer => peer.Key, peer => peer.Min(entry => entry.Median));
    }

    public static double GeometricMean(IEnumerable<double> ratios) => Math.Exp(ratios.Average(Math.Log));

    private static string? Difference(Tensor expected, Tensor actual, double relative, double absolute, double differingShare)
    {
        static string Kind(Tensor tensor) => $"{tensor.ElementType} [{string.Join(',', tensor.Dimensions.ToArray())}]";
        if (Kind(actual) != Kind(expected))
        {
            return $"{Kind(actual)} against {Kind(expected)}";
        }

        double[] want = Flat((dynamic)expected), got = Flat((dynamic)actual);
        double allowed = absolute + (relative == 0 ? 0 : relative * want.Where(double.IsFinite).Select(Math.Abs).DefaultIfEmpty().Max());
        int differing = 0;
        for (int i = 0; i < want.Length; i++)
        {
            if (!got[i].Equals(want[i]) && !(Math.Abs(want[i] - got[i]) <= allowed) && ++differing > differingShare * want.Length)
            {
                return $"{got[i]} against {want[i]} at element {i}, where {allowed} is allowed";
            }
        }

        return null;
    }

    private static double[] Flat<T>(Tensor<T> tensor) => tensor[TensorIndex.Ellipsis].To<double>().Buffer.ToArray();
}
