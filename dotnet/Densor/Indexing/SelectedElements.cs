using Densor.Native;

namespace Densor;

/// <summary>Reads and writes what a selection picks, as <see cref="Elements{T}"/> copies.</summary>
internal static class SelectedElements<T>
{
    public static DenseTensor<T> Gather(scoped in Selection selection)
    {
        if (!Elements<T>.HoldReferences)
        {
            return selection.Read<T>();
        }

        DenseTensor<long> offsets = selection.Locate();
        DenseTensor<T> result = DenseTensor<T>.Unwritten(offsets.Dimensions);
        Elements<T>.Move(selection.View, offsets, result.Borrow(), null, result.Borrow());
        return result;
    }

    public static void Gather(scoped in Selection selection, scoped in Borrowed to)
    {
        if (!Elements<T>.HoldReferences)
        {
            selection.Read(to);
            return;
        }

        Kernels.Check(to, destination: true);
        DenseTensor<T> picked = Gather(selection);
        Shapes.CheckDestination(to.Dimensions, picked.Dimensions);
        Elements<T>.Move(picked.Borrow(), null, to, null, to);
    }

    public static void Scatter(scoped in Selection selection, scoped in Borrowed values)
    {
        if (!Elements<T>.HoldReferences)
        {
            selection.Write(values, accumulate: false);
            return;
        }

        Borrowed to = selection.View;
        Kernels.Check(to, destination: true);
        // They are all found, and so all checked, before any is written.
        DenseTensor<long> offsets = selection.Locate();
        int ones = values.Dimensions.IndexOfAnyExcept(1) is >= 0 and int first ? first : values.Rank;
        ReadOnlySpan<int> trimmed = [.. values.Dimensions[ones..], .. values.Strides[ones..]];
        Elements<T>.Move(Elements<T>.Apart(values.With(trimmed, values.Offset), to), null, to, offsets, offsets.Borrow());
    }
}
