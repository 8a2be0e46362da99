using System.Runtime.CompilerServices;

namespace Densor;

// Other views of the same memory.
public partial class Tensor<T>
{
    /// <summary>A view whose axis <c>d</c> is this tensor's axis <c>axes[d]</c>. A negative axis counts from the end.</summary>
    /// <exception cref="ArgumentException">The axes do not name each of the tensor's exactly once.</exception>
    public Tensor<T> Permute(params ReadOnlySpan<int> axes)
    {
        Layout layout = Layout.Blank(Rank, Layout.Offset);
        ulong named = 0;
        for (int to = 0; to < axes.Length && axes.Length == Rank; to++)
        {
            int from = Layout.CheckAxis(axes[to], Rank, nameof(axes));
            named |= 1UL << from;
            (layout.Dimensions[to], layout.Strides[to]) = (Dimensions[from], Strides[from]);
        }

        return axes.Length == Rank && named == (1UL << Rank) - 1
            ? View(layout)
            : throw Errors.Argument($"{Errors.List(axes)} does not name each axis of shape {Errors.List(Dimensions)} once", nameof(axes));
    }

    /// <summary>A view with two axes exchanged. A negative axis counts from the end.</summary>
    /// <exception cref="ArgumentException">There is no such axis.</exception>
    public Tensor<T> Transpose(int axis0, int axis1)
    {
        (axis0, axis1) = (CheckAxis(axis0, nameof(axis0)), CheckAxis(axis1, nameof(axis1)));
        Span<int> axes = stackalloc int[Rank];
        for (int axis = 0; axis < Rank; axis++)
        {
            axes[axis] = axis == axis0 ? axis1 : axis == axis1 ? axis0 : axis;
        }

        return Permute(axes);
    }

    /// <summary>A view without <paramref name="axis"/> if its size is 1; otherwise, as in PyTorch, of the same shape.</summary>
    /// <exception cref="ArgumentException">There is no such axis.</exception>
    public Tensor<T> Squeeze(int axis)
    {
        axis = CheckAxis(axis, nameof(axis));
        ReadOnlySpan<int> sizes = Layout.Dimensions, strides = Layout.Strides;
        int[] axes = Rank > 0 && sizes[axis] == 1 ? [.. sizes[..axis], .. sizes[(axis + 1)..], .. strides[..axis], .. strides[(axis + 1)..]] : Layout.Axes;
        return View(new Layout(axes, Layout.Offset));
    }

    /// <summary>A view with a new axis of size 1 at <paramref name="axis"/>. -1 puts it last.</summary>
    /// <exception cref="ArgumentException">The result has no such axis, or its rank is above 32.</exception>
    public Tensor<T> Unsqueeze(int axis)
    {
        axis = Layout.CheckAxis(axis, Layout.CheckRank(Rank + 1), nameof(axis));
        ReadOnlySpan<int> sizes = Layout.Dimensions, strides = Layout.Strides;
        return View(new Layout([.. sizes[..axis], 1, .. sizes[axis..], .. strides[..axis], 0, .. strides[axis..]], Layout.Offset));
    }

    /// <summary>
    /// The same elements, in the same flat order, in another shape: a view where the strides allow it, else a copy.
    /// One size may be -1, for whatever is left. A dense tensor gives a dense view with the same stride order.
    /// </summary>
    /// <exception cref="ArgumentException">The shape has another number of elements.</exception>
    public Tensor<T> Reshape(params ReadOnlySpan<int> dimensions)
    {
        Layout layout = Shapes.Resolve(dimensions, Length);
        if (this is not DenseTensor<T> && Shapes.TryRestride(Layout, layout))
        {
            return View(layout with { Offset = Layout.Offset });
        }

        Tensor<T> flat = this is DenseTensor<T> ? this : ToDenseTensor();
        return new DenseTensor<T>(flat._storage, layout.Dense(IsReversedStride, (int)Length));
    }

    /// <summary>Gets the tensor's own memory, if its elements are contiguous and row-major.</summary>
    public bool TryGetMemory(out Memory<T> memory)
    {
        bool contiguous = Shapes.IsRowMajor(Layout);
        memory = contiguous ? Memory.Slice(Layout.Offset, (int)Length) : default;
        return contiguous;
    }

    /// <summary>
    /// A view of the same bytes as another type. A narrower type adds a last axis: a 4-byte pixel as bytes adds one of size 4.
    /// A wider type undoes that, and needs a contiguous last axis of exactly that size.
    /// </summary>
    /// <exception cref="ArgumentException">Either type holds references, or the sizes or strides do not divide.</exception>
    public Tensor<TOut> Reinterpret<TOut>()
    {
        (string from, string to) = (Native.DTypes.NameOf<T>(), Native.DTypes.NameOf<TOut>());
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() || RuntimeHelpers.IsReferenceOrContainsReferences<TOut>())
        {
            throw Errors.Argument($"{from} cannot be reinterpreted as {to}: one of them holds references");
        }

        (long size, int newSize) = (Unsafe.SizeOf<T>(), Unsafe.SizeOf<TOut>());
        (long parts, long misfit) = Math.DivRem(Math.Max(size, newSize), Math.Min(size, newSize));
        int kept = newSize > size ? Rank - 1 : Rank;
        bool fits = misfit == 0 && (newSize <= size || (Rank > 0 && Dimensions[^1] == parts && (Strides[^1] == 1 || Length == 0)));
        Layout layout = Layout.Blank(Math.Max(kept, 0) + (newSize < size ? 1 : 0), 0);
        (long below, long above) = (0, size * (newSize > size ? parts : 1));
        for (int axis = 0; axis < kept; axis++)
        {
            long stepBytes = Dimensions[axis] > 1 && Length > 0 ? Strides[axis] * size : 0;
            fits &= stepBytes % newSize == 0;
            (layout.Dimensions[axis], layout.Strides[axis]) = (Dimensions[axis], (int)(stepBytes / newSize));
            below -= Math.Min(0, stepBytes * (Dimensions[axis] - 1));
            above += Math.Max(0, stepBytes * (Dimensions[axis] - 1));
        }

        if (!fits)
        {
            throw Errors.Argument($"shape {Errors.List(Dimensions)} with strides {Errors.List(Strides)} of {from} ({size} bytes) does not divide into {to} ({newSize} bytes); a wider type takes a whole, contiguous last axis");
        }

        if (newSize < size)
        {
            (layout.Dimensions[^1], layout.Strides[^1]) = ((int)parts, 1);
        }

        long length = Length == 0 ? 0 : (below + above) / newSize;
        if (length > int.MaxValue)
        {
            throw Errors.Argument($"the view spans {length} elements of {to}, and the limit is {int.MaxValue}");
        }

        Memory<TOut> memory = length == 0 ? default : new ReinterpretedMemory<T, TOut>(Memory, (Layout.Offset * size) - below, (int)length).Memory;
        layout = layout with { Offset = (int)(below / newSize) };
        Native.Kernels.Check(Native.Borrowed.Of<TOut>(memory.Span, layout.Axes, layout.Offset), destination: false);
        return new Tensor<TOut>(memory, layout);
    }

    /// <summary>As in PyTorch, a tensor of rank 0 answers to axes 0 and -1.</summary>
    private int CheckAxis(int axis, string parameter) => Layout.CheckAxis(axis, Math.Max(Rank, 1), parameter);
}
