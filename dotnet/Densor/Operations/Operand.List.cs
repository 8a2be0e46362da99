using System.ComponentModel;
using System.Runtime.CompilerServices;

namespace Densor;

// What C# needs in order to take a collection expression, such as [0.485, 0.456, 0.406], for an operand.
[CollectionBuilder(typeof(Operand), nameof(Create))]
public readonly partial struct Operand
{
    /// <summary>The values rounded to <c>float</c>, as a tensor of rank 1. A collection expression calls this.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static Operand Create(ReadOnlySpan<double> values) => values.ToTensor().To<float>();

    /// <summary>The values of an operand that holds a tensor of <c>float</c>. It tells C# the element type of a collection expression.</summary>
    /// <exception cref="InvalidOperationException">The operand holds something else.</exception>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public IEnumerator<double> GetEnumerator() => Tensor is Tensor<float> values
        ? ((IEnumerable<double>)values.To<double>()).GetEnumerator()
        : throw new InvalidOperationException("Only an operand that holds a tensor of float can be enumerated.");
}
