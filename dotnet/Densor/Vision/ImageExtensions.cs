using Densor.Native;

namespace Densor.Vision;

/// <summary>Resizes images and float maps. An image is <c>[height, width, channels]</c>, in any layout.</summary>
public static class ImageExtensions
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

    /// <summary>Resizes the last two axes of floats, as PyTorch's <c>interpolate</c> does without antialiasing.</summary>
    /// <remarks>
    /// With <paramref name="alignCorners"/>, the centres of the corner elements meet, and not their outer edges.
    /// A NaN or an infinity spreads to each result that reads it, even with a weight of zero.
    /// </remarks>
    /// <exception cref="ArgumentException">
    /// The rank is below 2, a height or a width is below 1, the elements are not floats, or <see cref="Interpolation.Nearest"/> is to align corners.
    /// </exception>
    public static DenseTensor<T> Interpolate<T>(this Tensor<T> maps, int height, int width, Interpolation mode, bool alignCorners = false)
    {
        Interpolation code = CheckMaps(maps, mode, alignCorners);
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(height);
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(width);
        DenseTensor<T> result = DenseTensor<T>.Unwritten([.. maps.Layout.Dimensions[..^2], height, width]);
        Kernels.Interpolate(maps.Borrow(), code, alignCorners, result.Borrow());
        return result;
    }

    /// <inheritdoc cref="Interpolate{T}(Tensor{T}, int, int, Interpolation, bool)"/>
    /// <remarks>The destination's last two axes give the size, and the others are those of the maps. It has any layout, and may overlap them.</remarks>
    public static void Interpolate<T>(this Tensor<T> maps, Interpolation mode, bool alignCorners, Tensor<T> destination)
    {
        Interpolation code = CheckMaps(maps, mode, alignCorners);
        Kernels.Interpolate(maps.Borrow(), code, alignCorners, Tensor.Destination(destination));
    }

    private static Interpolation CheckMaps<T>(Tensor<T> maps, Interpolation mode, bool alignCorners)
    {
        ArgumentNullException.ThrowIfNull(maps);
        if (!Checks.IsFloat<T>())
        {
            throw Errors.Argument($"Interpolate is not defined for {DTypes.NameOf<T>()}; convert first with To<float>(), or Resize an image", nameof(maps));
        }

        if (maps.Dimensions is not [.., > 0, > 0])
        {
            throw Errors.Argument($"maps has shape {Errors.List(maps.Dimensions)}, but must be [..., height, width], and neither may be empty", nameof(maps));
        }

        return mode == Interpolation.Nearest && alignCorners
            ? throw Errors.Argument($"alignCorners is for Bilinear and Bicubic, not Nearest", nameof(alignCorners))
            : Checks.Defined(mode);
    }
}
