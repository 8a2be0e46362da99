using Densor.Native;

namespace Densor.Vision;

/// <summary>Warps and recolours images, and finds the regions of masks. Every tensor may have any layout.</summary>
public static class PixelExtensions
{
    /// <summary>Moves an image by a matrix, with bilinear sampling: within 1 of OpenCV's <c>warpAffine</c> and <c>warpPerspective</c>.</summary>
    /// <param name="image"><c>[height, width, 1 to 4 channels]</c>. Each channel is sampled on its own.</param>
    /// <param name="matrix"><c>[2, 3]</c> or <c>[3, 3]</c>, from a point (x, y) of the image to one of the result. Pixels' centres are whole numbers.</param>
    /// <param name="height">The result's height.</param>
    /// <param name="width">The result's width.</param>
    /// <param name="fill">The value of every channel outside the image, with which its edge is blended.</param>
    /// <exception cref="ArgumentException">The matrix is singular or not finite, a shape is wrong, or a side is not from 1 to 1,048,576.</exception>
    public static DenseTensor<byte> Warp(this Tensor<byte> image, Tensor<double> matrix, int height, int width, byte fill = 0) =>
        Kernels.Warp<byte>(Checks.Image(image), Arguments.Borrow(matrix), (uint)Checks.Side(height), (uint)Checks.Side(width), fill);

    /// <summary>Warps an image into a destination, as <see cref="Warp(Tensor{byte}, Tensor{double}, int, int, byte)"/> does.</summary>
    /// <remarks>The destination gives the size. It has the image's channels, and may overlap the image.</remarks>
    public static void Warp(this Tensor<byte> image, Tensor<double> matrix, byte fill, Tensor<byte> destination)
    {
        Borrowed result = Checks.Image(destination);
        Kernels.Warp(Checks.Image(image), Arguments.Borrow(matrix), (uint)destination.Dimensions[0], (uint)destination.Dimensions[1], fill, result);
    }

    /// <summary>Pillow's <c>convert("L")</c>, as <c>[height, width, 1]</c>. Alpha is dropped, and a grey image is copied.</summary>
    /// <exception cref="ArgumentException">The tensor is not <c>[height, width, 1 to 4 channels]</c>.</exception>
    public static DenseTensor<byte> ToGray(this Tensor<byte> image) => Kernels.ToGray<byte>(Checks.Image(image));

    /// <inheritdoc cref="ToGray(Tensor{byte})"/>
    /// <remarks>The destination has the result's exact shape, and may overlap the image.</remarks>
    public static void ToGray(this Tensor<byte> image, Tensor<byte> destination) => Kernels.ToGray(Checks.Image(image), Tensor.Destination(destination));

    /// <summary>Shows a map as a <c>[height, width, 3]</c> image in matplotlib's inferno: black at its least finite value, and yellow at its greatest.</summary>
    /// <remarks>NaN is black, and an infinity has the colour of its end. A map of one value has the darkest colour.</remarks>
    /// <exception cref="ArgumentException">The map is empty, or is not <c>[height, width]</c> after any axes of size 1.</exception>
    public static DenseTensor<byte> ToHeatMap(this Tensor<float> map) =>
        Kernels.ToHeatMap<byte>(Arguments.Borrow(map));

    /// <inheritdoc cref="ToHeatMap(Tensor{float})"/>
    /// <remarks>The destination has the result's exact shape.</remarks>
    public static void ToHeatMap(this Tensor<float> map, Tensor<byte> destination) =>
        Kernels.ToHeatMap(Arguments.Borrow(map), Tensor.Destination(destination));

    /// <summary>Finds the regions of a <c>[height, width]</c> mask, whose pixels touch at a side or a corner.</summary>
    /// <returns>
    /// Each pixel's region, from 1 in the order of first pixels, or 0 where the mask is false.
    /// Row i of the boxes (xyxy, ends excluded) and of the areas is region i + 1.
    /// </returns>
    /// <exception cref="ArgumentException">The mask has another rank.</exception>
    public static (DenseTensor<int> Labels, DenseTensor<int> Boxes, DenseTensor<int> Areas) Regions(this Tensor<bool> mask) =>
        Kernels.Regions<int, int, int>(Arguments.Borrow(mask));
}
