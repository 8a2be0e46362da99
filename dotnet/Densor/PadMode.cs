namespace Densor;

/// <summary>Which of its own elements pad a tensor, as in <c>np.pad</c>.</summary>
/// <remarks>None is 0, since C# would take a literal 0, which is meant as the padding's value, for that mode.</remarks>
public enum PadMode
{
    /// <summary>The elements mirrored about the first and the last, which are not repeated: 3 2 | 1 2 3 | 2 1.</summary>
    Reflect = 1,

    /// <summary>The first and the last element, repeated: 1 1 | 1 2 3 | 3 3.</summary>
    Edge,
}
