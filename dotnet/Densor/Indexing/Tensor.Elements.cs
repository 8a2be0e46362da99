using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Densor;

// Single elements. None of this allocates or calls native code.
public partial class Tensor<T>
{
    /// <summary>One element, by one integer for each axis. A negative one counts from the end.</summary>
    /// <exception cref="IndexOutOfRangeException">An integer is outside its axis, or there is not one for each axis.</exception>
    public T this[int i]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => IsInArray(i, out int at) ? InArray(at) : ReadChecked(1, i);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        set
        {
            if (IsInArray(i, out int at))
            {
                InArray(at) = value;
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
        get => IsInArray(i, j, out int at) ? InArray(at) : ReadChecked(2, i, j);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        set
        {
            if (IsInArray(i, j, out int at))
            {
                InArray(at) = value;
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
        get => IsInArray(i, j, k, out int at) ? InArray(at) : ReadChecked(3, i, j, k);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        set
        {
            if (IsInArray(i, j, k, out int at))
            {
                InArray(at) = value;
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
        get => IsInArray(i, j, k, l, out int at) ? InArray(at) : ReadChecked(4, i, j, k, l);
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        set
        {
            if (IsInArray(i, j, k, l, out int at))
            {
                InArray(at) = value;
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
    private bool IsInArray(int i, out int distance)
    {
        int[] axes = Layout.Axes;
        bool inside = axes.Length == 2 && (uint)i < (uint)axes[0];
        distance = inside ? i * axes[1] : 0;
        return inside && _storage.Array is not null;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsInArray(int i, int j, out int distance)
    {
        int[] axes = Layout.Axes;
        bool inside = axes.Length == 4 && (uint)i < (uint)axes[0] && (uint)j < (uint)axes[1];
        distance = inside ? (i * axes[2]) + (j * axes[3]) : 0;
        return inside && _storage.Array is not null;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsInArray(int i, int j, int k, out int distance)
    {
        int[] axes = Layout.Axes;
        bool inside = axes.Length == 6 && (uint)i < (uint)axes[0] && (uint)j < (uint)axes[1] && (uint)k < (uint)axes[2];
        distance = inside ? (i * axes[3]) + (j * axes[4]) + (k * axes[5]) : 0;
        return inside && _storage.Array is not null;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsInArray(int i, int j, int k, int l, out int distance)
    {
        int[] axes = Layout.Axes;
        bool inside = axes.Length == 8 && (uint)i < (uint)axes[0] && (uint)j < (uint)axes[1] && (uint)k < (uint)axes[2] && (uint)l < (uint)axes[3];
        distance = inside ? (i * axes[4]) + (j * axes[5]) + (k * axes[6]) + (l * axes[7]) : 0;
        return inside && _storage.Array is not null;
    }

    /// <summary>An element that <c>IsInArray</c> has found within the layout, and so within the array.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref T InArray(int distance) =>
        ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(_storage.Array!), (uint)(_storage.ArrayStart + Layout.Offset + distance));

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
