using System.Diagnostics;
using System.Runtime;

namespace Densor;

/// <summary>Brings on the collections that show the <see cref="Recycler"/> which leases have died. Its lock guards this too.</summary>
/// <remarks>
/// Leases alone are too small to do that. So, as a rule, each round of reused arrays is charged to the runtime as young
/// garbage, which leaves the timing to it. But it waits for about a cache's worth, and a loop that does little but make
/// results would write each to cold memory. Such a burst gets a young collection for each round, while that pays.
/// </remarks>
internal sealed class Pacer
{
    /// <summary>Few enough bytes of arrays to stay in cache, and enough to be worth a collection.</summary>
    private const long RoundBytes = 8 << 20;

    /// <summary>A round with fewer bytes a second has done enough else to leave them cold anyway.</summary>
    private const double LeastRate = 2e9;

    /// <summary>A round in which the process allocates more has other objects, which a collection would age early.</summary>
    private const long MostAllocated = 256 << 10;

    /// <summary>Roughly the seconds saved on a byte that is neither cold nor charged.</summary>
    private const double Saving = 50e-12;

    /// <summary>Where collections never pay, one in so many rounds still tries.</summary>
    private const int LongestWait = 4096;

    private long _reused, _allocated, _started;
    private int _collections, _thread;
    private bool _shared;

    /// <summary>The bytes of the results that outlived the last collection here.</summary>
    private long _survivors;

    /// <summary>Rounds until the next try, and what that becomes if it does not pay.</summary>
    private int _wait, _nextWait;

    /// <summary>Any other mode asks for fewer pauses, and a collection would end a region without any.</summary>
    private static bool MayCollect => !GCSettings.IsServerGC && GCSettings.LatencyMode is GCLatencyMode.Interactive or GCLatencyMode.Batch;

    public void Reused(long bytes) => _reused += bytes;

    /// <summary>Comes before each search for a free array.</summary>
    /// <param name="sweep">Frees the slots whose lease has died, and gives the bytes that are still lent.</param>
    public void Pace(Func<long> sweep)
    {
        _shared |= _thread != Environment.CurrentManagedThreadId;
        if (GC.CollectionCount(0) == _collections)
        {
            if (_reused < RoundBytes)
            {
                return;
            }

            _wait = Math.Max(_wait - 1, 0);
            if (_wait == 0 && IsBurst() && MayCollect)
            {
                Collect(sweep);
            }
            else
            {
                Charge(_reused);
            }
        }

        (_reused, _allocated, _started) = (0, GC.GetTotalAllocatedBytes(), Stopwatch.GetTimestamp());
        (_collections, _thread, _shared) = (GC.CollectionCount(0), Environment.CurrentManagedThreadId, false);
    }

    /// <summary>Allocates young garbage, which is never written, up to the next collection.</summary>
    private static void Charge(long bytes)
    {
        const int Piece = Recycler.LeastBytes - 1000;
        for (int before = GC.CollectionCount(0); bytes > 0 && GC.CollectionCount(0) == before; bytes -= Piece)
        {
            GC.KeepAlive(GC.AllocateUninitializedArray<byte>((int)Math.Min(bytes, Piece)));
        }
    }

    private bool IsBurst() => !_shared
        && _reused >= LeastRate * Stopwatch.GetElapsedTime(_started).TotalSeconds
        && GC.GetTotalAllocatedBytes() - _allocated <= MostAllocated;

    private void Collect(Func<long> sweep)
    {
        long start = Stopwatch.GetTimestamp(), lent = _survivors + _reused;
        // Each collection of generation 0 alone would leave a nearly empty region in generation 1, and slow the next.
        GC.Collect(1);
        _survivors = sweep();
        bool paid = Stopwatch.GetElapsedTime(start).TotalSeconds < Saving * Math.Min(lent - _survivors, _reused);
        (_wait, _nextWait) = paid ? (0, _nextWait / 2) : (_nextWait, Math.Min((2 * _nextWait) + 1, LongestWait));
    }
}
