using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Densor;

/// <summary>The memory that a tensor and its views share.</summary>
/// <remarks>
/// Whoever uses <see cref="Span"/> or <see cref="Array"/> keeps the tensor alive until done. A reference to an element
/// keeps neither the owner of native memory nor a <see cref="Lease"/>.
/// </remarks>
internal readonly struct Storage<T>
{
    /// <summary>The array behind the memory, if there is one.</summary>
    public readonly T[]? Array;

    /// <summary>Where the memory starts in <see cref="Array"/>.</summary>
    public readonly int ArrayStart;

    private readonly Memory<T> _memory;
    private readonly Lease? _lease;

    public Storage(Memory<T> memory)
    {
        _memory = memory;
        // Memory over a covariant array would let a write break the array's type; its own span refuses that.
        if (MemoryMarshal.TryGetArray<T>(memory, out ArraySegment<T> segment) && (typeof(T).IsValueType || segment.Array!.GetType() == typeof(T[])))
        {
            (Array, ArrayStart) = (segment.Array, segment.Offset);
        }
    }

    /// <summary>The start of a <see cref="Recycler"/>'s array.</summary>
    public Storage(T[] array, int length, Lease? lease)
    {
        Array = array;
        _memory = new Memory<T>(array, 0, length);
        _lease = lease;
    }

    public Span<T> Span
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Array is null
            ? _memory.Span
            : MemoryMarshal.CreateSpan(ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(Array), ArrayStart), _memory.Length);
    }

    /// <summary>The memory, for a holder that may outlive the tensor. It is never recycled after this.</summary>
    public Memory<T> Expose()
    {
        _lease?.Keep();
        return _memory;
    }
}
