using System.Buffers;
using System.Runtime.InteropServices;

namespace Densor;

/// <summary>
/// A row-major copy of a strided tensor, which hands on what a model writes to it. ONNX Runtime does not say whether a named value
/// is an input or an output, but it pins the memory for the length of a run, and changes only an output's.
/// </summary>
internal sealed unsafe class WriteBackMemory<T>(Tensor<T> view) : MemoryManager<T>
    where T : unmanaged
{
    private readonly DenseTensor<T> _copy = view.ToDenseTensor(reverseStride: false);
    private readonly Lock _lock = new();
    private MemoryHandle _pinned;
    private int _pins;
    private T[] _beforeRun = [];
    private bool _isOutput;

    public override Span<T> GetSpan() => _copy.Buffer.Span;

    public override MemoryHandle Pin(int elementIndex = 0)
    {
        lock (_lock)
        {
            if (_pins == 0)
            {
                // The caller may have changed the last result in place. A run that gives that result again must count as a change.
                if (_isOutput)
                {
                    view.CopyTo(_copy);
                }

                _beforeRun = _beforeRun.Length > 0 ? _beforeRun : GC.AllocateUninitializedArray<T>(GetSpan().Length);
                GetSpan().CopyTo(_beforeRun);
                _pinned = _copy.Buffer.Pin();
            }

            _pins++;
            return new MemoryHandle((T*)_pinned.Pointer + elementIndex, pinnable: this);
        }
    }

    public override void Unpin()
    {
        lock (_lock)
        {
            if (_pins == 0 || --_pins > 0)
            {
                return;
            }

            _pinned.Dispose();
            if (!SameBits(GetSpan(), _beforeRun))
            {
                _isOutput = true;
                _copy.CopyTo(view);
            }
        }
    }

    protected override void Dispose(bool disposing)
    {
    }

    private static bool SameBits(ReadOnlySpan<T> left, ReadOnlySpan<T> right)
    {
        // A span of bytes ends at 2 GiB.
        for (int done = 0, part; (part = Math.Min(left.Length - done, 1 << 24)) > 0; done += part)
        {
            if (!MemoryMarshal.AsBytes(left.Slice(done, part)).SequenceEqual(MemoryMarshal.AsBytes(right.Slice(done, part))))
            {
                return false;
            }
        }

        return true;
    }
}
