using Densor.Native;

namespace Densor.Vision;

/// <summary>Frames from cameras and video decoders.</summary>
public static class Yuv
{
    /// <summary>Makes a <c>[height, width, 3]</c> image of 4:2:0 planes. As views of a frame's buffer they cover NV12, NV21 and I420.</summary>
    /// <param name="y">The luma, <c>[height, width]</c>. A value below black counts as black.</param>
    /// <param name="u">The blue chroma, with half of each side, rounded up. A sample covers 2 by 2 pixels.</param>
    /// <param name="v">The red chroma, likewise.</param>
    /// <param name="space">What the bytes mean.</param>
    /// <exception cref="ArgumentException">The shapes do not agree, or a side is not from 1 to 1,048,576.</exception>
    public static DenseTensor<byte> ToRgb(Tensor<byte> y, Tensor<byte> u, Tensor<byte> v, YuvSpace space) =>
        Kernels.YuvToRgb<byte>(Arguments.Borrow(y), Arguments.Borrow(u), Arguments.Borrow(v), space);

    /// <inheritdoc cref="ToRgb(Tensor{byte}, Tensor{byte}, Tensor{byte}, YuvSpace)"/>
    /// <remarks>The destination has the result's exact shape and any layout, and may overlap the planes.</remarks>
    public static void ToRgb(Tensor<byte> y, Tensor<byte> u, Tensor<byte> v, YuvSpace space, Tensor<byte> destination) =>
        Kernels.YuvToRgb(Arguments.Borrow(y), Arguments.Borrow(u), Arguments.Borrow(v), space, Tensor.Destination(destination));
}
