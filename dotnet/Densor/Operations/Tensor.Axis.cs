using Densor.Native;

namespace Densor;

// Operations along an axis. The public reductions are generated.
public partial class Tensor<T>
{
    /// <summary><c>exp(x) / sum(exp(x))</c> along an axis, computed so that large elements do not overflow.</summary>
    /// <exception cref="ArgumentException">There is no such axis, or the elements are not floats.</exception>
    public DenseTensor<T> Softmax(int axis = -1)
    {
        DenseTensor<T> result = DenseTensor<T>.Unwritten(Layout.Dimensions);
        Softmax(axis, result);
        return result;
    }

    /// <inheritdoc cref="Softmax(int)"/>
    /// <remarks>The destination has this tensor's shape, and any layout. It may overlap it.</remarks>
    public void Softmax(int axis, Tensor<T> destination) => Kernels.Softmax(BorrowValues(), axis, Destination(destination));

    /// <summary>The <paramref name="k"/> greatest or least elements along an axis, best first, and where they are.</summary>
    /// <remarks>Ties go to the lower position. NaN is greater than every number.</remarks>
    /// <exception cref="ArgumentException">There is no such axis, <paramref name="k"/> is negative or above its size, or the elements are bool.</exception>
    public unsafe (DenseTensor<T> Values, DenseTensor<long> Positions) TopK(int k, int axis = -1, bool largest = true)
    {
        NativeShape shape;
        Kernels.TopKShape(BorrowValues(), k, axis, (nuint*)&shape);
        (DenseTensor<T> values, DenseTensor<long> positions) = (DenseTensor<T>.Unwritten(shape.Dimensions), DenseTensor<long>.Unwritten(shape.Dimensions));
        TopK(k, axis, largest, values, positions);
        return (values, positions);
    }

    /// <inheritdoc cref="TopK(int, int, bool)"/>
    /// <remarks>The destinations have the result's exact shape, and any layout. They may overlap this tensor, but not each other.</remarks>
    public void TopK(int k, int axis, bool largest, Tensor<T> values, Tensor<long> positions) =>
        Kernels.TopK(BorrowValues(), k, axis, largest, Destination(values), Destination(positions));

    private unsafe DenseTensor<TOut> Reduce<TOut>(ReduceOp op, int axis, bool keepDimension)
    {
        NativeShape shape;
        Kernels.ReduceShape(op, BorrowValues(), axis, keepDimension, Numeric<TOut>(), (nuint*)&shape);
        DenseTensor<TOut> result = DenseTensor<TOut>.Unwritten(shape.Dimensions);
        Kernels.Reduce(op, Borrow(), axis, keepDimension, result.Borrow());
        return result;
    }
}
