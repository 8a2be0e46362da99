using System.ComponentModel;

namespace Densor;

// Questions about a whole mask. The rest are generated.
public static partial class TensorExtensions
{
    internal const string AskTheMask =
        "LINQ's Any() and Count() take false and zero elements too. Use AnyTrue() or CountTrue() of a mask, such as (x != 0), or Length for the number of elements.";

    /// <summary>The number of elements that are true.</summary>
    public static long CountTrue(this Tensor<bool> mask)
    {
        ArgumentNullException.ThrowIfNull(mask);
        return mask.CountNonZero();
    }

    /// <summary>Does not compile: LINQ's counts false elements too.</summary>
    [Obsolete(AskTheMask, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static int Count(this Tensor<bool> mask) => throw new NotSupportedException(AskTheMask);

    /// <inheritdoc cref="Count"/>
    [Obsolete(AskTheMask, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static long LongCount(this Tensor<bool> mask) => throw new NotSupportedException(AskTheMask);
}
