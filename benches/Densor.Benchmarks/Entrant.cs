using System.Diagnostics;

namespace Densor.Benchmarks;

/// <summary>Something to time. <c>Time</c> gives the seconds of a call, in the best batch of a spell of so many seconds.</summary>
internal sealed record Entrant(string Peer, Func<double, double> Time)
{
    /// <summary>Calls are timed in batches at least this long, so that reading the clock costs nothing.</summary>
    public const double BatchSeconds = 0.001;

    public static Entrant Of(Contender contender) => new(contender.Peer, seconds =>
    {
        (double best, long batch, long spell) = (double.MaxValue, 1, Stopwatch.GetTimestamp());
        while (best == double.MaxValue || Stopwatch.GetElapsedTime(spell).TotalSeconds < seconds)
        {
            long start = Stopwatch.GetTimestamp();
            contender.Repeat(batch);
            double elapsed = Stopwatch.GetElapsedTime(start).TotalSeconds;
            if (elapsed < BatchSeconds)
            {
                batch *= 2;
            }
            else
            {
                best = Math.Min(best, elapsed / batch);
            }
        }

        // Threads that spin after their work must not slow the next entrant.
        Thread.Sleep(5);
        return best;
    });
}
