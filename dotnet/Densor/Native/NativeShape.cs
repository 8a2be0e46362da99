using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Densor.Native;

/// <summary>Room for a kernel to give a shape: its rank, then its sizes.</summary>
[InlineArray(1 + MaxRank)]
internal struct NativeShape
{
    public const int MaxRank = 32;

    private nint _rank;

    [UnscopedRef]
    public readonly ReadOnlySpan<nint> Dimensions => this[1..(1 + (int)this[0])];
}
