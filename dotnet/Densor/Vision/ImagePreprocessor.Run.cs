using Densor.Native;

namespace Densor.Vision;

public sealed unsafe partial class ImagePreprocessor
{
    /// <summary>The height and width of the result for an image of this size.</summary>
    /// <exception cref="ArgumentException">A side of the image or of the result is not from 1 to 1,048,576.</exception>
    public (int Height, int Width) OutputSize(int height, int width)
    {
        Plan plan = _plan;
        int* size = stackalloc int[2];
        Kernels.PreprocessedSize(&plan, Checks.Side(height), Checks.Side(width), size);
        return (size[0], size[1]);
    }

    /// <summary>A model's input, <c>[1, 3, height, width]</c>, from an image that is grey or RGB, with or without alpha.</summary>
    /// <remarks>
    /// Transparency is laid on white. Grey is repeated, unless the configuration is that of a model of one channel: the result then has one.
    /// </remarks>
    /// <exception cref="ArgumentException">
    /// The tensor is no such image, its alpha is zero everywhere although it has colour, or a side is not from 1 to 1,048,576.
    /// </exception>
    public DenseTensor<float> Run(Tensor<byte> image) => RunNew([image], nameof(image));

    /// <summary>A batch, <c>[count, 3, height, width]</c>, of what <see cref="Run(Tensor{byte})"/> gives for each image.</summary>
    /// <remarks>A configuration with <c>do_pad</c> adds zeros below and to the right of the smaller results. See <see cref="PixelMask(ReadOnlySpan{Tensor{byte}})"/>.</remarks>
    /// <exception cref="ArgumentException">There is no image, one is refused, or the results differ in size and are not padded.</exception>
    public DenseTensor<float> Run(ReadOnlySpan<Tensor<byte>> images) => RunNew(images, nameof(images));

    /// <inheritdoc cref="Run(Tensor{byte})"/>
    /// <remarks>
    /// The destination has the result's shape and any layout: for NHWC, pass <c>input.Permute(0, 3, 1, 2)</c>. For grey images it may have one channel or three.
    /// It holds floats of any type, which are computed as <c>float</c>, or, if there is no mean or std, bytes, which are the pixels themselves.
    /// A refused call leaves it as it was.
    /// </remarks>
    public void Run<T>(Tensor<byte> image, Tensor<T> destination) => RunInto([image], nameof(image), Tensor.Destination(destination));

    /// <inheritdoc cref="Run(ReadOnlySpan{Tensor{byte}})"/>
    /// <inheritdoc cref="Run{T}(Tensor{byte}, Tensor{T})" path="/remarks"/>
    public void Run<T>(ReadOnlySpan<Tensor<byte>> images, Tensor<T> destination) => RunInto(images, nameof(images), Tensor.Destination(destination));

    /// <summary>DETR's <c>pixel_mask</c> for the batch of these images, <c>[count, height, width]</c>: 1 on an image, and 0 on padding.</summary>
    /// <inheritdoc cref="Run(ReadOnlySpan{Tensor{byte}})" path="/exception"/>
    public DenseTensor<long> PixelMask(ReadOnlySpan<Tensor<byte>> images)
    {
        Plan plan = _plan;
        using TensorList list = Listed(images, nameof(images));
        return Kernels.PixelMask<long>(&plan, list.Items, list.Count);
    }

    /// <inheritdoc cref="PixelMask(ReadOnlySpan{Tensor{byte}})"/>
    /// <remarks>The destination has the result's shape and any layout.</remarks>
    public void PixelMask(ReadOnlySpan<Tensor<byte>> images, Tensor<long> destination)
    {
        Plan plan = _plan;
        using TensorList list = Listed(images, nameof(images));
        Kernels.PixelMask(&plan, list.Items, list.Count, Tensor.Destination(destination));
    }

    private static TensorList Listed(scoped ReadOnlySpan<Tensor<byte>> images, string name)
    {
        foreach (Tensor<byte> image in images)
        {
            Checks.Image(image, name);
        }

        return TensorList.Of(images, name);
    }

    private DenseTensor<float> RunNew(ReadOnlySpan<Tensor<byte>> images, string name)
    {
        Plan plan = _plan;
        using TensorList list = Listed(images, name);
        return Kernels.Preprocess<float>(&plan, list.Items, list.Count);
    }

    private void RunInto(ReadOnlySpan<Tensor<byte>> images, string name, scoped in Borrowed destination)
    {
        Plan plan = _plan;
        using TensorList list = Listed(images, name);
        Kernels.Preprocess(&plan, list.Items, list.Count, destination);
    }
}
