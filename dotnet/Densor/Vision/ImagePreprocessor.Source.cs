using Densor.Native;

namespace Densor.Vision;

public sealed partial class ImagePreprocessor
{
    /// <summary>Maps xyxy boxes in the model's pixels back to a photograph of this size, and clips them to it. NaN stays NaN.</summary>
    /// <exception cref="ArgumentException">The shape is not <c>[count, 4]</c>, or a side is not from 1 to 1,048,576.</exception>
    public DenseTensor<float> ToSource(Tensor<float> boxes, int height, int width)
    {
        DenseTensor<float> result = DenseTensor<float>.Unwritten(Checks.Boxes(boxes).Dimensions);
        ToSource(boxes, height, width, result);
        return result;
    }

    /// <inheritdoc cref="ToSource(Tensor{float}, int, int)"/>
    /// <remarks>The destination has the shape of the boxes and any layout, and may overlap them.</remarks>
    public unsafe void ToSource(Tensor<float> boxes, int height, int width, Tensor<float> destination)
    {
        Plan plan = _plan;
        Kernels.BoxesToSource(Checks.Boxes(boxes), &plan, (uint)Checks.Side(height), (uint)Checks.Side(width), Tensor.Destination(destination));
    }
}
