using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Densor.Native;

/// <summary>A tensor, a scalar or nothing, on its way to a kernel. It allocates nothing, and is not yet pinned.</summary>
internal readonly ref struct Borrowed
{
    public readonly ref byte Data;

    /// <summary>The size of each axis, then the stride of each.</summary>
    public readonly ref nint Layout;

    /// <summary>What must outlive the call: pinning does not keep the owner of native memory alive.</summary>
    public readonly object? Owner;

    /// <summary>Where in the buffer the element at index zero is; for a scalar, its bytes.</summary>
    public readonly long Offset;

    public readonly int Length;
    public readonly int Rank;
    private readonly int _elementSize;
    private readonly DType _dtype;
    private readonly OperandKind _kind;
    private readonly bool _holdsReferences;

    public Borrowed(DType dtype, long scalarBits)
    {
        _dtype = dtype;
        _kind = dtype == 0 ? OperandKind.Absent : OperandKind.Scalar;
        Offset = scalarBits;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Borrowed(ref byte data, int length, ReadOnlySpan<nint> layout, long offset, object? owner, int elementSize, DType dtype, bool holdsReferences)
    {
        Data = ref data;
        Layout = ref MemoryMarshal.GetReference(layout);
        Owner = owner;
        Offset = offset;
        Length = length;
        Rank = layout.Length >> 1;
        _elementSize = elementSize;
        _dtype = dtype;
        _kind = OperandKind.Tensor;
        _holdsReferences = holdsReferences;
    }

    public ReadOnlySpan<nint> Dimensions => MemoryMarshal.CreateReadOnlySpan(ref Layout, Rank);

    public ReadOnlySpan<nint> Strides => MemoryMarshal.CreateReadOnlySpan(ref Unsafe.Add(ref Layout, Rank), Rank);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Borrowed Of<T>(ReadOnlySpan<T> buffer, ReadOnlySpan<nint> layout, long offset = 0, object? owner = null) => new(
        ref Unsafe.As<T, byte>(ref MemoryMarshal.GetReference(buffer)), buffer.Length, layout, offset, owner,
        Unsafe.SizeOf<T>(), DTypes.Of<T>(), RuntimeHelpers.IsReferenceOrContainsReferences<T>());

    /// <summary>Another view of the same buffer.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Borrowed With(ReadOnlySpan<nint> layout, long offset) =>
        new(ref Data, Length, layout, offset, Owner, _elementSize, _dtype, _holdsReferences);

    /// <summary>The same layout from another offset.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Borrowed At(long offset) => With(MemoryMarshal.CreateReadOnlySpan(ref Layout, 2 * Rank), offset);

    /// <summary>So many positions along one axis, from <paramref name="start"/> on. The layout is written to <paramref name="room"/>.</summary>
    public Borrowed Narrow(int axis, int start, int count, Span<nint> room)
    {
        MemoryMarshal.CreateReadOnlySpan(ref Layout, 2 * Rank).CopyTo(room);
        room[axis] = count;
        return With(room, room[..Rank].Contains(0) ? 0 : Offset + (start * Strides[axis]));
    }

    /// <summary>The whole buffer. <typeparamref name="T"/> is the type that it was borrowed as.</summary>
    public Span<T> Buffer<T>() => MemoryMarshal.CreateSpan(ref Unsafe.As<byte, T>(ref Data), Length);

    /// <summary>The descriptor, given the pinned addresses. References never cross the boundary.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public unsafe Descriptor Describe(void* data, void* layout) => new()
    {
        Data = _holdsReferences ? null : (byte*)data,
        Layout = (nint*)layout,
        Length = (uint)Length,
        Offset = Offset,
        ElementSize = (uint)_elementSize,
        Rank = (uint)Rank,
        DType = _dtype,
        OperandKind = _kind,
    };
}
