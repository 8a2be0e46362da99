using System.ComponentModel;
using Densor.Native;

namespace Densor;

// A tensor is a collection, so these names would otherwise be LINQ's, and quietly mean something else than in Python.
public partial class Tensor<T>
{
    private static bool HoldsFloats => DTypes.Of<T>() is DType.F16 or DType.BF16 or DType.F32 or DType.F64;

    /// <summary>The greatest element. For floats it is <see cref="MaxAll"/>, so NaN if there is one; for any other type it is LINQ's.</summary>
    public T Max() => HoldsFloats ? MaxAll() : Enumerable.Max(this)!;

    /// <summary>The least element. For floats it is <see cref="MinAll"/>, so NaN if there is one; for any other type it is LINQ's.</summary>
    public T Min() => HoldsFloats ? MinAll() : Enumerable.Min(this)!;

    /// <summary>Does not compile: LINQ's is true of an all-false mask.</summary>
    [Obsolete(TensorExtensions.AskTheMask, error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    public bool Any() => throw new NotSupportedException(TensorExtensions.AskTheMask);
}
