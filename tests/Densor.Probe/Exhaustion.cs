namespace Densor.Probe;

/// <summary>Asks for results that a heap of 64 MiB cannot hold, and sees what each failure leaves behind.</summary>
internal static class Exhaustion
{
    private const int Rounds = 50;

    public static string Report()
    {
        Tensor<float> one = Tensor.Ones<float>(1), huge = one.Expand(1 << 26), sorted = one.Expand(7 << 20);
        Tensor<long> positions = Tensor.Zeros<long>(1).Expand(1 << 26);
        // The sort's values fit, and are pinned when its positions do not.
        Func<object>[] calls = [() => huge + 1, () => (huge.Lazy() * 2).Evaluate(), () => one[positions], () => huge.CumSum(0), () => sorted.Sort()];
        (long bytes, long pinned) = AfterCollecting();
        int refused = Enumerable.Range(0, Rounds).Sum(_ => calls.Count(RunsOutOfMemory));
        (long bytesAfter, long pinnedAfter) = AfterCollecting();
        return $"{refused} of {Rounds * calls.Length} refused, {Math.Max(0, bytesAfter - bytes) >> 20} MiB and {Math.Max(0, pinnedAfter - pinned)} pins left, then {(one + 1).Item()}";
    }

    private static bool RunsOutOfMemory(Func<object> call)
    {
        try
        {
            call();
            return false;
        }
        catch (OutOfMemoryException failure)
        {
            // The runtime's own, and not one that was made from a status.
            return !failure.Message.Contains("result", StringComparison.Ordinal);
        }
    }

    private static (long Bytes, long Pinned) AfterCollecting()
    {
        long bytes = GC.GetTotalMemory(forceFullCollection: true);
        return (bytes, GC.GetGCMemoryInfo().PinnedObjectsCount);
    }
}
