using Densor.Vision;
using static Densor.Benchmarks.Workloads.Pictures;

namespace Densor.Benchmarks.Groups;

/// <summary>Other layouts, sizes and rules than those of <see cref="Images"/>, where a cliff would show.</summary>
internal sealed class ImageNeighbours() : Group("vision-neighbours", "Neighbours of images and boxes", order: 140)
{
    public override bool Published => false;

    public override Workload[] Workloads =>
    [
        new("classify-bgra", "from BGRA", () => Classify(Photo(1080, 1920, 4)[.., .., TensorIndex.Slice(2, null, -1)])),
        new("classify-planes", "from planes", () => Classify(Photo(3, 1080, 1920).Permute(1, 2, 0))),
        new("classify-turned", "from a frame on its side", () => Classify(Photo(1920, 1080).Transpose(0, 1))),
        new("classify-mirrored", "from a mirrored frame", () => Classify(Photo(1080, 1920)[.., TensorIndex.Slice(step: -1)])),
        new("classify-small", "from [375,500,3]", () => Classify(Photo(375, 500))),
        new("letterbox-bgr", "from BGR", () => Letterbox(Photo(1080, 1920)[.., .., TensorIndex.Slice(step: -1)], 640)),
        new("letterbox-odd", "[1333,1001,3] to 640", () => Letterbox(Photo(1333, 1001), 640)),
        new("letterbox-large", "[3000,4000,3] to 416", () => Letterbox(Photo(3000, 4000), 416)),
        new("shrink-grey", "[3001,2003,1] to 777 x 501, `TorchBicubic`", () => Resize(Photo(3001, 2003, 1), 777, 501, Resampling.TorchBicubic)),
        new("shrink-tall", "[4001,1003,3] to 300 x 300, `PillowLanczos`", () => Resize(Photo(4001, 1003), 300, 300, Resampling.PillowLanczos)),
        new("shrink-linear", "[1080,1920,3] to 500 x 900, `OpenCvLinear`", () => Resize(Photo(1080, 1920), 500, 900, Resampling.OpenCvLinear)),
        new("shrink-nearest", "[1080,1920,3] to 224 x 224", () => Resize(Photo(1080, 1920), 224, 224, Resampling.Nearest)),
        new("enlarge-tiny", "[32,32,3] to 48 x 48, `TorchBicubic`", () => Resize(Photo(32, 32), 48, 48, Resampling.TorchBicubic)),
        new("masks-bicubic", "[1,1,518,686] to 1080 x 1920", () => Interpolate(Data.Values<float>(1, 1, 518, 686), 1080, 1920, Interpolation.Bicubic)),
        new("masks-nearest", "[1,20,160,160] to 640 x 640", () => Interpolate(Data.Values<float>(1, 20, 160, 160), 640, 640, Interpolation.Nearest)),
        new("masks-last", "[1,21,130,130], channels last, to 513 x 513", () => Interpolate(Data.Values<float>(1, 130, 130, 21).Permute(0, 3, 1, 2), 513, 513, Interpolation.Bilinear)),
        new("masks-tiny", "[50,256,7,7] to 14 x 14", () => Interpolate(Data.Values<float>(50, 256, 7, 7), 14, 14, Interpolation.Bilinear)),
        new("masks-shrink", "[1,3,1080,1920] to 224 x 224", () => Interpolate(Data.Values<float>(1, 3, 1080, 1920), 224, 224, Interpolation.Bilinear)),
        new("nms-few", "200 boxes in a square of 300", () => Nms(200, 300)),
        new("nms-sparse", "10,000 boxes in a square of 8,000", () => Nms(10_000, 8000)),
    ];
}
