using Densor;

namespace Detections;

public static class Decoder
{
    /// <summary>The best candidates above a score, best first: corners as [n, 4], scores and classes.</summary>
    public static (Tensor<float> Boxes, Tensor<float> Scores, Tensor<long> Classes) Decode(
        Tensor<float> output, float threshold = 0.25f, int width = 640, int height = 640, int most = 10)
    {
        if (output.Dimensions is not [1, > 4, _])
        {
            throw new InvalidDataException($"shape [{string.Join(", ", output.Dimensions.ToArray())}] is not [1, 4 + classes, candidates]");
        }

        // One row for each candidate that some class scores above the threshold.
        Tensor<float> candidates = output[0, ..].Transpose(0, 1);
        Tensor<float> kept = candidates[candidates[.., 4..].Max(axis: 1) > threshold];

        (Tensor<float> scores, Tensor<long> order) = kept[.., 4..].Max(axis: 1).TopK(Math.Min(most, kept.Dimensions[0]));
        Tensor<float> best = kept[order];

        // Centre and size to corners, within the image.
        Tensor<float> centre = best[.., ..2], half = best[.., 2..4] / 2;
        DenseTensor<float> boxes = Tensor.Concat([centre - half, centre + half], axis: 1);
        boxes.ClampInPlace(min: 0, max: new float[] { width, height, width, height });
        return (boxes, scores, best[.., 4..].ArgMax(axis: 1));
    }
}
