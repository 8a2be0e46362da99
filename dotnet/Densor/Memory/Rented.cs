using System.Buffers;
using Densor.Native;

namespace Densor;

/// <summary>Scratch elements. Numbers come from .NET's shared pool, so that a call into a destination allocates nothing once warm.</summary>
/// <remarks>Other types get a new array: the pool of a plugin's own type could keep that plugin loaded.</remarks>
internal readonly ref struct Rented<T>(int length)
{
    private readonly T[] _array = IsPooled ? ArrayPool<T>.Shared.Rent(length) : new T[length];

    public static bool IsPooled => DTypes.Of<T>() != 0;

    /// <summary>The elements, which may hold old data.</summary>
    public Span<T> Span => _array.AsSpan(0, length);

    public void Dispose()
    {
        if (IsPooled)
        {
            ArrayPool<T>.Shared.Return(_array);
        }
    }
}
