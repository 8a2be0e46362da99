using System.Buffers;
using System.Runtime.CompilerServices;
using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>The elements of an <see cref="OrtValue"/>. It keeps the value from being collected, and checks it at every use.</summary>
internal sealed unsafe class BorrowedMemory<T>(OrtValue value, int length) : MemoryManager<T>
{
    private readonly void* _data = ValueMemory.Address<T>(value, length);

    private void* Data
    {
        get
        {
            ObjectDisposedException.ThrowIf(Disposal.IsDisposed(value), value);
            return _data;
        }
    }

    public override Span<T> GetSpan() => new(Data, length);

    public override MemoryHandle Pin(int elementIndex = 0) => new(Unsafe.Add<T>(Data, elementIndex), pinnable: this);

    public override void Unpin()
    {
    }

    protected override void Dispose(bool disposing)
    {
    }
}
