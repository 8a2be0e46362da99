using Densor.Native;

namespace Densor;

// Counting and listing the elements that are not zero.
public partial class Tensor<T>
{
    /// <summary>The pieces that are counted apart, so that threads can share them.</summary>
    private const int TallyLength = 128;

    /// <summary>The index of each element that is not zero, in row-major order: shape [count, rank].</summary>
    /// <remarks>NaN is not zero, and -0.0 is.</remarks>
    /// <exception cref="InvalidOperationException">Another thread changed the elements during the call.</exception>
    public unsafe DenseTensor<long> NonZero()
    {
        nuint* tally = stackalloc nuint[TallyLength];
        DenseTensor<long> result = DenseTensor<long>.Unwritten([(nint)CountNonZero(tally, inOrder: true), Rank]);
        Kernels.NonZero(Borrow(), tally, TallyLength, result.Borrow());
        return result;
    }

    internal unsafe long CountNonZero()
    {
        nuint* tally = stackalloc nuint[TallyLength];
        return CountNonZero(tally, inOrder: false);
    }

    private unsafe long CountNonZero(nuint* tally, bool inOrder)
    {
        Kernels.CountNonZero(BorrowValues(), inOrder, tally, TallyLength);
        long count = 0;
        for (int piece = 0; piece < TallyLength; piece++)
        {
            count += (long)tally[piece];
        }

        return count;
    }
}
