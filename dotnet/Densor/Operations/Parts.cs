using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

/// <summary>
/// Copies the parts of a join to their slots in its result. There may be very many, and a native call costs as much as
/// moving a hundred elements, so small parts are moved here. Every access is checked against its buffer.
/// </summary>
/// <remarks>The methods are optimised from their first call: tiered compilation leaves a few large joins eight times slower.</remarks>
internal static class Parts<T>
{
    /// <summary>Elements up to which a strided part moves one at a time (<c>many-parts-strided</c>).</summary>
    private const int FewElements = 64;

    /// <summary>Bytes below which a contiguous part is one block move. The kernels would give it one thread too (<c>many-rows</c>).</summary>
    private const int BlockBytes = 192 << 10;

    /// <summary>Slots that are written in runs of fewer bytes share cache lines with their neighbours (<c>many-columns</c>).</summary>
    private const int ThinBytes = 256;

    /// <summary>Bytes of such parts that are packed together, and the fewest parts that are worth it (<c>many-columns</c>).</summary>
    private const int PackBytes = 1 << 20, FewestPacked = 8;

    /// <summary>Whether any part shares memory with a destination.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static bool Overlap(ReadOnlySpan<Tensor<T>> parts, Tensor<T> destination)
    {
        Borrowed output = destination.Borrow();
        foreach (Tensor<T> part in parts)
        {
            Borrowed input = part.Borrow();
            if (input.Buffer<T>().Overlaps(output.Buffer<T>()) && Elements<T>.Overlap(input, output))
            {
                return true;
            }
        }

        return false;
    }

    /// <summary>Copies a part to a slot of its shape, which is apart from it and has distinct elements.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static void Copy(Tensor<T> part, scoped in Borrowed slot)
    {
        Borrowed source = part.Borrow();
        if (!source.Dimensions.SequenceEqual(slot.Dimensions))
        {
            throw Changed();
        }

        // Bools go one at a time, to become 0 or 1.
        if (typeof(T) != typeof(bool) && part.Length < BlockBytes / Unsafe.SizeOf<T>() && IsRowMajor(source) && IsRowMajor(slot))
        {
            source.Buffer<T>().Slice((int)source.Offset, (int)part.Length).CopyTo(slot.Buffer<T>()[(int)slot.Offset..]);
        }
        else if (part.Length <= FewElements || Elements<T>.HoldReferences)
        {
            MoveFrom(0, source, (int)source.Offset, slot, (int)slot.Offset);
        }
        else
        {
            Kernels.Copy(source, slot);
        }

        GC.KeepAlive(part);
        GC.KeepAlive(slot.Owner);
    }

    /// <summary>How many parts of one shape <see cref="CopyPacked"/> should take at a time, for slots that are <paramref name="spacing"/> apart; or 1.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static int PackSize(long partLength, int rank, long spacing)
    {
        if (Math.Abs(spacing) >= Math.Min(partLength, ThinBytes / Unsafe.SizeOf<T>()) || rank == Layout.MaxRank || !Rented<T>.IsPooled)
        {
            return 1;
        }

        long count = PackBytes / Unsafe.SizeOf<T>() / partLength;
        return count < FewestPacked ? 1 : (int)count;
    }

    /// <summary>Copies parts of one shape to evenly spaced slots: end to end into scratch memory, and from there in one transposing copy.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static void CopyPacked(ReadOnlySpan<Tensor<T>> parts, scoped in Borrowed firstSlot, long spacing)
    {
        if (parts.Length < FewestPacked)
        {
            for (int number = 0; number < parts.Length; number++)
            {
                Copy(parts[number], firstSlot.At(firstSlot.Offset + (number * spacing)));
            }

            return;
        }

        int rank = firstSlot.Rank, length = (int)Layout.Count(firstSlot.Dimensions);
        using var pack = new Rented<T>(parts.Length * length);
        Borrowed packed = Borrowed.Of<T>(pack.Span, Shapes.Dense(firstSlot.Dimensions, reverseStride: false, stackalloc int[2 * rank]));
        for (int number = 0; number < parts.Length; number++)
        {
            Copy(parts[number], packed.At(number * length));
        }

        Span<int> slots = stackalloc int[2 * (rank + 1)];
        (slots[0], slots[rank + 1]) = (parts.Length, (int)spacing);
        firstSlot.Dimensions.CopyTo(slots[1..]);
        firstSlot.Strides.CopyTo(slots[(rank + 2)..]);
        Kernels.Copy(packed.With(Shapes.Dense(slots[..(rank + 1)], reverseStride: false, stackalloc int[slots.Length]), 0), firstSlot.With(slots, firstSlot.Offset));
    }

    public static InvalidOperationException Changed() => new("the list of tensors changed while it was being read");

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsRowMajor(scoped in Borrowed view) => Shapes.IsRowMajor(view.Dimensions, view.Strides);

    /// <summary>Moves the elements that start at these offsets and span the axes from one on.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static void MoveFrom(int axis, scoped in Borrowed source, int from, scoped in Borrowed slot, int to)
    {
        (int size, int read, int write) = source.Rank == 0 ? (1, 0, 0) : (source.Dimensions[axis], source.Strides[axis], slot.Strides[axis]);
        Span<T> input = source.Buffer<T>(), output = slot.Buffer<T>();
        for (; size > 0; size--, from += read, to += write)
        {
            if (axis + 1 < source.Rank)
            {
                MoveFrom(axis + 1, source, from, slot, to);
            }
            else
            {
                T element = input[(int)from];
                output[(int)to] = typeof(T) == typeof(bool) ? Unsafe.BitCast<bool, T>(Unsafe.BitCast<T, byte>(element) != 0) : element;
            }
        }
    }
}
