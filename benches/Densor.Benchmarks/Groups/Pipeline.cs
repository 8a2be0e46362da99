using Densor.Benchmarks.Workloads;

namespace Densor.Benchmarks.Groups;

/// <summary>The steps before and after a model.</summary>
internal sealed class Pipeline() : Group("pipeline", "Pipeline operations", order: 110)
{
    public override bool Published => false;

    public override Workload[] Workloads =>
    [
        new("normalize", "u8 [1080,1920,4] to f32 [3,1080,1920]", s => Pipelines.Normalize(1080 * s, 1920, 4)),
        new("softmax", "[1,151936]", s => Pipelines.Softmax([1, 151936 * s], 1)),
        new("top-50", "[1,151936]", s => Pipelines.TopK(1, 151936 * s, 50)),
        new("argmax", "axis 1 of [1,80,8400]", s => Pipelines.ArgMax([1, 80, 8400 * s], 1)),
        new("mean", "axis 1 of [32,128,384]", s => Pipelines.Mean([32 * s, 128, 384], 1)),
    ];
}
