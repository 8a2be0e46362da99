using Densor.Native;

namespace Densor;

// The matrix product.
public partial class Tensor<T>
{
    /// <summary>The matrix product, as <c>torch.matmul</c> and NumPy's <c>@</c> give it.</summary>
    /// <remarks>
    /// The last two axes of each operand hold its matrices, and the axes before them broadcast. A vector is a row on
    /// the left and a column on the right, and adds no axis to the result. A sum of no terms is 0.
    /// <see cref="Half"/> and <see cref="BF16"/> are summed as <see cref="float"/>, and rounded once.
    /// The last bits may differ between CPUs, but never between layouts or thread counts.
    /// </remarks>
    /// <exception cref="ArgumentException">
    /// The elements are not floats, an operand has rank 0, the shapes do not fit, or the product takes more than 2^42 multiply-adds.
    /// </exception>
    public DenseTensor<T> MatMul(Tensor<T> other)
    {
        ArgumentNullException.ThrowIfNull(other);
        return Kernels.Matmul<T>(BorrowValues(), other.Borrow());
    }

    /// <inheritdoc cref="MatMul(Tensor{T})"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap either operand.</remarks>
    public void MatMul(Tensor<T> other, Tensor<T> destination)
    {
        ArgumentNullException.ThrowIfNull(other);
        Kernels.Matmul(BorrowValues(), other.Borrow(), Destination(destination));
    }
}
