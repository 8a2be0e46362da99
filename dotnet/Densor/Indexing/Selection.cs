using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

/// <summary>
/// An index list applied to a tensor, on the stack. Integers, slices and new axes become a view here;
/// positions and masks are lined up with its axes and left to the kernels.
/// </summary>
internal unsafe ref struct Selection
{
    private static readonly Tensor True = new Tensor<bool>(new[] { true }, new Layout([1, 1], 0));
    private static readonly Tensor False = new Tensor<bool>(new[] { false }, new Layout([1, 1], 0));

    private readonly Tensor _source;
    private readonly int _rank;
    private readonly long _offset;
    private readonly int _pickCount;
    private Axes _axes;
    private Picks _picks;

    public Selection(Tensor source, scoped IndexList items)
    {
        _source = source;
        ReadOnlySpan<int> sizes = source.Dimensions, strides = source.Strides;
        int spare = SpareAxes(source, items), axis = 0;
        long offset = source.Layout.Offset;
        for (int number = 0; number < items.Count; number++)
        {
            TensorIndex item = Simplify(items[number]);
            int whole = 0;
            switch (item.Kind)
            {
                case IndexKind.Integer or IndexKind.FromEnd:
                    offset += Position(item, axis, sizes[axis]) * strides[axis++];
                    break;
                case IndexKind.Slice:
                    (long start, int count) = Clip(item, sizes[axis]);
                    offset += start * strides[axis];
                    // A step that leaves the axis is never taken, and could overflow.
                    Append(ref _rank, count, (int)(strides[axis++] * (count > 1 ? item.Step : 1)));
                    break;
                case IndexKind.None:
                    Append(ref _rank, 1, 0);
                    break;
                case IndexKind.Bool:
                    Append(ref _rank, 1, 0);
                    _picks[_pickCount++] = new Pick(item.Start != 0 ? True : False, _rank - 1, axis);
                    break;
                case IndexKind.Tensor:
                    Layout.CheckRank(_rank + 1);
                    _picks[_pickCount++] = new Pick(item.Tensor!, _rank, axis);
                    whole = AxesConsumed(item);
                    break;
                default:
                    whole = item.Kind == IndexKind.Ellipsis ? spare : 1;
                    break;
            }

            for (; whole > 0; whole--, axis++)
            {
                Append(ref _rank, sizes[axis], strides[axis]);
            }
        }

        for (; axis < sizes.Length; axis++)
        {
            Append(ref _rank, sizes[axis], strides[axis]);
        }

        Span<int> axes = _axes;
        axes.Slice(Layout.MaxRank, _rank).CopyTo(axes[_rank..]);
        _offset = axes[.._rank].Contains(0) ? 0 : offset;
    }

    private enum Call
    {
        Read,
        Write,
        Add,
        Locate,
    }

    /// <summary>Whether the view is the whole result.</summary>
    public readonly bool IsBasic => _pickCount == 0;

    [UnscopedRef]
    public readonly Borrowed View => _source.Borrow().With(_axes[..(2 * _rank)], _offset);

    public readonly Layout ToLayout() => new(_axes[..(2 * _rank)].ToArray(), (int)_offset);

    /// <summary>Copies the selection to a new tensor.</summary>
    public readonly DenseTensor<T> Read<T>() => New<T>(Call.Read);

    public readonly void Read(scoped in Borrowed destination) => Run(Call.Read, destination);

    public readonly void Write(scoped in Borrowed values, bool accumulate) => Run(accumulate ? Call.Add : Call.Write, values);

    /// <summary>Gives how far each selected element is from the view's element at index zero.</summary>
    public readonly DenseTensor<long> Locate() => New<long>(Call.Locate);

    private static int SpareAxes(Tensor source, scoped IndexList items)
    {
        (long consumed, int ellipses) = (0, 0);
        for (int number = 0; number < items.Count; number++)
        {
            consumed += AxesConsumed(items[number]);
            ellipses += items[number].Kind == IndexKind.Ellipsis ? 1 : 0;
        }

        return ellipses > 1 ? throw Errors.Index($"an index list may have one Ellipsis, not {ellipses}")
            : consumed > source.Rank ? throw TooManyAxes(source, items, consumed)
            : source.Rank - (int)consumed;
    }

    private static Exception TooManyAxes(Tensor source, scoped IndexList items, long consumed)
    {
        string advice = "";
        for (int number = 0; number < items.Count; number++)
        {
            advice = items[number].Tensor?.DType == DType.U8 ? "; a tensor of bytes is a mask, so for positions convert it with To<long>()" : advice;
        }

        return Errors.Index($"the indices take {consumed} axes, but shape {Errors.List(source.Dimensions)} has {source.Rank}{advice}");
    }

    private static int AxesConsumed(in TensorIndex item) => item.Kind switch
    {
        IndexKind.None or IndexKind.Ellipsis or IndexKind.Bool => 0,
        IndexKind.Tensor when item.Tensor!.DType is DType.Bool or DType.U8 => item.Tensor.Rank,
        _ => 1,
    };

    /// <summary>Turns a tensor of rank 0 into the integer or bool that it holds, and refuses one that is no index.</summary>
    private static TensorIndex Simplify(in TensorIndex item)
    {
        if (item.Tensor is not { } tensor || (tensor.Rank > 0 && tensor.DType is DType.Bool or DType.U8 or DType.I32 or DType.I64))
        {
            return item;
        }

        if (tensor.Rank > 0 || tensor.DType is 0 or DType.F16 or DType.BF16 or DType.F32 or DType.F64)
        {
            throw Errors.Index($"an index tensor must hold int or long positions, or a bool or byte mask, not {tensor.ElementType.Name}");
        }

        long value = 0;
        Kernels.Copy(tensor.Borrow(), Borrowed.Of<long>(new Span<long>(ref value), []));
        return tensor.DType switch
        {
            DType.Bool or DType.U8 => (TensorIndex)(value != 0),
            DType.U64 when value < 0 => throw Errors.Index($"index {(ulong)value} is outside every axis"),
            _ => value,
        };
    }

    private static long Position(in TensorIndex item, int axis, int size)
    {
        long position = item.Kind == IndexKind.FromEnd ? size - item.Start : item.Start + (item.Start < 0 ? size : 0);
        return (ulong)position < (ulong)size ? position
            : throw (item.Kind == IndexKind.FromEnd ? Errors.OutsideAxis(^(int)item.Start, axis, size) : Errors.OutsideAxis(item.Start, axis, size));
    }

    /// <summary>A slice's first position and length, by Python's rules.</summary>
    private static (long Start, int Count) Clip(in TensorIndex slice, int size)
    {
        int back = slice.Step < 0 ? 1 : 0;
        long End(long end) => Math.Clamp(end < 0 ? end + size : end, -back, size - back);
        long start = End(slice.Start), span = End(slice.Stop) - start, direction = Math.Sign(slice.Step);
        return Math.Sign(span) == direction ? (start, (int)((span - direction) / slice.Step) + 1) : (0, 0);
    }

    private void Append(ref int rank, int size, int stride)
    {
        Layout.CheckRank(rank + 1);
        (_axes[rank], _axes[Layout.MaxRank + rank]) = (size, stride);
        rank++;
    }

    private readonly DenseTensor<T> New<T>(Call call)
    {
        var result = Allocation.Of<T>(default);
        try
        {
            Run(call, result.Borrow<T>());
        }
        finally
        {
            result.Unpin();
        }

        return result.Result<T>();
    }

    private readonly void Run(Call call, scoped in Borrowed other)
    {
        Selector* selectors = stackalloc Selector[_pickCount];
        PinAndRun(call, other, selectors, 0);
    }

    /// <summary>Pins one index tensor in each frame, then makes the call.</summary>
    private readonly void PinAndRun(Call call, scoped in Borrowed other, Selector* selectors, int pinned)
    {
        nuint count = (nuint)_pickCount;
        if (pinned < _pickCount)
        {
            Pick pick = _picks[pinned];
            Borrowed index = pick.Index.Borrow();
            nint* layout = stackalloc nint[2 * index.Rank];
            fixed (byte* data = &Unsafe.AsRef(in index.Data))
            {
                selectors[pinned] = new Selector { Axis = (uint)pick.Axis, Label = (uint)pick.Label };
                index.Describe(data, layout, &selectors[pinned].Index);
                PinAndRun(call, other, selectors, pinned + 1);
            }

            GC.KeepAlive(pick.Index);
            return;
        }

        switch (call)
        {
            case Call.Read:
                Kernels.Index(View, selectors, count, other);
                break;
            case Call.Write or Call.Add:
                Kernels.IndexPut(View, selectors, count, other, accumulate: call == Call.Add);
                break;
            default:
                Kernels.Locate(View, selectors, count, other);
                break;
        }
    }

    /// <summary>Positions or a mask, the axis of the view that it indexes, and that axis as the user counts it.</summary>
    private readonly record struct Pick(Tensor Index, int Axis, int Label);

    [InlineArray(2 * Layout.MaxRank)]
    private struct Axes
    {
        private int _first;
    }

    [InlineArray(Layout.MaxRank)]
    private struct Picks
    {
        private Pick _first;
    }
}
