using System.Buffers;

namespace Densor;

/// <summary>Native memory that the user owns.</summary>
internal sealed unsafe class PointerMemory<T>(T* data, int length) : MemoryManager<T>
    where T : unmanaged
{
    public override Span<T> GetSpan() => new(data, length);

    public override MemoryHandle Pin(int elementIndex = 0) => new(data + elementIndex);

    public override void Unpin()
    {
    }

    protected override void Dispose(bool disposing)
    {
    }
}
