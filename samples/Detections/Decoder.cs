using Densor;
using Densor.Vision;

namespace YoloSample;

public static class Decoder
{
    /// <summary>What made the detector's input from the photograph: <c>Preprocessor.Run(photo)</c>.</summary>
    public static ImagePreprocessor Preprocessor { get; } = ImagePreprocessor.Letterbox(640, 640);

    /// <summary>The objects in a photograph of this size, best first: corners as [n, 4], scores and classes.</summary>
    public static (Tensor<float> Boxes, Tensor<float> Scores, Tensor<long> Classes) Decode(
        Tensor<float> output, int height, int width, float threshold = 0.25f, int most = 10)
    {
        if (output.Dimensions is not [1, > 4, _])
        {
            throw new InvalidDataException($"shape [{string.Join(", ", output.Dimensions.ToArray())}] is not [1, 4 + classes, candidates]");
        }

        // One row for each candidate that some class scores above the threshold.
        Tensor<float> all = output[0, ..].Transpose(0, 1);
        Tensor<float> candidates = all[all[.., 4..].Max(axis: 1) > threshold];

        Tensor<float> boxes = Boxes.Convert(candidates[.., ..4], BoxFormat.Cxcywh, BoxFormat.Xyxy);
        Tensor<float> scores = candidates[.., 4..].Max(axis: 1);
        Tensor<long> classes = candidates[.., 4..].ArgMax(axis: 1);
        Tensor<long> kept = Boxes.Nms(boxes, scores, iouThreshold: 0.45, classes, most);
        return (Preprocessor.ToSource(boxes[kept], height, width), scores[kept], classes[kept]);
    }
}
