using Densor.Benchmarks.Workloads;

namespace Densor.Benchmarks.Groups;

/// <summary>From a model's output to an answer, and to the next model's input.</summary>
internal sealed class Answers() : Group("answers", "From an output to an answer", order: 45)
{
    public override Workload[] Workloads =>
    [
        new("yolo", "`FromYolo` of [84,8400], 2% above the confidence; new", () => Outputs.Yolo(80, 8400, 0.02)),
        new("labels", "`LabelsToSource` of [150,128,128] to 853 x 1280; new", () => Outputs.Labels(Data.Values<float>(150, 128, 128), 853, 1280)),
        new("face", "`Warp` of 1080p to 112 x 112", () => Frames.Face(Pictures.Photo(1080, 1920), 112)),
        new("page", "`Warp` of 1080p to 1000 x 1400 by a perspective", () => Frames.Page(Pictures.Photo(1080, 1920), 1400, 1000)),
        new("nv12", "1080p to RGB", () => Frames.Nv12(1080, 1920)),
        new("regions", "blobs in 960 x 960; new", () => Frames.Regions(960)),
    ];
}
