using System.Runtime.CompilerServices;

namespace Densor.Native;

/// <summary>Room for the sizes and strides of any tensor, as wide as the kernels take them.</summary>
[InlineArray(2 * Constants.MaxRank)]
internal struct LayoutRoom
{
    private nint _first;
}
