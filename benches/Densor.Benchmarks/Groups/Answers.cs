using Densor.Benchmarks.Workloads;

namespace Densor.Benchmarks.Groups;

/// <summary>From a model's output to an answer, and to the next model's input.</summary>
internal sealed class Answers() : Group("answers", "From an output to an answer", order: 45)
{
    public override Workload[] Workloads =>
    [
        new("face", "`Warp` of 1080p to 112 x 112", () => Frames.Face(Pictures.Photo(1080, 1920), 112)),
        new("page", "`Warp` of 1080p to 1000 x 1400 by a perspective", () => Frames.Page(Pictures.Photo(1080, 1920), 1400, 1000)),
        new("nv12", "1080p to RGB", () => Frames.Nv12(1080, 1920)),
        new("regions", "blobs in 960 x 960; new", () => Frames.Regions(960)),
    ];
}
