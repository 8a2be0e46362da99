using System.Buffers;
using Densor.Native;

namespace Densor;

/// <summary>Reads and writes what a selection picks, as <see cref="Elements{T}"/> copies.</summary>
internal static class SelectedElements<T>
{
    public static void Gather(scoped in Selection selection, scoped in Borrowed to, scoped ReadOnlySpan<nuint> tally)
    {
        if (!Elements<T>.HoldReferences)
        {
            selection.Read(to, tally);
            return;
        }

        Kernels.Check(to, destination: true);
        Borrowed from = selection.View;
        using var picked = new Offsets(selection);
        Shapes.CheckDestination(to.Dimensions, picked.Shape.Dimensions);
        if (Elements<T>.Overlap(from, to))
        {
            Borrowed between = DenseTensor<T>.Unwritten(to.Dimensions).Borrow();
            Elements<T>.Move(from, picked.Items, between, null, to);
            Elements<T>.Move(between, null, to, null, to);
        }
        else
        {
            Elements<T>.Move(from, picked.Items, to, null, to);
        }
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
        using var picked = new Offsets(selection);
        int ones = values.Dimensions.IndexOfAnyExcept(1) is >= 0 and int first ? first : values.Rank;
        ReadOnlySpan<nint> trimmed = [.. values.Dimensions[ones..], .. values.Strides[ones..]];
        Elements<T>.Move(Elements<T>.Apart(values.With(trimmed, values.Offset), to), null, to, picked.Items, picked.Shape);
    }

    /// <summary>Where every selected element is. They are all found, and so all checked, before any is written.</summary>
    private readonly ref struct Offsets
    {
        public Offsets(scoped in Selection selection)
        {
            NativeShape shape = selection.Shape(tally: []);
            Layout layout = Layout.Sized(shape.Dimensions).Dense(reverseStride: false);
            Items = ArrayPool<long>.Shared.Rent((int)Layout.Count(layout.Dimensions));
            Shape = Borrowed.Of<long>(Items, layout.Axes);
            selection.Locate(Shape);
        }

        public long[] Items { get; }

        public Borrowed Shape { get; }

        public void Dispose() => ArrayPool<long>.Shared.Return(Items);
    }
}
