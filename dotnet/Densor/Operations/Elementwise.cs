using Densor.Native;

namespace Densor;

/// <summary>Calls the element-wise kernels.</summary>
internal static class Elementwise
{
    /// <summary>Room for a result. It has the stride order of <paramref name="like"/> if it has its shape.</summary>
    public static DenseTensor<T> Result<T>(in NativeShape shape, Tensor? like) =>
        DenseTensor<T>.Unwritten(shape.Dimensions, like is { IsReversedStride: true } && shape.Dimensions.SequenceEqual(like.Layout.Dimensions));

    public static unsafe DenseTensor<T> New<T>(ElementwiseOp op, in Operand first, in Operand second, in Operand third, Tensor? like)
    {
        Borrowed a = first.Borrow(), b = second.Borrow(), c = third.Borrow();
        NativeShape shape;
        Kernels.ElementwiseShape(op, a, b, c, Tensor.Numeric<T>(), (nuint*)&shape);
        DenseTensor<T> result = Result<T>(shape, like);
        Kernels.Elementwise(op, a, b, c, result.Borrow());
        return result;
    }

    /// <summary>The new result of an operator.</summary>
    public static DenseTensor<T> Binary<T>(ElementwiseOp op, in Operand left, in Operand right) => New<T>(op, left, right, default, Shaped(left, right));

    public static void Into<T>(ElementwiseOp op, in Operand first, in Operand second, in Operand third, Tensor<T> destination) =>
        Kernels.Elementwise(op, first.Borrow(), second.Borrow(), third.Borrow(), Tensor.Destination(destination));

    /// <summary>The first of two operands that is more than a single value.</summary>
    public static Tensor? Shaped(in Operand first, in Operand second) => first.Tensor is { Rank: > 0 } ? first.Tensor : second.Tensor;
}
