using Densor.Vision;

namespace Densor.Benchmarks.Workloads;

/// <summary>Warps, camera frames and regions.</summary>
internal static class Frames
{
    /// <summary>A tilted square of about a third of the photograph's height.</summary>
    public static Contest Face(Tensor<byte> photo, int size) => Warp(photo, size, size, Geometry.FitSimilarity, new[,] { { 0.42f, 0.3f }, { 0.61f, 0.36f } });

    /// <summary>A sheet that is seen from below.</summary>
    public static Contest Page(Tensor<byte> photo, int height, int width) =>
        Warp(photo, height, width, Geometry.FitPerspective, new[,] { { 0.32f, 0.05f }, { 0.69f, 0.1f }, { 0.74f, 0.95f }, { 0.27f, 0.91f } });

    public static Contest Nv12(int height, int width)
    {
        Tensor<byte> frame = Pictures.Photo(height * 3 / 2, width, channels: 1).Squeeze(2), pairs = frame[height..].Reshape(height / 2, width / 2, 2);
        (Tensor<byte> y, Tensor<byte> u, Tensor<byte> v) = (frame[..height], pairs[.., .., 0], pairs[.., .., 1]);
        var rgb = new DenseTensor<byte>([height, width, 3]);
        return new(() => Yuv.ToRgb(y, u, v, YuvSpace.Bt601, rgb), () => rgb) { Python = ("frames.nv12", new() { ["frame"] = frame }), AbsoluteTolerance = 1 };
    }

    /// <summary>The peaks of smooth noise: a few hundred blobs, which cover about a quarter of the mask.</summary>
    public static Contest Regions(int size)
    {
        Tensor<bool> mask = Data.Values<float>(size / 24, size / 24).Interpolate(size, size, Interpolation.Bicubic) > 84;
        Tensor<int>? areas = null;
        // OpenCV numbers the regions in another order.
        return new(() => areas = mask.Regions().Areas, () => areas!.Sort().Values) { Python = ("frames.regions", new() { ["mask"] = mask }), Allocates = true };
    }

    /// <summary>The result's first corners, clockwise, come from these shares of the photograph's width and height.</summary>
    private static Contest Warp(Tensor<byte> photo, int height, int width, Func<Tensor<float>, Tensor<float>, Tensor<double>> fit, float[,] shares)
    {
        Tensor<float> from = shares.ToTensor() * new float[] { photo.Dimensions[1], photo.Dimensions[0] }.ToTensor();
        Tensor<float> corners = new float[,] { { 0, 0 }, { width, 0 }, { width, height }, { 0, height } }.ToTensor();
        Tensor<double> matrix = fit(from, corners[..shares.GetLength(0)]);
        var warped = new DenseTensor<byte>([height, width, photo.Dimensions[2]]);
        return new(() => photo.Warp(matrix, 0, warped), () => warped)
        {
            Python = ("frames.warp", new() { ["photo"] = photo, ["matrix"] = matrix }),
            AbsoluteTolerance = 1,
        };
    }
}
