using System.Reflection;
using System.Runtime.CompilerServices;
using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>
/// Whether ONNX Runtime has freed something. No public member says so, and most of them just crash, so this reads private fields.
/// Where a version lacks one, its check passes: only borrowing depends on the answer, and that asks <see cref="IsVisibleInValues"/>.
/// </summary>
internal static class Disposal
{
    private const string Field = "_disposed";
    private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

    private static readonly bool IsVisibleInNamedValues = IsFlag(typeof(DisposableNamedOnnxValue).GetField(Field, Private));
    private static readonly bool IsVisibleInSessions = IsFlag(typeof(InferenceSession).GetField(Field, Private));

    public static bool IsVisibleInValues { get; } = IsFlag(typeof(OrtValue).GetField(Field, Private));

    public static void Check(OrtValue value) => ObjectDisposedException.ThrowIf(IsVisibleInValues && IsDisposed(value), value);

    public static void Check(DisposableNamedOnnxValue value) => ObjectDisposedException.ThrowIf(IsVisibleInNamedValues && IsDisposed(value), value);

    public static void Check(InferenceSession session) => ObjectDisposedException.ThrowIf(IsVisibleInSessions && IsDisposed(session), session);

    private static bool IsFlag(FieldInfo? field) => field?.FieldType == typeof(bool);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = Field)]
    private static extern ref bool IsDisposed(OrtValue value);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = Field)]
    private static extern ref bool IsDisposed(DisposableNamedOnnxValue value);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = Field)]
    private static extern ref bool IsDisposed(InferenceSession session);
}
