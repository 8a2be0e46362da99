using Densor.Native;

namespace Densor.Vision;

/// <summary>Fits transforms of the plane to points, and applies them. Points are <c>[count, 2]</c>: x, then y.</summary>
/// <remarks>A matrix is <c>[2, 3]</c> or <c>[3, 3]</c>, as in OpenCV. A destination has the result's exact shape and any layout, and may overlap the inputs.</remarks>
public static class Geometry
{
    /// <summary>The turn, scaling and shift that take some points closest to others, by least squares (Umeyama): <c>[2, 3]</c>. It never mirrors.</summary>
    /// <exception cref="ArgumentException">The counts differ, a point is not finite, or <paramref name="from"/> has no two distinct points.</exception>
    public static DenseTensor<double> FitSimilarity(Tensor<float> from, Tensor<float> to) => Kernels.FitSimilarity<double>(Arguments.Borrow(from), Arguments.Borrow(to));

    /// <inheritdoc cref="FitSimilarity(Tensor{float}, Tensor{float})"/>
    public static void FitSimilarity(Tensor<float> from, Tensor<float> to, Tensor<double> destination) =>
        Kernels.FitSimilarity(Arguments.Borrow(from), Arguments.Borrow(to), Tensor.Destination(destination));

    /// <summary>The perspective that takes four points to four others, as OpenCV's <c>getPerspectiveTransform</c>: <c>[3, 3]</c>.</summary>
    /// <exception cref="ArgumentException">A list has not four points, a point is not finite, or three are collinear or repeated.</exception>
    public static DenseTensor<double> FitPerspective(Tensor<float> from, Tensor<float> to) => Kernels.FitPerspective<double>(Arguments.Borrow(from), Arguments.Borrow(to));

    /// <inheritdoc cref="FitPerspective(Tensor{float}, Tensor{float})"/>
    public static void FitPerspective(Tensor<float> from, Tensor<float> to, Tensor<double> destination) =>
        Kernels.FitPerspective(Arguments.Borrow(from), Arguments.Borrow(to), Tensor.Destination(destination));

    /// <summary>The transform that undoes a matrix, in the same shape.</summary>
    /// <exception cref="ArgumentException">The matrix is singular or not finite, or has another shape.</exception>
    public static DenseTensor<double> Invert(Tensor<double> matrix) => Kernels.InvertTransform<double>(Arguments.Borrow(matrix));

    /// <inheritdoc cref="Invert(Tensor{double})"/>
    public static void Invert(Tensor<double> matrix, Tensor<double> destination) => Kernels.InvertTransform(Arguments.Borrow(matrix), Tensor.Destination(destination));

    /// <summary>Moves each point by a matrix. A point that holds NaN, or lies on a perspective's horizon, gives one that is not finite.</summary>
    /// <exception cref="ArgumentException">The matrix is not finite, or a shape is wrong.</exception>
    public static DenseTensor<float> Transform(Tensor<float> points, Tensor<double> matrix) => Kernels.TransformPoints<float>(Arguments.Borrow(points), Arguments.Borrow(matrix));

    /// <inheritdoc cref="Transform(Tensor{float}, Tensor{double})"/>
    public static void Transform(Tensor<float> points, Tensor<double> matrix, Tensor<float> destination) =>
        Kernels.TransformPoints(Arguments.Borrow(points), Arguments.Borrow(matrix), Tensor.Destination(destination));

    /// <summary>The corners of the least rectangle, at any angle, that holds the points: <c>[4, 2]</c>, clockwise on the screen.</summary>
    /// <remarks>The first is the top left one, whose <c>x + y</c> is least. Collinear points give a rectangle of no area, whose corners repeat.</remarks>
    /// <exception cref="ArgumentException">There are no points, or one is not finite.</exception>
    public static DenseTensor<float> MinAreaRect(Tensor<float> points) => Kernels.MinAreaRect<float>(Arguments.Borrow(points));

    /// <inheritdoc cref="MinAreaRect(Tensor{float})"/>
    public static void MinAreaRect(Tensor<float> points, Tensor<float> destination) => Kernels.MinAreaRect(Arguments.Borrow(points), Tensor.Destination(destination));
}
