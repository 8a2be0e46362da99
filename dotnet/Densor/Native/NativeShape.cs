using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Densor.Native;

/// <summary>Room for a kernel to give a shape: its rank, then its sizes.</summary>
[InlineArray(1 + Layout.MaxRank)]
internal struct NativeShape
{
    private nint _rank;

    [UnscopedRef]
    public readonly ReadOnlySpan<nint> Dimensions => this[1..(1 + (int)this[0])];
}
