using Densor.Native;

namespace Densor;

/// <summary>Calls the element-wise kernels.</summary>
internal static class Elementwise
{
    /// <summary>The result has the stride order of <paramref name="like"/> if it has its shape.</summary>
    public static DenseTensor<T> New<T>(ElementwiseOp op, in Operand first, in Operand second, in Operand third, Tensor? like)
    {
        Tensor.Numeric<T>();
        return Operand.AnyDeferred(first, second, third)
            ? Tensor.Fused<T>(op, first, second, third, like)
            : Kernels.Elementwise<T>(op, first.Borrow(), second.Borrow(), third.Borrow(), like?.DenseLayout ?? default);
    }

    /// <summary>The new result of an operator.</summary>
    public static DenseTensor<T> Binary<T>(ElementwiseOp op, in Operand left, in Operand right) => New<T>(op, left, right, default, Shaped(left, right));

    public static void Into<T>(ElementwiseOp op, in Operand first, in Operand second, in Operand third, Tensor<T> destination)
    {
        if (Operand.AnyDeferred(first, second, third))
        {
            Tensor.FusedInto(op, first, second, third, destination);
            return;
        }

        Kernels.Elementwise(op, first.Borrow(), second.Borrow(), third.Borrow(), Tensor.Destination(destination));
    }

    /// <summary>The first of two operands that is more than a single value.</summary>
    public static Tensor? Shaped(in Operand first, in Operand second) => first.Tensor is { Rank: > 0 } ? first.Tensor : second.Tensor;
}
