using Densor.Benchmarks.Workloads;

namespace Densor.Benchmarks.Groups;

/// <summary>Calls that have no peer in Python.</summary>
internal sealed class DotNet() : Group("dotnet", "Calls that only .NET has", order: 100)
{
    public override bool Published => false;

    public override Workload[] Workloads =>
    [
        new("clamp-16", "16 elements: the cost of a call", s => Clamps.Tiny(16 * s)),
        new("totensor", "`float[720,720,3].ToTensor()`", s => Layouts.ToTensor(720 * s, 720, reverseStride: false)),
        new("totensor-reverse", "the same with `reverseStride`", s => Layouts.ToTensor(720 * s, 720, reverseStride: true)),
        new("indexer", "all of [1,3,224,224] as `t[0, c, y, x]`", s => Layouts.Indexer(224 * s, 224)),
    ];
}
