using Densor.Native;

namespace Densor.Vision;

/// <summary>Resizes images and float maps. An image is <c>[height, width, channels]</c>, in any layout.</summary>
public static partial class ImageExtensions
{
    /// <summary>Resizes an image of 1 to 4 channels to the very pixels that a Python library gives.</summary>
    /// <remarks>Pillow takes the last of 2 or 4 channels for alpha, and weighs the others by it. The other libraries resize each channel on its own.</remarks>
    /// <exception cref="ArgumentException">
    /// The tensor is no such image; a side is not from 1 to 1,048,576; Pillow is to weigh colours by an alpha that is zero everywhere;
    /// or torchvision is to widen a huge image over 64 times while it shrinks the height as much.
    /// </exception>
    public static DenseTensor<byte> Resize(this Tensor<byte> image, int height, int width, Resampling resampling) =>
        Kernels.Resize<byte>(Checks.Image(image), Checks.Side(height), Checks.Side(width), resampling);

    /// <inheritdoc cref="Resize(Tensor{byte}, int, int, Resampling)"/>
    /// <remarks>The destination gives the size. It has the image's channels and any layout, and may overlap the image.</remarks>
    public static void Resize(this Tensor<byte> image, Resampling resampling, Tensor<byte> destination)
    {
        Borrowed result = Checks.Image(destination);
        Kernels.Resize(Checks.Image(image), destination.Dimensions[0], destination.Dimensions[1], resampling, result);
    }
}
