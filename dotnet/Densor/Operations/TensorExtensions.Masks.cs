using System.Diagnostics.CodeAnalysis;

namespace Densor;

// Questions about a whole mask. The rest are generated.
public static partial class TensorExtensions
{
    private const string LooksLikeNumPy = "DENSOR001";

    /// <summary>The number of elements that are true.</summary>
    public static long CountTrue(this Tensor<bool> mask)
    {
        ArgumentNullException.ThrowIfNull(mask);
        return mask.CountNonZero();
    }

    /// <summary>Whether the mask has elements, true or false, as LINQ's <c>Any</c> tells.</summary>
    [Obsolete("Any() is true of an all-false mask. Use AnyTrue(), or Length > 0 to ask whether there are elements.", DiagnosticId = LooksLikeNumPy)]
    public static bool Any(this Tensor<bool> mask) => Enumerable.Any(mask);

    /// <summary>The number of elements, true or false, as LINQ's <c>Count</c> gives.</summary>
    [Obsolete("Count() counts false elements too. Use CountTrue(), or Length for the number of elements.", DiagnosticId = LooksLikeNumPy)]
    [SuppressMessage("Performance", "CA1829", Justification = "It must give what LINQ gives, errors too.")]
    public static int Count(this Tensor<bool> mask) => Enumerable.Count(mask);
}
