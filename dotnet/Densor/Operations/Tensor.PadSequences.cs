using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

// A batch from sequences of different lengths.
public abstract partial class Tensor
{
    /// <summary>Stacks sequences that differ in the size of their first axis, as [count, longest, ...]. <paramref name="value"/> follows the shorter ones, or leads them if <paramref name="padLeft"/>.</summary>
    /// <exception cref="ArgumentException">There are no sequences, one has rank 0, their other sizes disagree, or an array cannot hold the elements.</exception>
    public static DenseTensor<T> PadSequences<T>(IEnumerable<Tensor<T>> sequences, T value, bool padLeft = false) =>
        (DenseTensor<T>)Batch(Listed(sequences), value, padLeft, null);

    /// <inheritdoc cref="PadSequences{T}(IEnumerable{Tensor{T}}, T, bool)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap any input.</remarks>
    public static void PadSequences<T>(IEnumerable<Tensor<T>> sequences, T value, bool padLeft, Tensor<T> destination) =>
        Batch(Listed(sequences), value, padLeft, destination ?? throw new ArgumentNullException(nameof(destination)));

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static Tensor<T> Batch<T>(ReadOnlySpan<Tensor<T>> sequences, T value, bool padLeft, Tensor<T>? destination)
    {
        if (sequences.IsEmpty || sequences[0] is not { Rank: > 0 } first)
        {
            throw Errors.Argument($"there must be at least one sequence to pad, with a rank of 1 or more", nameof(sequences));
        }

        Span<int> shape = stackalloc int[Layout.CheckRank(first.Rank + 1)];
        shape[0] = sequences.Length;
        first.Layout.Dimensions.CopyTo(shape[1..]);
        for (int number = 0; number < sequences.Length; number++)
        {
            Tensor<T> sequence = sequences[number] ?? throw Errors.Argument($"sequence {number} is null", nameof(sequences));
            if (sequence.Rank != first.Rank || !sequence.Layout.Dimensions[1..].SequenceEqual(shape[2..]))
            {
                throw Errors.Argument($"sequence {number} has shape {Errors.List(sequence.Dimensions)}, which differs from {Errors.List(first.Dimensions)} beyond the first axis", nameof(sequences));
            }

            shape[1] = Math.Max(shape[1], sequence.Layout.Axes[0]);
        }

        Tensor<T> result = ResultApartFrom(sequences, shape, destination);
        result.Fill(value);
        Span<int> slot = stackalloc int[2 * first.Rank];
        shape[1..].CopyTo(slot);
        result.Layout.Strides[1..].CopyTo(slot[first.Rank..]);
        Borrowed output = result.Borrow().With(slot, result.Layout.Offset);
        (long spacing, long stride) = (result.Strides[0], result.Strides[1]);
        for (int number = 0; number < sequences.Length; number++)
        {
            if (sequences[number] is { Length: > 0 } sequence)
            {
                slot[0] = Math.Min(sequence.Layout.Axes[0], shape[1]);
                Parts<T>.Copy(sequence, output.At(output.Offset + (number * spacing) + (padLeft ? (shape[1] - slot[0]) * stride : 0)));
            }
        }

        return Deliver(result, destination);
    }
}
