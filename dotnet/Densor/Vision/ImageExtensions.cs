using Densor.Native;

namespace Densor.Vision;

/// <summary>Resizes images and float maps. An image is <c>[height, width, channels]</c>, in any layout.</summary>
public static partial class ImageExtensions
{
    /// <summary>Resizes an image of 1 to 4 channels, each on its own, to the very pixels that a Python library gives.</summary>
    /// <exception cref="ArgumentException">The tensor is no such image, or a side is not from 1 to 1,048,576.</exception>
    public static DenseTensor<byte> Resize(this Tensor<byte> image, int height, int width, Resampling resampling)
    {
        Borrowed source = Checks.Image(image);
        Resampling code = Checks.Defined(resampling);
        DenseTensor<byte> result = DenseTensor<byte>.Unwritten([Checks.Side(height), Checks.Side(width), image.Dimensions[2]]);
        Kernels.Resize(source, code, result.Borrow());
        return result;
    }

    /// <inheritdoc cref="Resize(Tensor{byte}, int, int, Resampling)"/>
    /// <remarks>The destination gives the size. It has the image's channels and any layout, and may overlap the image.</remarks>
    public static void Resize(this Tensor<byte> image, Resampling resampling, Tensor<byte> destination) =>
        Kernels.Resize(Checks.Image(image), Checks.Defined(resampling), Checks.Image(destination));
}
