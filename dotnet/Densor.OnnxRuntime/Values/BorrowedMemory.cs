using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>Memory that an <see cref="OrtValue"/> owns, and that its disposal frees.</summary>
internal static unsafe class BorrowedMemory
{
    [ThreadStatic]
    private static bool t_wasPinned;

    /// <summary>A value's elements. The memory keeps the value from being collected, and checks it at every use.</summary>
    /// <exception cref="NotSupportedException">This version of ONNX Runtime does not show whether a value is disposed.</exception>
    public static Memory<T> Of<T>(OrtValue value, int length) =>
        Disposal.IsVisibleInValues ? new Manager<T>(value, length).Memory : throw CannotGuard();

    /// <summary>The same memory, checked at every use if it is a named output's.</summary>
    public static Memory<T> Guard<T>(Memory<T> memory)
    {
        if (OutputBehind(memory, out int start) is not { } output)
        {
            return memory;
        }

        OrtValue? value;
        try
        {
            value = ValueOf(output);
        }
        catch (Exception failure) when (failure is MissingMemberException or TypeLoadException or InvalidCastException)
        {
            throw CannotGuard();
        }

        ObjectDisposedException.ThrowIf(value is null, typeof(DisposableNamedOnnxValue));
        return Of<T>(value, start + memory.Length)[start..];
    }

    /// <summary>Whether the memory is a value's. A pin reaches the owner through any wrapper, such as that of <c>Reinterpret</c>.</summary>
    public static bool IsBehind<T>(Memory<T> memory)
    {
        if (memory.IsEmpty || MemoryMarshal.TryGetArray<T>(memory, out _))
        {
            return false;
        }

        t_wasPinned = false;
        memory.Pin().Dispose();
        return t_wasPinned || OutputBehind(memory, out _) is not null;
    }

    /// <summary>ONNX Runtime's own manager of a named output's memory, which checks nothing.</summary>
    private static MemoryManager<T>? OutputBehind<T>(Memory<T> memory, out int start)
    {
        MemoryMarshal.TryGetMemoryManager<T, MemoryManager<T>>(memory, out MemoryManager<T>? manager, out start, out _);
        return manager?.GetType().Assembly == typeof(OrtValue).Assembly ? manager : null;
    }

    private static NotSupportedException CannotGuard() => new(
        "This version of ONNX Runtime does not show when a value is disposed, so its memory cannot be borrowed. Copy it with ToDensor, or call Run.");

    [UnsafeAccessor(UnsafeAccessorKind.Method, Name = "get_Value")]
    private static extern OrtValue? ValueOf([UnsafeAccessorType("Microsoft.ML.OnnxRuntime.IOrtValueOwner, Microsoft.ML.OnnxRuntime")] object output);

    private sealed class Manager<T>(OrtValue value, int length) : MemoryManager<T>
    {
        private readonly void* _data = ValueMemory.Address<T>(value, length);

        public override Span<T> GetSpan()
        {
            Disposal.Check(value);
            return new Span<T>(_data, length);
        }

        public override MemoryHandle Pin(int elementIndex = 0)
        {
            Disposal.Check(value);
            t_wasPinned = true;
            return new MemoryHandle(Unsafe.Add<T>(_data, elementIndex), pinnable: this);
        }

        public override void Unpin()
        {
        }

        protected override void Dispose(bool disposing)
        {
        }
    }
}
