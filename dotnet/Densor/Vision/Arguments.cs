using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor.Vision;

/// <summary>For the tensors whose shapes the native library checks.</summary>
internal static class Arguments
{
    public static Borrowed Borrow<T>(Tensor<T> tensor, [CallerArgumentExpression(nameof(tensor))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(tensor, name);
        return tensor.Borrow();
    }
}
