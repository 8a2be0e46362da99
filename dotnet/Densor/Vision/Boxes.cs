using Densor.Native;

namespace Densor.Vision;

/// <summary>The operations of <c>torchvision.ops</c> on boxes of shape <c>[count, 4]</c>, in any layout.</summary>
public static class Boxes
{
    /// <summary>The same boxes in another format.</summary>
    /// <exception cref="ArgumentException">The shape is not <c>[count, 4]</c>.</exception>
    public static DenseTensor<float> Convert(Tensor<float> boxes, BoxFormat from, BoxFormat to) =>
        Kernels.ConvertBoxes<float>(Checks.Boxes(boxes), from, to);

    /// <inheritdoc cref="Convert(Tensor{float}, BoxFormat, BoxFormat)"/>
    /// <remarks>The destination has the shape of the boxes and any layout, and may overlap them.</remarks>
    public static void Convert(Tensor<float> boxes, BoxFormat from, BoxFormat to, Tensor<float> destination) =>
        Kernels.ConvertBoxes(Checks.Boxes(boxes), from, to, Tensor.Destination(destination));

    /// <summary>Intersection over union of every pair of xyxy boxes: a row for each of <paramref name="first"/>.</summary>
    /// <remarks>Two boxes of no area give NaN, as does a box that holds NaN.</remarks>
    /// <exception cref="ArgumentException">A shape is not <c>[count, 4]</c>.</exception>
    public static DenseTensor<float> Iou(Tensor<float> first, Tensor<float> second) => Kernels.Iou<float>(Checks.Boxes(first), Checks.Boxes(second));

    /// <inheritdoc cref="Iou(Tensor{float}, Tensor{float})"/>
    /// <remarks>The destination has the result's exact shape and any layout, and may overlap the boxes.</remarks>
    public static void Iou(Tensor<float> first, Tensor<float> second, Tensor<float> destination) =>
        Kernels.Iou(Checks.Boxes(first), Checks.Boxes(second), Tensor.Destination(destination));

    /// <summary>Non-maximum suppression: the positions of the boxes that stay, best first.</summary>
    /// <param name="boxes">The xyxy boxes. One that holds NaN stays, and drops no other.</param>
    /// <param name="scores">A score for each. Boxes are visited by falling score, the lower position first on a tie. NaN is greatest.</param>
    /// <param name="iouThreshold">A box is dropped if its IoU with a kept box of its class is above this.</param>
    /// <param name="classes">Any number for each box, or null for one class.</param>
    /// <param name="maxKept">The search ends once so many stay.</param>
    /// <exception cref="ArgumentException">The shapes do not agree, the threshold is NaN, or <paramref name="maxKept"/> is negative.</exception>
    public static DenseTensor<long> Nms(
        Tensor<float> boxes, Tensor<float> scores, double iouThreshold, Tensor<long>? classes = null, int maxKept = int.MaxValue)
    {
        ArgumentNullException.ThrowIfNull(scores);
        ArgumentOutOfRangeException.ThrowIfNegative(maxKept);
        return Kernels.Nms<long>(Checks.Boxes(boxes), scores.Borrow(), classes is null ? default : classes.Borrow(), iouThreshold, (uint)maxKept);
    }
}
