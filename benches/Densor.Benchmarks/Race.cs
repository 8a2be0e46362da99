using System.Diagnostics;

namespace Densor.Benchmarks;

/// <summary>Something to time. <c>Time</c> gives the mean seconds of a call, over at least so many seconds of them.</summary>
internal sealed record Entrant(string Peer, Func<double, double> Time)
{
    public static Entrant Of(Contender contender) => new(contender.Peer, seconds =>
    {
        contender.Repeat(1);
        (long calls, long start) = (0, Stopwatch.GetTimestamp());
        double elapsed;
        do
        {
            long batch = 1 + (calls / 4);
            contender.Repeat(batch);
            calls += batch;
        }
        while ((elapsed = Stopwatch.GetElapsedTime(start).TotalSeconds) < seconds);
        return elapsed / calls;
    });
}

/// <summary>The best time of each peer on a workload, in seconds.</summary>
internal sealed record Outcome(Workload Workload, Dictionary<string, double> Times)
{
    public double Densor => Times[Contest.DensorName];

    public KeyValuePair<string, double> Fastest => Times.Where(time => Race.IsRival(time.Key)).MinBy(time => time.Value);

    public double Ratio => Fastest.Value / Densor;

    public string Verdict => Ratio >= Workload.Target ? "met"
        : Times.TryGetValue(PythonPeers.Copy, out double copy) && Densor < 1.1 * copy ? "met: at the copy"
        : "**missed**";
}

internal static class Race
{
    private const int Rounds = 9, CloseRounds = 20;
    private const double TurnSeconds = 0.04;

    public static bool IsRival(string peer) => peer is not (Contest.DensorName or PythonPeers.Copy);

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
            if (!Agree(expected, result, contest.Tolerance))
            {
                throw new InvalidDataException($"{workload.Name}: {peer} gives\n{result}\nbut Densor gives\n{expected}");
            }
        }

        foreach (Contender peer in contenders)
        {
            peer.Repeat(1);
            Check(peer.Peer, peer.Result());
        }

        return new Outcome(workload, Best([Entrant.Of(contest.Densor), .. contenders.Select(Entrant.Of), .. python.Load(contest, expected, Check)]));
    }

    /// <summary>Times the entrants in turns, since a shared host's speed varies, and keeps each peer's best turn.</summary>
    public static Dictionary<string, double> Best(Entrant[] entrants)
    {
        GC.Collect();
        double[] best = [.. entrants.Select(_ => double.MaxValue)];
        double Least(Func<string, bool> peers) => best.Where((_, i) => peers(entrants[i].Peer)).Min();
        // A spelling that is far behind the same peer's best cannot come to count, nor later a peer far behind the fastest.
        bool MayCount(int i, int round) => round < 4
            || best[i] < 2 * Least(round >= Rounds && IsRival(entrants[i].Peer) ? IsRival : peer => peer == entrants[i].Peer);
        for (int round = 0; round < CloseRounds; round++)
        {
            for (int i = 0; i < entrants.Length; i++)
            {
                if (MayCount(i, round))
                {
                    best[i] = Math.Min(best[i], entrants[i].Time(TurnSeconds));
                    // Threads that spin after their work must not slow the next entrant.
                    Thread.Sleep(10);
                }
            }
        }

        return entrants.Zip(best).GroupBy(pair => pair.First.Peer).ToDictionary(peer => peer.Key, peer => peer.Min(pair => pair.Second));
    }

    private static bool Agree(Tensor expected, Tensor actual, double tolerance)
    {
        if (expected.ElementType != actual.ElementType || !expected.Dimensions.SequenceEqual(actual.Dimensions))
        {
            return false;
        }

        Memory<double> want = Flat((dynamic)expected), got = Flat((dynamic)actual);
        double allowed = tolerance * System.Numerics.Tensors.TensorPrimitives.Max<double>(want.Span);
        for (int i = 0; i < want.Length; i++)
        {
            if (!(Math.Abs(want.Span[i] - got.Span[i]) <= allowed))
            {
                return false;
            }
        }

        return true;
    }

    private static Memory<double> Flat<T>(Tensor<T> tensor) => tensor[TensorIndex.Ellipsis].To<double>().Buffer;
}
