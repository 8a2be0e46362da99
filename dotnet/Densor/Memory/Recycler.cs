using System.Runtime.CompilerServices;

namespace Densor;

/// <summary>Reuses the arrays of large results that nothing can reach any more.</summary>
/// <remarks>
/// .NET frees a large array only in a full collection, and then returns its pages, so that filling the next one
/// costs mostly page faults. A <see cref="Lease"/> is small, so the cheapest collection finds it dead, and that proves
/// its array unused: memory that has been exposed to any other holder is withdrawn.
/// </remarks>
internal static class Recycler
{
    /// <summary>Arrays from this size on go to the large-object heap.</summary>
    public const int LeastBytes = 85_000;

    private const int HoldMilliseconds = 5000;

    /// <summary>The most that all slots hold together.</summary>
    private static readonly long MostBytes = Math.Min(128 << 20, GC.GetGCMemoryInfo().TotalAvailableMemoryBytes / 32);

    private static readonly Lock Gate = new();

    /// <summary>Oldest first, as is <see cref="Free"/>.</summary>
    private static readonly List<Slot> Lent = [];
    private static readonly List<Slot> Free = [];
    private static readonly Pacer Pacer = new();
    private static long _bytes;
    private static bool _watching;

    /// <summary>Storage for <paramref name="length"/> elements without references. It holds old data.</summary>
    /// <param name="length">The number of elements.</param>
    /// <param name="spare">How many more the array may have.</param>
    /// <param name="fresh">Whether the array has just been allocated.</param>
    public static Storage<T> Take<T>(int length, int spare, out bool fresh)
    {
        long bytes = (long)length * Unsafe.SizeOf<T>();
        if (bytes <= MostBytes && TakeFree(typeof(T[]), length, spare) is (Slot slot, Array used))
        {
            fresh = false;
            return new Storage<T>((T[])used, length, Lend(slot, used));
        }

        fresh = true;
        T[] array = GC.AllocateUninitializedArray<T>(length);
        return new Storage<T>(array, length, bytes <= MostBytes ? Lend(new Slot(array, bytes), array) : null);
    }

    private static (Slot Slot, Array Array)? TakeFree(Type type, int length, int spare)
    {
        // The newest is the likeliest to be in cache.
        (Slot, Array)? Newest()
        {
            for (int i = Free.Count - 1; i >= 0; i--)
            {
                Slot slot = Free[i];
                if (slot.Length >= length && slot.Length - length <= spare && slot.Type == type && slot.Array is { } array)
                {
                    Remove(Free, i);
                    Pacer.Reused(slot.Bytes);
                    return (slot, array);
                }
            }

            return null;
        }

        lock (Gate)
        {
            Pacer.Pace(static () =>
            {
                Sweep();
                return Lent.Sum(static slot => slot.Bytes);
            });
            return Newest() ?? (Sweep() ? Newest() : null);
        }
    }

    private static Lease Lend(Slot slot, Array array)
    {
        Lease lease = slot.Lend(array);
        lock (Gate)
        {
            while (_bytes + slot.Bytes > MostBytes)
            {
                Remove(Free.Count > 0 ? Free : Lent, 0);
            }

            Lent.Add(slot);
            _bytes += slot.Bytes;
            if (!_watching)
            {
                _ = new CollectionWatch();
                _watching = true;
            }
        }

        return lease;
    }

    private static void Remove(List<Slot> slots, int index)
    {
        _bytes -= slots[index].Bytes;
        slots.RemoveAt(index);
    }

    /// <summary>Frees the slots whose lease has died, and forgets those without an array. Tells whether it freed any.</summary>
    private static bool Sweep()
    {
        static bool Forget(Slot slot)
        {
            bool empty = slot.Array is null;
            _bytes -= empty ? slot.Bytes : 0;
            return empty;
        }

        static bool Release(Slot slot)
        {
            bool ended = !slot.IsLent;
            if (ended)
            {
                Free.Add(slot);
            }

            return ended;
        }

        Free.RemoveAll(Forget);
        Lent.RemoveAll(Forget);
        return Lent.RemoveAll(Release) > 0;
    }

    /// <summary>Lets the next full collection free every array that is not lent again before it.</summary>
    private static void LetGo()
    {
        lock (Gate)
        {
            Lent.ForEach(static slot => slot.Hold = null);
            Free.ForEach(static slot => slot.Hold = null);
            _watching = false;
        }
    }

    /// <summary>
    /// Calls <see cref="LetGo"/> at a collection some seconds on, or at the first full one that blocks, as when
    /// the application asks for it or memory is short.
    /// </summary>
    private sealed class CollectionWatch
    {
        private readonly long _until = Environment.TickCount64 + HoldMilliseconds;
        private readonly long _blocking = LastBlocking;

        ~CollectionWatch()
        {
            try
            {
                if (Environment.TickCount64 >= _until || LastBlocking != _blocking)
                {
                    LetGo();
                    return;
                }
            }
            catch (OutOfMemoryException)
            {
                // An exception that left a finalizer would end the process. The next collection tries again.
            }

            GC.ReRegisterForFinalize(this);
        }

        private static long LastBlocking => GC.GetGCMemoryInfo(GCKind.FullBlocking).Index;
    }
}
