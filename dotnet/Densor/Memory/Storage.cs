using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Densor;

/// <summary>The memory that a tensor and its views share.</summary>
/// <remarks>Whoever uses <see cref="Span"/> keeps the tensor alive until done: a reference to an element does not keep the owner of native memory.</remarks>
internal readonly struct Storage<T>
{
    /// <summary>The array behind the memory, if there is one.</summary>
    public readonly T[]? Array;

    /// <summary>Where the memory starts in <see cref="Array"/>.</summary>
    public readonly int ArrayStart;

    public readonly Memory<T> Memory;

    /// <summary>All of an array whose type is exactly that.</summary>
    public Storage(T[] array)
    {
        Array = array;
        Memory = array;
    }

    public Storage(Memory<T> memory)
    {
        Memory = memory;
        // Memory over a covariant array would let a write break the array's type; its own span refuses that.
        if (MemoryMarshal.TryGetArray<T>(memory, out ArraySegment<T> segment) && (typeof(T).IsValueType || segment.Array!.GetType() == typeof(T[])))
        {
            (Array, ArrayStart) = (segment.Array, segment.Offset);
        }
    }

    public Span<T> Span
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Array is null
            ? Memory.Span
            : MemoryMarshal.CreateSpan(ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(Array), ArrayStart), Memory.Length);
    }
}
