using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Densor.Native;

/// <summary>A tensor, a scalar, nothing, or a result that is yet to be made, on its way to a kernel. It allocates nothing, and is not yet pinned.</summary>
internal readonly ref struct Borrowed
{
    public readonly ref byte Data;

    /// <summary>The size of each axis, then the stride of each.</summary>
    public readonly ref int Layout;

    /// <summary>What must outlive the call: pinning does not keep the owner of native memory alive.</summary>
    public readonly object? Owner;

    /// <summary>Where in the buffer the element at index zero is; for a scalar, its bytes; for a new result, the function that makes it.</summary>
    public readonly long Offset;

    public readonly int Length;
    public readonly int Rank;
    private readonly int _elementSize;
    private readonly DType _dtype;
    private readonly OperandKind _kind;
    private readonly bool _holdsReferences;
    private readonly bool _isNew;

    public Borrowed(DType dtype, long scalarBits)
    {
        _dtype = dtype;
        _kind = dtype == 0 ? OperandKind.Absent : OperandKind.Scalar;
        Offset = scalarBits;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Borrowed(ref byte data, int length, ReadOnlySpan<int> layout, long offset, object? owner, int elementSize, DType dtype, bool holdsReferences, bool isNew = false)
    {
        Data = ref data;
        Layout = ref MemoryMarshal.GetReference(layout);
        Owner = owner;
        Offset = offset;
        Length = length;
        // The room that a layout is copied to is not checked again.
        Rank = layout.Length <= 2 * Constants.MaxRank ? layout.Length >> 1 : Errors.ThrowRank(layout.Length >> 1);
        _elementSize = elementSize;
        _dtype = dtype;
        _kind = OperandKind.Tensor;
        _holdsReferences = holdsReferences;
        _isNew = isNew;
    }

    public ReadOnlySpan<int> Dimensions => MemoryMarshal.CreateReadOnlySpan(ref Layout, Rank);

    public ReadOnlySpan<int> Strides => MemoryMarshal.CreateReadOnlySpan(ref Unsafe.Add(ref Layout, Rank), Rank);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Borrowed Of<T>(ReadOnlySpan<T> buffer, ReadOnlySpan<int> layout, long offset = 0, object? owner = null) => new(
        ref Unsafe.As<T, byte>(ref MemoryMarshal.GetReference(buffer)), buffer.Length, layout, offset, owner,
        Unsafe.SizeOf<T>(), DTypes.Of<T>(), RuntimeHelpers.IsReferenceOrContainsReferences<T>());

    /// <summary>A result that <paramref name="allocate"/> makes during the call. It finds <paramref name="context"/> as the output's data.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static unsafe Borrowed New<T>(ref byte context, delegate* unmanaged<Output*, nint*, nuint, Descriptor*, byte> allocate) =>
        new(ref context, 0, [], (long)allocate, null, Unsafe.SizeOf<T>(), DTypes.Of<T>(), holdsReferences: false, isNew: true);

    /// <summary>Another view of the same buffer.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Borrowed With(ReadOnlySpan<int> layout, long offset) =>
        new(ref Data, Length, layout, offset, Owner, _elementSize, _dtype, _holdsReferences);

    /// <summary>The same layout from another offset.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Borrowed At(long offset) => With(MemoryMarshal.CreateReadOnlySpan(ref Layout, 2 * Rank), offset);

    /// <summary>So many positions along one axis, from <paramref name="start"/> on. The layout is written to <paramref name="room"/>.</summary>
    public Borrowed Narrow(int axis, int start, int count, Span<int> room)
    {
        MemoryMarshal.CreateReadOnlySpan(ref Layout, 2 * Rank).CopyTo(room);
        room[axis] = count;
        return With(room, room[..Rank].Contains(0) ? 0 : Offset + ((long)start * Strides[axis]));
    }

    /// <summary>The whole buffer. <typeparamref name="T"/> is the type that it was borrowed as.</summary>
    public Span<T> Buffer<T>() => MemoryMarshal.CreateSpan(ref Unsafe.As<byte, T>(ref Data), Length);

    /// <summary>Writes the descriptor, given the pinned data and room for the layout. References never cross the boundary.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public unsafe void Describe(byte* data, nint* layout, Descriptor* descriptor)
    {
        for (int i = 0; i < 2 * Rank; i++)
        {
            layout[i] = Unsafe.Add(ref Layout, i);
        }

        descriptor->Data = _holdsReferences ? null : data;
        descriptor->Layout = layout;
        descriptor->Length = (uint)Length;
        descriptor->Offset = Offset;
        descriptor->ElementSize = (uint)_elementSize;
        descriptor->Rank = (uint)Rank;
        descriptor->DType = _dtype;
        descriptor->OperandKind = _kind;
    }

    /// <inheritdoc cref="Describe(byte*, nint*, Descriptor*)"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public unsafe void Describe(byte* data, nint* layout, Output* output)
    {
        Describe(data, layout, &output->Place);
        output->Allocate = _isNew ? (byte*)Offset : null;
    }
}
