// What the tests can only see from a process of its own: environment variables, start-up, idling and other platforms.
using System.Diagnostics;
using System.Runtime.InteropServices;
using Densor;
using Densor.Probe;
using Densor.Probe.Conformance;

try
{
    switch (args)
    {
        case ["conformance", .. string[] files]:
            return RunCases(files);
        case ["settings"]:
            Console.WriteLine($"{TensorRuntime.MaxThreads} {TensorRuntime.SimdLevel}");
            return 0;
        case ["audio-bits"]:
            Console.WriteLine(AudioProbes.Bits());
            return 0;
        case ["audio-hour"]:
            (long tensors, long growth) = AudioProbes.AnHour();
            Console.WriteLine($"{tensors} {growth}");
            return 0;
        case ["audio-file", string path]:
            Console.WriteLine(AudioProbes.LoadAt16Kilohertz(path));
            return 0;
        case ["out-of-memory"]:
            Console.WriteLine(Exhaustion.Report());
            return 0;
        case ["pool"]:
            WatchPool();
            return 0;
        default:
            Console.Error.WriteLine("usage: Densor.Probe conformance FILE... | settings | audio-bits | audio-hour | audio-file FILE | out-of-memory | pool");
            return 2;
    }
}
catch (Exception failure) when (failure is DllNotFoundException or InvalidOperationException)
{
    Console.WriteLine($"{failure.GetType().Name}: {failure.Message}");
    return 1;
}

static int RunCases(string[] files)
{
    (int passed, int failed) = (0, 0);
    foreach (Case item in files.SelectMany(Case.ReadAll))
    {
        if (Judge.FaultOf(item) is { } fault)
        {
            Console.WriteLine($"{item.Id}: {fault}");
            failed++;
        }
        else
        {
            passed++;
        }
    }

    Console.WriteLine($"{RuntimeInformation.RuntimeIdentifier}, {TensorRuntime.SimdLevel}, {TensorRuntime.MaxThreads} threads");
    Console.WriteLine($"{passed} passed, {failed} failed");
    return failed == 0 && passed > 0 ? 0 : 1;
}

// Prints the pool's threads after small calls and after a large one, then how often they ran while the process idled.
static void WatchPool()
{
    static string[] Pool() => [.. Directory.GetDirectories("/proc/self/task").Where(task => File.ReadAllText($"{task}/comm").StartsWith("densor-", StringComparison.Ordinal))];
    static string Activity() => string.Concat(Pool().Select(task => File.ReadAllText($"{task}/schedstat")));

    var small = new DenseTensor<float>([64, 64]);
    small.Clamp(0, 1)[small > 0].Sum(0);
    small.Permute(1, 0).To<Half>()[.., [1, 2]].Softmax();
    Thread.Sleep(100);
    Console.WriteLine(Pool().Length);

    new DenseTensor<float>(1 << 22).ClampInPlace(0, 1);
    var waiting = Stopwatch.StartNew();
    string before;
    do
    {
        before = Activity();
        Thread.Sleep(300);
    }
    while (before != Activity() && waiting.Elapsed.TotalSeconds < 20);
    Console.WriteLine(Pool().Length);
    Console.WriteLine(before == Activity() ? "idle" : "busy");
}
