using Densor.Native;

namespace Densor.Vision;

public static partial class ImageExtensions
{
    /// <summary>Resizes the last two axes, as PyTorch's <c>interpolate</c> does without antialiasing.</summary>
    /// <remarks>
    /// <see cref="Interpolation.Nearest"/> takes every dtype, and the other modes floats.
    /// With <paramref name="alignCorners"/>, the centres of the corner elements meet, and not their outer edges.
    /// </remarks>
    /// <exception cref="ArgumentException">
    /// The rank is below 2, a height or a width is below 1, the mode does not take the elements, or <see cref="Interpolation.Nearest"/> is to align corners.
    /// Or the last three axes look like a photograph's: two of 32 or more, then one of at most 4. To resize such narrow maps, call <c>Unsqueeze(-3)</c> first.
    /// </exception>
    public static DenseTensor<T> Interpolate<T>(this Tensor<T> maps, int height, int width, Interpolation mode, bool alignCorners = false)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(height);
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(width);
        return Kernels.Interpolate<T>(Numbers(maps), (uint)height, (uint)width, mode, alignCorners);
    }

    /// <inheritdoc cref="Interpolate{T}(Tensor{T}, int, int, Interpolation, bool)"/>
    /// <remarks>The destination's last two axes give the size, and the others are those of the maps. It has any layout, and may overlap them.</remarks>
    public static void Interpolate<T>(this Tensor<T> maps, Interpolation mode, bool alignCorners, Tensor<T> destination)
    {
        Borrowed result = Tensor.Destination(destination);
        if (destination.Dimensions is not [.., int height, int width])
        {
            throw Errors.Argument($"the destination has shape {Errors.List(destination.Dimensions)}, but must be [..., height, width]", nameof(destination));
        }

        Kernels.Interpolate(Numbers(maps), (uint)height, (uint)width, mode, alignCorners, result);
    }

    private static Borrowed Numbers<T>(Tensor<T> maps)
    {
        ArgumentNullException.ThrowIfNull(maps);
        _ = Tensor.Numeric<T>();
        return maps.Borrow();
    }
}
