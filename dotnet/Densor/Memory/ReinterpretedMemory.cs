using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Densor;

/// <summary>Some of the bytes of other memory, as another type. Neither type holds references.</summary>
internal sealed class ReinterpretedMemory<TFrom, TTo>(Memory<TFrom> source, long startBytes, int length) : MemoryManager<TTo>
{
    public override Span<TTo> GetSpan()
    {
        ref TFrom start = ref Unsafe.AddByteOffset(ref MemoryMarshal.GetReference(source.Span), (nint)startBytes);
        return MemoryMarshal.CreateSpan(ref Unsafe.As<TFrom, TTo>(ref start), length);
    }

    public override unsafe MemoryHandle Pin(int elementIndex = 0)
    {
        MemoryHandle pinned = source.Pin();
        return new MemoryHandle((byte*)pinned.Pointer + startBytes + ((long)elementIndex * Unsafe.SizeOf<TTo>()), pinnable: new SourcePin(pinned));
    }

    public override void Unpin()
    {
    }

    protected override void Dispose(bool disposing)
    {
    }

    /// <summary>Releases one pin of the source when the handle that wraps it is disposed.</summary>
    private sealed class SourcePin(MemoryHandle pinned) : IPinnable
    {
        public MemoryHandle Pin(int elementIndex) => throw new NotSupportedException();

        public void Unpin() => pinned.Dispose();
    }
}
