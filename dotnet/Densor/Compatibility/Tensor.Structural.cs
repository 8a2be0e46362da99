using System.Collections;
using System.Diagnostics.CodeAnalysis;

namespace Densor;

// Comparing whole tensors, as ONNX Runtime does: in this tensor's flat order, and only with the same shape.
[SuppressMessage("Design", "CA1000", Justification = "ONNX Runtime has these static members.")]
public partial class Tensor<T> : IStructuralComparable, IStructuralEquatable
{
    /// <summary>Orders two tensors by their first unequal elements, in the flat order of <paramref name="left"/>. Null comes first.</summary>
    /// <exception cref="ArgumentException">The shapes differ.</exception>
    public static int Compare(Tensor<T>? left, Tensor<T>? right) => StructuralComparisons.StructuralComparer.Compare(left, right);

    /// <summary>Whether two tensors have equal elements at all coordinates.</summary>
    /// <exception cref="ArgumentException">The shapes differ.</exception>
    public static bool Equals(Tensor<T>? left, Tensor<T>? right) => StructuralComparisons.StructuralEqualityComparer.Equals(left, right);

    int IStructuralComparable.CompareTo(object? other, IComparer comparer)
    {
        ArgumentNullException.ThrowIfNull(comparer);
        return other is null ? 1 : Beside(other).Select(pair => comparer.Compare(pair.Own, pair.Other)).FirstOrDefault(order => order != 0);
    }

    bool IStructuralEquatable.Equals(object? other, IEqualityComparer comparer)
    {
        ArgumentNullException.ThrowIfNull(comparer);
        return other is not null && Beside(other).All(pair => comparer.Equals(pair.Own, pair.Other));
    }

    int IStructuralEquatable.GetHashCode(IEqualityComparer comparer)
    {
        ArgumentNullException.ThrowIfNull(comparer);
        CheckVisits();
        return this.Aggregate(0, (hash, element) => hash ^ comparer.GetHashCode(element!));
    }

    /// <summary>Each element beside the one at the same coordinates of a tensor or an array.</summary>
    private IEnumerable<(T Own, object? Other)> Beside(object other)
    {
        int[] shape = other switch
        {
            Tensor<T> tensor => tensor.Dimensions.ToArray(),
            Array array => [.. Enumerable.Range(0, array.Rank).Select(array.GetLength)],
            _ => throw Errors.Argument($"a tensor of {Native.DTypes.NameOf<T>()} cannot be compared with {other.GetType()}", nameof(other)),
        };
        if (!Dimensions.SequenceEqual(shape))
        {
            throw Errors.Argument($"shape {Errors.List(Dimensions)} cannot be compared with shape {Errors.List<int>(shape)}", nameof(other));
        }

        CheckVisits();
        int[] at = new int[Rank];
        foreach (T element in this)
        {
            yield return (element, other is Array array ? array.GetValue([.. at.Select((i, axis) => i + array.GetLowerBound(axis))]) : ((Tensor<T>)other)[at]);
            for (int minor = 0; minor < Rank; minor++)
            {
                int axis = IsReversedStride ? minor : Rank - 1 - minor;
                if ((at[axis] = (at[axis] + 1) % shape[axis]) != 0)
                {
                    break;
                }
            }
        }
    }
}
