using Densor.Vision;

namespace Densor.Benchmarks.Workloads;

/// <summary>Work on images, maps and boxes. The peers get the same values in row-major order.</summary>
internal static class Pictures
{
    public static readonly float[] Mean = [0.485f, 0.456f, 0.406f], Std = [0.229f, 0.224f, 0.225f];

    public static DenseTensor<byte> Photo(int height, int width, int channels = 3)
    {
        var photo = new DenseTensor<byte>([height, width, channels]);
        new Random(1).NextBytes(photo.Buffer.Span);
        return photo;
    }

    public static Contest Classify(Tensor<byte> photo)
    {
        (int edge, int size) = (256, 224);
        ImagePreprocessor preprocessor = ImagePreprocessor.CenterCrop(edge, size, Resampling.TorchBicubic).WithNormalization(Mean, Std);
        var input = new DenseTensor<float>([1, 3, size, size]);
        return new(() => preprocessor.Run(photo, input), () => input)
        {
            Python = ("vision.classify", new() { ["photo"] = photo, ["edge"] = edge, ["mean"] = Mean, ["std"] = Std }),
            AbsoluteTolerance = 1e-5,
        };
    }

    public static Contest Letterbox(Tensor<byte> photo, int size)
    {
        var preprocessor = ImagePreprocessor.Letterbox(size, size);
        var input = new DenseTensor<float>([1, 3, size, size]);
        return new(() => preprocessor.Run(photo, input), () => input) { Python = ("vision.letterbox", new() { ["photo"] = photo }), AbsoluteTolerance = 1e-6 };
    }

    public static Contest Resize(Tensor<byte> photo, int height, int width, Resampling resampling)
    {
        var resized = new DenseTensor<byte>([height, width, photo.Dimensions[2]]);
        bool pillows = resampling is Resampling.PillowBilinear or Resampling.PillowBicubic or Resampling.PillowLanczos;
        return new(() => photo.Resize(resampling, resized), () => resized)
        {
            Python = ("vision.resize", new() { ["photo"] = photo, ["resampling"] = $"{resampling}" }),
            // The two libraries round differently. Pillow may also take the passes in the other order, and clip between them.
            PeerTolerances = { [pillows ? "torchvision" : "Pillow"] = 16 },
        };
    }

    public static Contest Interpolate(Tensor<float> maps, int height, int width, Interpolation mode)
    {
        var resized = new DenseTensor<float>([.. maps.Dimensions[..^2], height, width]);
        return new(() => maps.Interpolate(mode, alignCorners: false, resized), () => resized)
        {
            Python = ("vision.interpolate", new() { ["maps"] = maps, ["mode"] = $"{mode}" }),
            Tolerance = 1e-5,
        };
    }

    /// <summary>Boxes with sides of 30 to 120 pixels, within a square.</summary>
    public static Contest Nms(int count, int square)
    {
        const double Threshold = 0.5;
        Tensor<float> corners = Data.Values<float>(count, 2) * ((square - 120) / 120.0), scores = Data.Values<float>(count);
        Tensor<float> boxes = Tensor.Concat([corners, corners + (Data.Values<float>(count, 2) * 0.75) + 30], axis: 1);
        Tensor? kept = null;
        return new(() => kept = Boxes.Nms(boxes, scores, Threshold), () => kept!)
        {
            Python = ("vision.nms", new() { ["boxes"] = boxes, ["scores"] = scores, ["threshold"] = Threshold }),
            Allocates = true,
        };
    }
}
