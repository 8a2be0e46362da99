using System.Buffers;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Microsoft.ML.OnnxRuntime;
using Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor;

/// <summary>
/// Shares memory with an <see cref="OrtValue"/> of any size. ONNX Runtime's C# counts bytes in an int, though its native library
/// does not, so from 2 GiB on this goes through private members. A test pins them.
/// </summary>
internal static unsafe class ValueMemory
{
    /// <summary>A value that keeps the memory pinned until it is disposed.</summary>
    public static OrtValue Wrap<T>(Memory<T> memory, TensorElementType type, long[] shape)
        where T : unmanaged => Bytes<T>(memory.Length) <= int.MaxValue
            ? OrtValue.CreateTensorValueFromMemory(OrtMemoryInfo.DefaultInstance, memory, shape)
            : WrapLarge(memory, type, shape);

    /// <summary>A tensor value's shape, and how many elements that is.</summary>
    /// <exception cref="ArgumentException">No tensor can hold so many.</exception>
    public static (int[] Shape, int Length) Extent(OrtValue value)
    {
        OrtTensorTypeAndShapeInfo info = value.GetTensorTypeAndShape();
        bool fits = info.ElementCount <= int.MaxValue && Array.TrueForAll(info.Shape, size => size <= int.MaxValue);
        return fits
            ? (Array.ConvertAll(info.Shape, size => (int)size), (int)info.ElementCount)
            : throw new ArgumentException($"Shape [{string.Join(", ", info.Shape)}] has more than {int.MaxValue} elements.", nameof(value));
    }

    public static long[] Shape(Tensor tensor) => [.. tensor.Dimensions];

    /// <summary>The first of a value's <paramref name="length"/> elements.</summary>
    public static void* Address<T>(OrtValue value, int length) =>
        length == 0 ? null
        : Bytes<T>(length) <= int.MaxValue ? Unsafe.AsPointer(ref MemoryMarshal.GetReference(value.GetTensorMutableRawData()))
        : LargeAddress(value);

    public static long Bytes<T>(long length) => length * Unsafe.SizeOf<T>();

    private static OrtValue WrapLarge<T>(Memory<T> memory, TensorElementType type, long[] shape)
    {
        MemoryHandle pinned = memory.Pin();
        OrtValue? value = null;
        try
        {
            value = OrtValue.CreateTensorValueWithData(OrtMemoryInfo.DefaultInstance, type, shape, (nint)pinned.Pointer, Bytes<T>(memory.Length));
            PinOf(value) = pinned;
            return value;
        }
        catch (Exception failure)
        {
            value?.Dispose();
            pinned.Dispose();
            if (failure is MissingMemberException)
            {
                throw Unreachable();
            }

            throw;
        }
    }

    private static void* LargeAddress(OrtValue value)
    {
        FieldInfo? function = Type.GetType("Microsoft.ML.OnnxRuntime.NativeMethods, Microsoft.ML.OnnxRuntime")
            ?.GetField("OrtGetTensorMutableData", BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic);
        object?[] arguments = [HandleOf(value), null];
        object? status = (function?.GetValue(null) as Delegate)?.DynamicInvoke(arguments);
        GC.KeepAlive(value);
        return status is (nint)0 && arguments[1] is nint address ? (void*)address : throw Unreachable();
    }

    private static NotSupportedException Unreachable() => new("A tensor of 2 GiB or more cannot be shared with this version of ONNX Runtime.");

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_memHandle")]
    private static extern ref MemoryHandle? PinOf(OrtValue value);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_handle")]
    private static extern ref nint HandleOf(OrtValue value);
}
