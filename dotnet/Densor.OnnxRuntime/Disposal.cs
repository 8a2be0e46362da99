using System.Runtime.CompilerServices;
using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>Whether ONNX Runtime has freed a value. No public member says so: most of them just crash. A test pins both fields.</summary>
internal static class Disposal
{
    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_disposed")]
    public static extern ref bool IsDisposed(OrtValue value);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_disposed")]
    public static extern ref bool IsDisposed(DisposableNamedOnnxValue value);
}
