using Densor.Benchmarks.Workloads;
using Densor.Vision;

namespace Densor.Benchmarks.Groups;

/// <summary>From a photograph to a model's input, and from its output to masks and boxes.</summary>
internal sealed class Images() : Group("vision", "Images and boxes", order: 40)
{
    public override Workload[] Workloads =>
    [
        new("classify", "a 1080p frame: shortest edge 256 by `TorchBicubic`, crop 224, normalise", () => Pictures.Classify(Pictures.Photo(1080, 1920))),
        new("letterbox", "a 1080p frame to [1,3,640,640] by `OpenCvLinear`", () => Pictures.Letterbox(Pictures.Photo(1080, 1920), 640)),
        new("shrink", "[3000,4000,3] to [384,512,3] by `PillowBicubic`", () => Pictures.Resize(Pictures.Photo(3000, 4000), 384, 512, Resampling.PillowBicubic)),
        new("enlarge", "[480,640,3] to [800,1066,3] by `TorchBilinear`", () => Pictures.Resize(Pictures.Photo(480, 640), 800, 1066, Resampling.TorchBilinear)),
        new("masks", "`Interpolate` [1,20,160,160] to 640 x 640, bilinear", () => Pictures.Interpolate(Data.Values<float>(1, 20, 160, 160), 640, 640, Interpolation.Bilinear)),
        new("nms", "5,000 boxes in a square of 720, threshold 0.5; new", () => Pictures.Nms(5000, 720)),
    ];
}
