using Densor.Vision;

namespace Densor.Benchmarks.Workloads;

/// <summary>From a vision model's output to detections and to labels.</summary>
internal static class Outputs
{
    /// <summary>A YOLOv8 output, of which a share of the anchors is above the confidence.</summary>
    public static Contest Yolo(int classes, int anchors, double share)
    {
        const double Confidence = 0.25, Threshold = 0.7;
        Tensor<float> centres = Data.Values<float>(2, anchors) * 5, sizes = Data.Values<float>(2, anchors) + 30;
        DenseTensor<float> scores = Data.Values<float>(classes, anchors) / 600;
        int confident = (int)(anchors * share);
        scores[Data.Positions<long>(classes, confident), Data.Positions<long>(anchors, confident)] = (Data.Values<float>(confident) / 170) + 0.26;
        DenseTensor<float> output = Tensor.Concat([centres, sizes, scores]);
        Tensor? boxes = null;
        return new(() => boxes = Detections.FromYolo(output, YoloHead.V8, classes, Confidence, Threshold).Boxes, () => boxes!)
        {
            Python = ("detection.yolo", new() { ["output"] = output, ["confidence"] = Confidence, ["threshold"] = Threshold }),
            Allocates = true,
        };
    }

    public static Contest Labels(Tensor<float> logits, int height, int width)
    {
        var preprocessor = ImagePreprocessor.Stretch(512, 512, Resampling.TorchBilinear);
        Tensor? labels = null;
        return new(() => labels = preprocessor.LabelsToSource(logits, height, width), () => labels!)
        {
            Python = ("detection.labels", new() { ["logits"] = logits }),
            // PyTorch rounds its sums otherwise, which decides a near tie.
            DifferingShare = 1e-4,
            Allocates = true,
        };
    }
}
