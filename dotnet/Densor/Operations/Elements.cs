using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

/// <summary>
/// Moves elements of any type. The kernels do it, unless the elements hold references, which only managed code
/// may write: then the kernels check the call and say where each element is, and the loops here move them.
/// </summary>
internal static unsafe class Elements<T>
{
    private const int Batch = 512;

    public static bool HoldReferences => RuntimeHelpers.IsReferenceOrContainsReferences<T>();

    /// <summary>Copies <paramref name="from"/>, which broadcasts and may overlap.</summary>
    public static void Copy(scoped in Borrowed from, scoped in Borrowed to)
    {
        if (HoldReferences)
        {
            Kernels.Check(to, destination: true);
            Move(Apart(from, to), null, to, null, to);
        }
        else
        {
            Kernels.Copy(from, to);
        }
    }

    /// <summary>A new tensor of the elements, in a dense layout of their shape.</summary>
    public static DenseTensor<T> Copy(scoped in Borrowed from, Layout dense)
    {
        if (!HoldReferences)
        {
            return Kernels.Copy<T>(from, dense);
        }

        DenseTensor<T> result = DenseTensor<T>.Unwritten(dense.Dimensions, dense.IsReversed);
        Move(from, null, result.Borrow(), null, result.Borrow());
        return result;
    }

    public static bool Overlap(scoped in Borrowed first, scoped in Borrowed second)
    {
        if (HoldReferences)
        {
            return first.Buffer<T>().Overlaps(second.Buffer<T>());
        }

        bool overlap;
        Kernels.Overlap(first, second, &overlap);
        return overlap;
    }

    public static Borrowed Apart(Borrowed input, scoped in Borrowed output)
    {
        if (!Overlap(input, output))
        {
            return input;
        }

        Borrowed copy = DenseTensor<T>.Unwritten(input.Dimensions).Borrow();
        Move(input, null, copy, null, copy);
        return copy;
    }

    /// <summary>Moves one element for each of <paramref name="shape"/>'s. A side without listed offsets broadcasts to it.</summary>
    public static void Move(scoped in Borrowed from, DenseTensor<long>? fromOffsets, scoped in Borrowed to, DenseTensor<long>? toOffsets, scoped in Borrowed shape)
    {
        Span<T> source = from.Buffer<T>(), target = to.Buffer<T>();
        Span<long> reads = stackalloc long[Batch], writes = stackalloc long[Batch];
        long count = Layout.Count(shape.Dimensions), done = 0;
        do
        {
            int length = (int)Math.Min(Batch, count - done);
            Find(from, fromOffsets, shape, done, reads[..length]);
            Find(to, toOffsets, shape, done, writes[..length]);
            for (int i = 0; i < length; i++)
            {
                target[(int)(to.Offset + writes[i])] = source[(int)(from.Offset + reads[i])];
            }

            done += length;
        }
        while (done < count);
    }

    private static void Find(scoped in Borrowed side, DenseTensor<long>? listed, scoped in Borrowed shape, long first, Span<long> offsets)
    {
        if (listed is not null)
        {
            listed.Buffer.Span.Slice((int)first, offsets.Length).CopyTo(offsets);
            return;
        }

        fixed (long* room = offsets)
        {
            Kernels.Offsets(side, shape, (nuint)first, (nint*)room, (nuint)offsets.Length);
        }
    }
}
