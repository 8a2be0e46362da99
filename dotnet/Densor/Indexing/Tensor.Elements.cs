using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Densor;

// Single elements. None of this allocates or calls native code.
public partial class Tensor<T>
{
    private readonly InlineLayout _inline;

    /// <summary>One element, by one integer for each axis. A negative one counts from the end.</summary>
    /// <exception cref="IndexOutOfRangeException">An integer is outside its axis, or there is not one for each axis.</exception>
    public T this[int i]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => IsInline(i) ? Inline(i * _inline.Stride0) : ReadChecked(1, i);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        set
        {
            if (IsInline(i))
            {
                Inline(i * _inline.Stride0) = value;
            }
            else
            {
                WriteChecked(value, 1, i);
            }
        }
    }

    /// <inheritdoc cref="this[int]"/>
    public T this[int i, int j]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => IsInline(i, j) ? Inline((i * _inline.Stride0) + (j * _inline.Stride1)) : ReadChecked(2, i, j);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        set
        {
            if (IsInline(i, j))
            {
                Inline((i * _inline.Stride0) + (j * _inline.Stride1)) = value;
            }
            else
            {
                WriteChecked(value, 2, i, j);
            }
        }
    }

    /// <inheritdoc cref="this[int]"/>
    public T this[int i, int j, int k]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => IsInline(i, j, k) ? Inline((i * _inline.Stride0) + (j * _inline.Stride1) + (k * _inline.Stride2)) : ReadChecked(3, i, j, k);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        set
        {
            if (IsInline(i, j, k))
            {
                Inline((i * _inline.Stride0) + (j * _inline.Stride1) + (k * _inline.Stride2)) = value;
            }
            else
            {
                WriteChecked(value, 3, i, j, k);
            }
        }
    }

    /// <inheritdoc cref="this[int]"/>
    public T this[int i, int j, int k, int l]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => IsInline(i, j, k, l) ? Inline((i * _inline.Stride0) + (j * _inline.Stride1) + (k * _inline.Stride2) + (l * _inline.Stride3)) : ReadChecked(4, i, j, k, l);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        set
        {
            if (IsInline(i, j, k, l))
            {
                Inline((i * _inline.Stride0) + (j * _inline.Stride1) + (k * _inline.Stride2) + (l * _inline.Stride3)) = value;
            }
            else
            {
                WriteChecked(value, 4, i, j, k, l);
            }
        }
    }

    /// <inheritdoc cref="this[int]"/>
    public T this[params int[] indices]
    {
        get => this[(ReadOnlySpan<int>)(indices ?? throw new ArgumentNullException(nameof(indices)))];
        set => this[(ReadOnlySpan<int>)(indices ?? throw new ArgumentNullException(nameof(indices)))] = value;
    }

    /// <inheritdoc cref="this[int]"/>
    public T this[params ReadOnlySpan<int> indices]
    {
        get => Read(Locate(indices));
        set => Write(Locate(indices), value);
    }

    /// <inheritdoc cref="this[int]"/>
    public T this[params ReadOnlySpan<long> indices]
    {
        get => Read(Locate(indices));
        set => Write(Locate(indices), value);
    }

    /// <summary>One element, by one integer or <c>^n</c> for each axis.</summary>
    /// <exception cref="IndexOutOfRangeException">An index is outside its axis, or there is not one for each axis.</exception>
    public T this[params ReadOnlySpan<Index> indices]
    {
        get => Read(Locate(indices));
        set => Write(Locate(indices), value);
    }

    /// <summary>Refused, so that <c>table[ids]</c> is not silently read as the coordinates of one element.</summary>
    [Obsolete("An array of long is ambiguous here. Select rows with Index(ids), or one element with [ids.AsSpan()].", error: true)]
    public T this[long[] indices]
    {
        get => this[(ReadOnlySpan<long>)indices];
        set => this[(ReadOnlySpan<long>)indices] = value;
    }

    /// <summary>The element at a position in flat order: column-major if <see cref="Tensor.IsReversedStride"/>, else row-major.</summary>
    /// <exception cref="IndexOutOfRangeException">The position is negative, or not below <see cref="Tensor.Length"/>.</exception>
    public T GetValue(int index) => Read(LocateFlat(index));

    /// <summary>Sets the element at a position in flat order.</summary>
    /// <exception cref="IndexOutOfRangeException">The position is negative, or not below <see cref="Tensor.Length"/>.</exception>
    public void SetValue(int index, T value) => Write(LocateFlat(index), value);

    /// <summary>The element at an offset in the memory, whose owner stays alive meanwhile.</summary>
    internal T Read(int offset)
    {
        T value = _storage.Span[offset];
        GC.KeepAlive(this);
        return value;
    }

    private void Write(int offset, T value)
    {
        _storage.Span[offset] = value;
        GC.KeepAlive(this);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsInline(int i) =>
        _inline.Rank == 1 && (uint)i < _inline.Size0;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsInline(int i, int j) =>
        _inline.Rank == 2 && (uint)i < _inline.Size0 && (uint)j < _inline.Size1;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsInline(int i, int j, int k) =>
        _inline.Rank == 3 && (uint)i < _inline.Size0 && (uint)j < _inline.Size1 && (uint)k < _inline.Size2;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsInline(int i, int j, int k, int l) =>
        _inline.Rank == 4 && (uint)i < _inline.Size0 && (uint)j < _inline.Size1 && (uint)k < _inline.Size2 && (uint)l < _inline.Size3;

    /// <summary>An element that <c>IsInline</c> has found within the layout, and so within the array.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref T Inline(int distance) => ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(_storage.Array!), (uint)(_inline.Origin + distance));

    [MethodImpl(MethodImplOptions.NoInlining)]
    private T ReadChecked(int count, int i, int j = 0, int k = 0, int l = 0) => this[((ReadOnlySpan<int>)[i, j, k, l])[..count]];

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void WriteChecked(T value, int count, int i, int j = 0, int k = 0, int l = 0) => this[((ReadOnlySpan<int>)[i, j, k, l])[..count]] = value;

    private int Locate<TIndex>(ReadOnlySpan<TIndex> indices)
        where TIndex : struct
    {
        ReadOnlySpan<int> sizes = Dimensions, strides = Strides;
        if (indices.Length != sizes.Length)
        {
            throw WrongCount(indices.Length);
        }

        int offset = Layout.Offset;
        for (int axis = 0; axis < sizes.Length; axis++)
        {
            TIndex index = indices[axis];
            long position = typeof(TIndex) == typeof(int) ? Unsafe.BitCast<TIndex, int>(index)
                : typeof(TIndex) == typeof(long) ? Unsafe.BitCast<TIndex, long>(index)
                : (uint)Unsafe.BitCast<TIndex, Index>(index).GetOffset(sizes[axis]);
            position += position < 0 ? sizes[axis] : 0;
            offset += (ulong)position < (ulong)sizes[axis] ? (int)position * strides[axis] : throw Errors.OutsideAxis(index, axis, sizes[axis]);
        }

        return offset;
    }

    private Exception WrongCount(int count)
    {
        string hint = count < Rank ? "; to get a tensor instead, add .. for the other axes, as in t[0, ^1, ..]" : "";
        return Errors.Index($"an element of shape {Errors.List(Dimensions)} takes {Rank} integers, not {count}{hint}");
    }

    private int LocateFlat(long index)
    {
        if ((ulong)index >= (ulong)Length)
        {
            throw OutsideFlat(index);
        }

        if (this is DenseTensor<T>)
        {
            return (int)index;
        }

        int offset = Layout.Offset;
        for (int axis = Rank - 1; axis >= 0; axis--)
        {
            (index, long position) = Math.DivRem(index, Dimensions[axis]);
            offset += (int)position * Strides[axis];
        }

        return offset;
    }

    private Exception OutsideFlat(long index) => Errors.Index($"position {index} is outside a tensor of {Length} elements");
}
