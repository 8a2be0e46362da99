using Densor.Native;

namespace Densor;

// Operations along an axis. Most public forms are generated.
public partial class Tensor<T>
{
    /// <summary>The <paramref name="k"/> greatest or least elements along an axis, best first, and where they are.</summary>
    /// <remarks>Ties go to the lower position. NaN is greater than every number.</remarks>
    /// <exception cref="ArgumentException">There is no such axis, <paramref name="k"/> is negative or above its size, or the elements are bool.</exception>
    public (DenseTensor<T> Values, DenseTensor<long> Positions) TopK(int k, int axis = -1, bool largest = true) =>
        Kernels.Rank<T, long>(AxisOp.TopK, BorrowValues(), axis, k, largest);

    /// <inheritdoc cref="TopK(int, int, bool)"/>
    /// <remarks>The destinations have the result's exact shape, and any layout. They may overlap this tensor, but not each other.</remarks>
    public void TopK(int k, int axis, bool largest, Tensor<T> values, Tensor<long> positions) =>
        Kernels.Rank(AxisOp.TopK, BorrowValues(), axis, k, largest, Destination(values), Destination(positions));

    /// <summary>The elements along an axis in order, and where each came from.</summary>
    /// <remarks>The sort is stable in both directions: equal elements, the two zeros among them, keep their order. NaN is greater than every number.</remarks>
    /// <exception cref="ArgumentException">There is no such axis.</exception>
    public (DenseTensor<T> Values, DenseTensor<long> Positions) Sort(int axis = -1, bool descending = false) =>
        Kernels.Rank<T, long>(AxisOp.Sort, BorrowValues(), axis, k: 0, descending);

    /// <inheritdoc cref="Sort(int, bool)"/>
    /// <remarks>The destinations have this tensor's shape, and any layout. They may overlap this tensor, but not each other.</remarks>
    public void Sort(int axis, bool descending, Tensor<T> values, Tensor<long> positions) =>
        Kernels.Rank(AxisOp.Sort, BorrowValues(), axis, k: 0, descending, Destination(values), Destination(positions));

    /// <summary>The elements that positions name along an axis, as <c>torch.gather</c> gives: on axis 1, <c>result[i, j] = this[i, positions[i, j]]</c>.</summary>
    /// <remarks>The result has the positions' shape. Negative positions count from the end.</remarks>
    /// <exception cref="ArgumentException">There is no such axis, or the positions have another rank, or are larger on another axis.</exception>
    /// <exception cref="IndexOutOfRangeException">A position is outside the axis.</exception>
    public DenseTensor<T> Gather(int axis, Tensor<long> positions)
    {
        ArgumentNullException.ThrowIfNull(positions);
        return Kernels.Gather<T>(BorrowValues(), axis, positions.Borrow());
    }

    /// <inheritdoc cref="Gather(int, Tensor{long})"/>
    /// <remarks>The destination has the positions' shape, and any layout. It may overlap either input.</remarks>
    public void Gather(int axis, Tensor<long> positions, Tensor<T> destination)
    {
        ArgumentNullException.ThrowIfNull(positions);
        Kernels.Gather(BorrowValues(), axis, positions.Borrow(), Destination(destination));
    }

    /// <summary>Writes to the elements that positions name along an axis, as <c>scatter_</c> does: on axis 1, <c>this[i, positions[i, j]] = values[i, j]</c>.</summary>
    /// <remarks>The last duplicate wins, and negative positions count from the end. A value of rank 0 goes to every position. The tensors may overlap.</remarks>
    /// <exception cref="ArgumentException">
    /// There is no such axis; the ranks differ; the positions are larger than the values, or than this tensor on another axis; or this tensor's own elements overlap.
    /// </exception>
    /// <exception cref="IndexOutOfRangeException">A position is outside the axis. Nothing is written.</exception>
    public void ScatterInPlace(int axis, Tensor<long> positions, Tensor<T> values)
    {
        ArgumentNullException.ThrowIfNull(positions);
        ArgumentNullException.ThrowIfNull(values);
        Kernels.Scatter(BorrowValues(), axis, positions.Borrow(), values.Borrow());
    }

    internal DenseTensor<TOut> Along<TOut>(AxisOp op, int axis, bool keepDimension, int correction)
    {
        Numeric<TOut>();
        return Kernels.Axis<TOut>(op, BorrowValues(), axis, keepDimension, correction, IsReversedStride ? default : DenseLayout);
    }

    internal TOut Whole<TOut>(AxisOp op)
    {
        Numeric<TOut>();
        TOut result = default!;
        Kernels.Axis(op, BorrowValues(), axis: 0, keepDimension: false, correction: 0, Borrowed.Of(new ReadOnlySpan<TOut>(ref result), []));
        return result;
    }
}
