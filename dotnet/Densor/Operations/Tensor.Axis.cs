using Densor.Native;

namespace Densor;

// Operations along an axis. Most public forms are generated.
public partial class Tensor<T>
{
    /// <summary>The <paramref name="k"/> greatest or least elements along an axis, best first, and where they are.</summary>
    /// <remarks>Ties go to the lower position. NaN is greater than every number.</remarks>
    /// <exception cref="ArgumentException">There is no such axis, <paramref name="k"/> is negative or above its size, or the elements are bool.</exception>
    public unsafe (DenseTensor<T> Values, DenseTensor<long> Positions) TopK(int k, int axis = -1, bool largest = true)
    {
        NativeShape shape;
        Kernels.AxisShape(AxisOp.TopK, BorrowValues(), axis, k, largest, DType, (nuint*)&shape);
        (DenseTensor<T> values, DenseTensor<long> positions) = (DenseTensor<T>.Unwritten(shape.Dimensions), DenseTensor<long>.Unwritten(shape.Dimensions));
        TopK(k, axis, largest, values, positions);
        return (values, positions);
    }

    /// <inheritdoc cref="TopK(int, int, bool)"/>
    /// <remarks>The destinations have the result's exact shape, and any layout. They may overlap this tensor, but not each other.</remarks>
    public void TopK(int k, int axis, bool largest, Tensor<T> values, Tensor<long> positions) =>
        Kernels.Axis(AxisOp.TopK, BorrowValues(), axis, k, largest, Destination(values), Destination(positions));

    private unsafe DenseTensor<TOut> Along<TOut>(AxisOp op, int axis, int count, bool flag)
    {
        NativeShape shape;
        Kernels.AxisShape(op, BorrowValues(), axis, count, flag, Numeric<TOut>(), (nuint*)&shape);
        DenseTensor<TOut> result = DenseTensor<TOut>.Unwritten(shape.Dimensions);
        Kernels.Axis(op, Borrow(), axis, count, flag, result.Borrow(), default);
        return result;
    }
}
