using System.ComponentModel;
using System.Runtime.CompilerServices;

namespace Densor;

// What C# needs in order to take a collection expression, such as [0.485, 0.456, 0.406], for an operand.
[CollectionBuilder(typeof(Operand), nameof(Create))]
public readonly partial struct Operand
{
    /// <summary>The scalars of a list.</summary>
    internal Operand[]? List => Deferred as Operand[];

    /// <summary>A list of scalars, which runs along the last axis. A collection expression calls this.</summary>
    /// <remarks>It has the highest kind of its elements and no width, and each element converts as a scalar does.</remarks>
    /// <exception cref="ArgumentException">An element is no scalar.</exception>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static Operand Create(ReadOnlySpan<Operand> values)
    {
        for (int i = 0; i < values.Length; i++)
        {
            if (values[i].DType == 0)
            {
                throw Errors.Argument($"element {i} of the list is no number; for more axes, make a tensor with ToTensor or Tensor.Stack", nameof(values));
            }
        }

        return values.IsEmpty ? (Operand)ReadOnlySpan<float>.Empty : Defer(values.ToArray());
    }

    /// <summary>The scalars of an operand that was written as a list; nothing for any other. The compiler needs it for such lists.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public IEnumerator<Operand> GetEnumerator() => (List ?? []).AsEnumerable().GetEnumerator();
}
