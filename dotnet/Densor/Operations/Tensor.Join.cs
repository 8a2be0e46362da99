using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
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

    /// <inheritdoc cref="Concat{T}(ReadOnlySpan{Tensor{T}}, int)"/>
    public static DenseTensor<T> Concat<T>(IEnumerable<Tensor<T>> tensors, int axis = 0) => Concat(Listed(tensors), axis);

    /// <inheritdoc cref="Concat{T}(ReadOnlySpan{Tensor{T}}, int, Tensor{T})"/>
    public static void Concat<T>(IEnumerable<Tensor<T>> tensors, int axis, Tensor<T> destination) => Concat(Listed(tensors), axis, destination);

    /// <summary>Joins tensors of one shape along a new axis.</summary>
    /// <exception cref="ArgumentException">There are no tensors or no such axis, or the shapes disagree.</exception>
    public static DenseTensor<T> Stack<T>(ReadOnlySpan<Tensor<T>> tensors, int axis = 0) => (DenseTensor<T>)Join(tensors, axis, stack: true, null);

    /// <inheritdoc cref="Stack{T}(ReadOnlySpan{Tensor{T}}, int)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap any input.</remarks>
    public static void Stack<T>(ReadOnlySpan<Tensor<T>> tensors, int axis, Tensor<T> destination) =>
        Join(tensors, axis, stack: true, destination ?? throw new ArgumentNullException(nameof(destination)));

    /// <inheritdoc cref="Stack{T}(ReadOnlySpan{Tensor{T}}, int)"/>
    public static DenseTensor<T> Stack<T>(IEnumerable<Tensor<T>> tensors, int axis = 0) => Stack(Listed(tensors), axis);

    /// <inheritdoc cref="Stack{T}(ReadOnlySpan{Tensor{T}}, int, Tensor{T})"/>
    public static void Stack<T>(IEnumerable<Tensor<T>> tensors, int axis, Tensor<T> destination) => Stack(Listed(tensors), axis, destination);

    /// <summary>The tensors of a sequence, which is read once. An array or a list is not copied.</summary>
    private static ReadOnlySpan<Tensor<T>> Listed<T>(IEnumerable<Tensor<T>> tensors, [CallerArgumentExpression(nameof(tensors))] string? name = null) => tensors switch
    {
        null => throw new ArgumentNullException(name),
        Tensor<T>[] array => new ReadOnlySpan<Tensor<T>>(array),
        List<Tensor<T>> list => CollectionsMarshal.AsSpan(list),
        List<DenseTensor<T>> list => ReadOnlySpan<Tensor<T>>.CastUp<DenseTensor<T>>(CollectionsMarshal.AsSpan(list)),
        _ => new ReadOnlySpan<Tensor<T>>(tensors.ToArray()),
    };

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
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
        Span<int> shape = stackalloc int[Layout.CheckRank(first.Rank + (stack ? 1 : 0))];
        axis = Layout.CheckAxis(axis, shape.Length, nameof(axis));
        int after = stack ? axis : axis + 1;
        first.Layout.Dimensions[..axis].CopyTo(shape);
        first.Layout.Dimensions[after..].CopyTo(shape[(axis + 1)..]);
        long joined = 0;
        for (int number = 0; number < tensors.Length; number++)
        {
            Tensor<T> tensor = tensors[number] ?? throw Errors.Argument($"tensor {number} is null", nameof(tensors));
            if (IsSkipped(tensor, stack))
            {
                continue;
            }

            ReadOnlySpan<int> sizes = tensor.Layout.Dimensions;
            bool fits = sizes.Length == first.Rank;
            for (int own = 0; fits && own < sizes.Length; own++)
            {
                fits = sizes[own] == first.Layout.Axes[own] || (own == axis && !stack);
            }

            joined += fits
                ? (stack ? 1 : sizes[axis])
                : throw Errors.Argument($"tensor {number} has shape {Errors.List(tensor.Dimensions)}, which does not join {Errors.List(first.Dimensions)} along axis {axis}", nameof(tensors));
        }

        Shapes.SetSize(shape, axis, joined);
        Tensor<T> result = ResultApartFrom(tensors, shape, destination);
        if (result.Length > 0)
        {
            CopyParts(tensors, axis, stack, result);
        }

        return Deliver(result, destination);
    }

    private static bool IsSkipped(Tensor tensor, bool stack) => !stack && tensor.Length == 0 && tensor.Rank == 1;

    /// <summary>The checked destination, or a new tensor if there is none or it overlaps a part.</summary>
    private static Tensor<T> ResultApartFrom<T>(ReadOnlySpan<Tensor<T>> parts, ReadOnlySpan<int> shape, Tensor<T>? destination)
    {
        if (destination is not null)
        {
            CheckDestination(destination, shape);
        }

        return destination is null || Parts<T>.Overlap(parts, destination) ? DenseTensor<T>.Unwritten(shape) : destination;
    }

    private static Tensor<T> Deliver<T>(Tensor<T> result, Tensor<T>? destination)
    {
        if (destination is not null && !ReferenceEquals(result, destination))
        {
            result.CopyTo(destination);
        }

        return result;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static void CopyParts<T>(ReadOnlySpan<Tensor<T>> tensors, int axis, bool stack, Tensor<T> result)
    {
        int rank = result.Rank - (stack ? 1 : 0);
        Span<int> slot = stackalloc int[2 * rank];
        for (int own = 0; own < rank; own++)
        {
            int joined = stack && own >= axis ? own + 1 : own;
            (slot[own], slot[rank + own]) = (result.Dimensions[joined], result.Strides[joined]);
        }

        Borrowed output = result.Borrow().With(slot, result.Layout.Offset);
        (long done, long total, long stride) = (0, result.Dimensions[axis], result.Strides[axis]);
        for (int number = 0, count; number < tensors.Length; number += count)
        {
            Tensor<T> tensor = tensors[number] ?? throw Parts<T>.Changed();
            count = 1;
            if (tensor.Length == 0)
            {
                continue;
            }

            // Parts of one length have one shape.
            int size = stack ? 1 : tensor.Layout.Axes.Length == slot.Length ? (slot[axis] = tensor.Layout.Axes[axis]) : throw Parts<T>.Changed();
            int most = Math.Min(Parts<T>.PackSize(tensor.Length, rank, size * stride), tensors.Length - number);
            while (count < most && tensors[number + count]?.Length == tensor.Length)
            {
                count++;
            }

            Borrowed firstSlot = (done + ((long)count * size) <= total) ? output.At(output.Offset + (done * stride)) : throw Parts<T>.Changed();
            if (count == 1)
            {
                Parts<T>.Copy(tensor, firstSlot);
            }
            else
            {
                Parts<T>.CopyPacked(tensors.Slice(number, count), firstSlot, size * stride);
            }

            done += count * size;
        }

        if (done != total)
        {
            throw Parts<T>.Changed();
        }
    }
}
