using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

// Padding with a tensor's own elements. The priorities keep Pad(axis, before, after, 0) padding with zeros: a literal 0 converts to any enum.
public partial class Tensor<T>
{
    /// <summary>A copy with so many elements before and after its own along an axis, chosen as <c>np.pad</c> chooses them. They may be more than the axis has.</summary>
    /// <exception cref="ArgumentException">There is no such axis or mode, a number is negative, an empty axis is to grow, or an array cannot hold the elements.</exception>
    [OverloadResolutionPriority(-1)]
    public DenseTensor<T> Pad(int axis, int before, int after, PadMode mode)
    {
        DenseTensor<T> result = DenseTensor<T>.Unwritten(ExtendedShape(ref axis, before, after, mode, stackalloc int[Rank]));
        Pad(axis, before, after, mode, result);
        return result;
    }

    /// <inheritdoc cref="Pad(int, int, int, PadMode)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap this tensor.</remarks>
    [OverloadResolutionPriority(-1)]
    public void Pad(int axis, int before, int after, PadMode mode, Tensor<T> destination)
    {
        CheckDestination(destination, ExtendedShape(ref axis, before, after, mode, stackalloc int[Rank]));
        if (destination.Length == 0)
        {
            return;
        }

        // The padding is copied from the middle of the destination, since it may land on this tensor.
        int size = Dimensions[axis];
        Span<int> room = stackalloc int[2 * Rank];
        Borrowed output = destination.Borrow();
        Elements<T>.Copy(Borrow(), output.Narrow(axis, before, size, room));
        Extend(output.Narrow(axis, before, size + after, room), axis, size, mode);
        Extend(Backwards(output, axis, before + size, room), axis, size, mode);
    }

    /// <summary>Fills an axis from its first <paramref name="size"/> elements on.</summary>
    private static void Extend(scoped in Borrowed padded, int axis, int size, PadMode mode)
    {
        Span<int> from = stackalloc int[2 * padded.Rank], to = stackalloc int[2 * padded.Rank];
        int end = padded.Dimensions[axis];
        if (mode == PadMode.Edge || size == 1)
        {
            Elements<T>.Copy(padded.Narrow(axis, size - 1, 1, from), padded.Narrow(axis, size, end - size, to));
            return;
        }

        int mirrored = Math.Min(size - 1, end - size);
        Borrowed mirror = Backwards(padded, axis, size - 1, from);
        Elements<T>.Copy(mirror.Narrow(axis, 0, mirrored, from), padded.Narrow(axis, size, mirrored, to));

        // The rest repeats that. Each copy takes all the whole periods so far, and so doubles them.
        for (int done = size + mirrored; done < end;)
        {
            int periods = done - (done % (2 * (size - 1)));
            int count = Math.Min(periods, end - done);
            Elements<T>.Copy(padded.Narrow(axis, done - periods, count, from), padded.Narrow(axis, done, count, to));
            done += count;
        }
    }

    /// <summary>The first <paramref name="count"/> positions of an axis, last first. The layout is written to <paramref name="room"/>.</summary>
    private static Borrowed Backwards(Borrowed view, int axis, int count, Span<int> room)
    {
        Borrowed last = view.Narrow(axis, count - 1, count, room);
        room[view.Rank + axis] *= -1;
        return last;
    }

    private Span<int> ExtendedShape(scoped ref int axis, int before, int after, PadMode mode, Span<int> shape)
    {
        axis = CheckOwnAxis(axis, nameof(Pad));
        if (mode is not (PadMode.Reflect or PadMode.Edge))
        {
            throw Errors.Argument($"{mode} is no PadMode; a constant must be of type {DTypes.NameOf<T>()}", nameof(mode));
        }

        if (before < 0 || after < 0)
        {
            throw Errors.Argument($"{mode} cannot pad by {before} and {after}; slice the tensor to cut elements off");
        }

        if (Dimensions[axis] == 0 && (before > 0 || after > 0))
        {
            throw Errors.Argument($"axis {axis} of shape {Errors.List(Dimensions)} has no elements to pad with");
        }

        return PaddedShape(ref axis, before, after, shape);
    }
}
