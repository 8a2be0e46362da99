// Run by scripts/bench, from the checkout's root, which describes the arguments. It turns a revision into a folder of libraries.
using Densor.Benchmarks;

if (args is ["--first-call"])
{
    double milliseconds = Limits.FirstCall();
    Console.WriteLine(milliseconds);
    return 0;
}

switch (args)
{
    case ["--alone", .. var patterns] when new Commands(patterns) is { PicksWorkloads: true } commands:
        commands.Alone();
        return 0;
    case ["--against", var folder, .. var patterns] when new Commands(patterns) is { PicksWorkloads: true } commands:
        commands.Against(folder);
        return 0;
    case [] or [not ("--alone" or "--against"), ..] when new Commands(args) is { PicksWorkloads: true } or { PicksReports: true }:
        new Commands(args).BesidePeers();
        return 0;
    default:
        Console.Error.WriteLine($"error: no workload or group matches {string.Join(' ', args)}; see the top of scripts/bench");
        return 2;
}
