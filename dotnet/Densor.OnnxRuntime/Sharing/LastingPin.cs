using System.Buffers;
using System.Runtime.CompilerServices;

namespace Densor;

/// <summary>
/// Pins a tensor's memory for the values that share it. ONNX Runtime releases a pin only when a value is disposed, so this one also
/// goes when the values and the tensor are all collected. The tensor counts because a binding uses a value without referring to it.
/// </summary>
internal sealed unsafe class LastingPin<T>(Memory<T> memory) : MemoryManager<T>
    where T : unmanaged
{
    private static readonly ConditionalWeakTable<Tensor, LastingPin<T>> OfTensors = [];

    private readonly Memory<T> _memory = memory;
    private readonly Handle _handle = new();
    private readonly Lock _lock = new();
    private int _pins;

    /// <summary>The same memory, whose pins are of this kind. It is the tensor's own, or a copy that only one value has.</summary>
    public static Memory<T> Of(Tensor tensor, Memory<T> memory)
    {
        LastingPin<T> pin = OfTensors.GetValue(tensor, _ => new LastingPin<T>(memory));
        return (pin._memory.Span == memory.Span ? pin : new LastingPin<T>(memory)).Memory;
    }

    public override Span<T> GetSpan() => _memory.Span;

    public override MemoryHandle Pin(int elementIndex = 0)
    {
        lock (_lock)
        {
            if (_pins == 0)
            {
                _handle.Pinned = _memory.Pin();
            }

            _pins++;
            return new MemoryHandle((T*)_handle.Pinned.Pointer + elementIndex, pinnable: this);
        }
    }

    public override void Unpin()
    {
        lock (_lock)
        {
            if (_pins > 0 && --_pins == 0)
            {
                _handle.Pinned.Dispose();
            }
        }
    }

    protected override void Dispose(bool disposing)
    {
    }

    private sealed class Handle
    {
        public MemoryHandle Pinned;

        ~Handle() => Pinned.Dispose();
    }
}
