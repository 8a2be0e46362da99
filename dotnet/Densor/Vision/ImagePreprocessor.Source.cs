using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor.Vision;

// The way back from a model's input to the photograph, whose size is `height` and `width`.
public sealed unsafe partial class ImagePreprocessor
{
    /// <summary>Maps xyxy boxes in the model's pixels back to a photograph of this size, and clips them to it. NaN stays NaN.</summary>
    /// <exception cref="ArgumentException">
    /// The shape is not <c>[count, 4]</c>, or a side is not from 1 to 1,048,576. Or the boxes can only be fractions, since they
    /// are not all zero and none is outside -1 to 2: those are for <see cref="Detections.FromDetr"/>.
    /// </exception>
    public DenseTensor<float> ToSource(Tensor<float> boxes, int height, int width)
    {
        Source source = SourceOf(height, width);
        return Kernels.BoxesToSource<float>(Checks.Boxes(boxes), &source);
    }

    /// <inheritdoc cref="ToSource(Tensor{float}, int, int)"/>
    /// <remarks>The destination has the shape of the boxes and any layout, and may overlap them.</remarks>
    public void ToSource(Tensor<float> boxes, int height, int width, Tensor<float> destination)
    {
        Source source = SourceOf(height, width);
        Kernels.BoxesToSource(Checks.Boxes(boxes), &source, Tensor.Destination(destination));
    }

    /// <summary>
    /// Maps points in the model's pixels back to a photograph of this size. A point outside it stays outside.
    /// The last axis starts with x and y, and the rest of it, such as a visibility, is copied.
    /// </summary>
    /// <exception cref="ArgumentException">The last axis is shorter than 2, or a side is not from 1 to 1,048,576.</exception>
    public DenseTensor<float> PointsToSource(Tensor<float> points, int height, int width)
    {
        Source source = SourceOf(height, width);
        return Kernels.PointsToSource<float>(Given(points), &source);
    }

    /// <inheritdoc cref="PointsToSource(Tensor{float}, int, int)"/>
    /// <remarks>The destination has the shape of the points and any layout, and may overlap them.</remarks>
    public void PointsToSource(Tensor<float> points, int height, int width, Tensor<float> destination)
    {
        Source source = SourceOf(height, width);
        Kernels.PointsToSource(Given(points), &source, Tensor.Destination(destination));
    }

    /// <summary>
    /// Resizes the last two axes, which have any size and cover the model's input, to a photograph of this size.
    /// What lies over padding is left out, and the rest is resized by <see cref="Interpolation.Bilinear"/>.
    /// </summary>
    /// <exception cref="ArgumentException">
    /// This preprocessor crops, the maps have no height and width or have their channels last, or a side is not from 1 to 1,048,576.
    /// </exception>
    public DenseTensor<float> MapsToSource(Tensor<float> maps, int height, int width) => NewMaps(maps, SourceOf(height, width));

    /// <inheritdoc cref="MapsToSource(Tensor{float}, int, int)"/>
    /// <remarks>The destination has the result's exact shape and any layout, and may overlap the maps.</remarks>
    public void MapsToSource(Tensor<float> maps, int height, int width, Tensor<float> destination) =>
        WriteMaps(maps, SourceOf(height, width), destination);

    /// <inheritdoc cref="MapsToSource(Tensor{float}, int, int)"/>
    /// <remarks>This is for one image of a batch that was padded to a common size, below and to the right. The maps cover that size.</remarks>
    public DenseTensor<float> MapsToSource(Tensor<float> maps, int height, int width, int paddedHeight, int paddedWidth) =>
        NewMaps(maps, SourceOf(height, width, paddedHeight, paddedWidth));

    /// <inheritdoc cref="MapsToSource(Tensor{float}, int, int, int, int)"/>
    public void MapsToSource(Tensor<float> maps, int height, int width, int paddedHeight, int paddedWidth, Tensor<float> destination) =>
        WriteMaps(maps, SourceOf(height, width, paddedHeight, paddedWidth), destination);

    /// <summary>
    /// The class of each pixel of a photograph of this size, from <c>[..., classes, height, width]</c>. It is exactly
    /// <see cref="MapsToSource(Tensor{float}, int, int)"/> and then <c>ArgMax(-3)</c>, but the resized maps never exist.
    /// </summary>
    /// <exception cref="ArgumentException">
    /// This preprocessor crops, the logits have no classes, height and width or have their classes last, or a side is not from 1 to 1,048,576.
    /// </exception>
    public DenseTensor<int> LabelsToSource(Tensor<float> logits, int height, int width) => NewLabels(logits, SourceOf(height, width));

    /// <inheritdoc cref="LabelsToSource(Tensor{float}, int, int)"/>
    /// <remarks>The destination has the result's exact shape and any layout.</remarks>
    public void LabelsToSource(Tensor<float> logits, int height, int width, Tensor<int> destination) =>
        WriteLabels(logits, SourceOf(height, width), destination);

    /// <inheritdoc cref="LabelsToSource(Tensor{float}, int, int)"/>
    /// <remarks>This is for one image of a batch that was padded to a common size, below and to the right. The logits cover that size.</remarks>
    public DenseTensor<int> LabelsToSource(Tensor<float> logits, int height, int width, int paddedHeight, int paddedWidth) =>
        NewLabels(logits, SourceOf(height, width, paddedHeight, paddedWidth));

    /// <inheritdoc cref="LabelsToSource(Tensor{float}, int, int, int, int)"/>
    public void LabelsToSource(Tensor<float> logits, int height, int width, int paddedHeight, int paddedWidth, Tensor<int> destination) =>
        WriteLabels(logits, SourceOf(height, width, paddedHeight, paddedWidth), destination);

    private static DenseTensor<float> NewMaps(Tensor<float> maps, Source source) => Kernels.MapsToSource<float>(Given(maps), &source);

    private static void WriteMaps(Tensor<float> maps, Source source, Tensor<float> destination) =>
        Kernels.MapsToSource(Given(maps), &source, Tensor.Destination(destination));

    private static DenseTensor<int> NewLabels(Tensor<float> logits, Source source) => Kernels.LabelsToSource<int>(Given(logits), &source);

    private static void WriteLabels(Tensor<float> logits, Source source, Tensor<int> destination) =>
        Kernels.LabelsToSource(Given(logits), &source, Tensor.Destination(destination));

    private static Borrowed Given(Tensor<float> tensor, [CallerArgumentExpression(nameof(tensor))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(tensor, name);
        return tensor.Borrow();
    }

    private Source SourceOf(int height, int width) => new() { Plan = _plan, Height = (uint)Checks.Side(height), Width = (uint)Checks.Side(width) };

    private Source SourceOf(int height, int width, int paddedHeight, int paddedWidth) =>
        SourceOf(height, width) with { PaddedHeight = (uint)Checks.Side(paddedHeight), PaddedWidth = (uint)Checks.Side(paddedWidth) };
}
