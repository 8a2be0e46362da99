using Densor.Native;

namespace Densor;

// Joining tensors: each is copied to its own view of the result.
public abstract partial class Tensor
{
    /// <summary>Joins tensors end to end along an axis. Their other sizes must agree. As in PyTorch, a tensor of shape [0] is skipped.</summary>
    /// <exception cref="ArgumentException">There are no tensors or no such axis, or the shapes disagree.</exception>
    public static DenseTensor<T> Concat<T>(ReadOnlySpan<Tensor<T>> tensors, int axis = 0) => (DenseTensor<T>)Join(tensors, axis, stack: false, null);

    /// <inheritdoc cref="Concat{T}(ReadOnlySpan{Tensor{T}}, int)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap any input.</remarks>
    public static void Concat<T>(ReadOnlySpan<Tensor<T>> tensors, int axis, Tensor<T> destination) =>
        Join(tensors, axis, stack: false, destination ?? throw new ArgumentNullException(nameof(destination)));

    /// <summary>Joins tensors of one shape along a new axis.</summary>
    /// <exception cref="ArgumentException">There are no tensors or no such axis, or the shapes disagree.</exception>
    public static DenseTensor<T> Stack<T>(ReadOnlySpan<Tensor<T>> tensors, int axis = 0) => (DenseTensor<T>)Join(tensors, axis, stack: true, null);

    /// <inheritdoc cref="Stack{T}(ReadOnlySpan{Tensor{T}}, int)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap any input.</remarks>
    public static void Stack<T>(ReadOnlySpan<Tensor<T>> tensors, int axis, Tensor<T> destination) =>
        Join(tensors, axis, stack: true, destination ?? throw new ArgumentNullException(nameof(destination)));

    private static Tensor<T> Join<T>(ReadOnlySpan<Tensor<T>> tensors, int axis, bool stack, Tensor<T>? destination)
    {
        if (tensors.IsEmpty || tensors[0] is not { } first || (first.Rank == 0 && !stack))
        {
            throw Errors.Argument($"there must be at least one tensor to join, and Concat needs a rank of 1 or more", nameof(tensors));
        }

        for (int number = 1; number < tensors.Length && IsSkipped(first, stack); number++)
        {
            first = tensors[number] ?? first;
        }

        axis = IsSkipped(first, stack) ? 0 : axis;
        Span<nint> shape = stackalloc nint[Layout.CheckRank(first.Rank + (stack ? 1 : 0))];
        axis = Layout.CheckAxis(axis, shape.Length, nameof(axis));
        int after = stack ? axis : axis + 1;
        first.Layout.Dimensions[..axis].CopyTo(shape);
        first.Layout.Dimensions[after..].CopyTo(shape[(axis + 1)..]);
        shape[axis] = 0;
        bool overlaps = false;
        for (int number = 0; number < tensors.Length; number++)
        {
            Tensor<T> tensor = tensors[number] ?? throw Errors.Argument($"tensor {number} is null", nameof(tensors));
            if (IsSkipped(tensor, stack))
            {
                continue;
            }

            if (tensor.Rank != first.Rank || !tensor.Dimensions[..axis].SequenceEqual(first.Dimensions[..axis]) || !tensor.Dimensions[after..].SequenceEqual(first.Dimensions[after..]))
            {
                throw Errors.Argument($"tensor {number} has shape {Errors.List(tensor.Dimensions)}, which does not join {Errors.List(first.Dimensions)} along axis {axis}", nameof(tensors));
            }

            shape[axis] += stack ? 1 : tensor.Dimensions[axis];
            overlaps |= destination is not null && Elements<T>.Overlap(tensor.Borrow(), destination.Borrow());
        }

        if (destination is not null)
        {
            Shapes.CheckDestination(destination.Layout.Dimensions, shape);
            Kernels.Check(destination.Borrow(), destination: true);
        }

        Tensor<T> result = destination is null || overlaps ? DenseTensor<T>.Unwritten(shape) : destination;
        CopyParts(tensors, axis, stack, result);
        if (overlaps)
        {
            result.CopyTo(destination!);
        }

        return result;
    }

    private static bool IsSkipped(Tensor tensor, bool stack) => !stack && tensor.Dimensions is [0];

    private static void CopyParts<T>(ReadOnlySpan<Tensor<T>> tensors, int axis, bool stack, Tensor<T> result)
    {
        int rank = result.Rank - (stack ? 1 : 0);
        Span<nint> part = stackalloc nint[2 * rank];
        for (int own = 0; own < rank; own++)
        {
            int joined = stack && own >= axis ? own + 1 : own;
            (part[own], part[rank + own]) = (result.Dimensions[joined], result.Strides[joined]);
        }

        long done = 0;
        foreach (Tensor<T> tensor in result.Length == 0 ? [] : tensors)
        {
            nint size = stack ? 1 : IsSkipped(tensor, stack) ? 0 : (part[axis] = tensor.Dimensions[axis]);
            if (size > 0 && done + size <= result.Dimensions[axis])
            {
                Elements<T>.Copy(tensor.Borrow(), result.Borrow().With(part, result.Layout.Offset + (done * result.Strides[axis])));
            }

            done += size;
        }

        if (result.Length > 0 && done != result.Dimensions[axis])
        {
            throw new InvalidOperationException("the list of tensors changed while it was being read");
        }
    }
}
