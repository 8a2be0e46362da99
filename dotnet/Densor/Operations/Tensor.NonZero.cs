using Densor.Native;

namespace Densor;

// Counting and listing the elements that are not zero.
public partial class Tensor<T>
{
    /// <summary>The index of each element that is not zero, in row-major order: shape [count, rank].</summary>
    /// <remarks>NaN is not zero, and -0.0 is.</remarks>
    /// <exception cref="InvalidOperationException">Another thread changed the elements during the call.</exception>
    public DenseTensor<long> NonZero() => Kernels.NonZero<long>(BorrowValues());

    internal unsafe long CountNonZero()
    {
        nuint count;
        Kernels.CountNonZero(BorrowValues(), &count);
        return (long)count;
    }
}
