using System.Buffers;
using System.Runtime.InteropServices;
using Ort = Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor;

/// <summary>
/// One of ONNX Runtime's tensors that is a view of ours, of any layout. Each run asks it for a dense tensor, and so gets the current
/// contents. A run does not say whether that is an input or an output, but pins it until the end, and changes only an output.
/// </summary>
internal sealed class LiveView<T>(Tensor<T> tensor) : Ort.Tensor<T>(tensor.Dimensions, reverseStride: false)
    where T : unmanaged
{
    /// <summary>A view's flat order is row-major, whatever the tensor's is.</summary>
    private readonly Tensor<T> _view = tensor[TensorIndex.Ellipsis];

    public override T GetValue(int index) => _view.GetValue(index);

    public override void SetValue(int index, T value) => _view.SetValue(index, value);

    public override Ort.Tensor<T> Clone() => new Ort.DenseTensor<T>(_view.ToArray(), Dimensions);

    public override Ort.Tensor<TResult> CloneEmpty<TResult>(ReadOnlySpan<int> dimensions) => new Ort.DenseTensor<TResult>(dimensions);

    public override Ort.Tensor<T> Reshape(ReadOnlySpan<int> dimensions) => new LiveView<T>(_view.Reshape(dimensions));

    public override Ort.DenseTensor<T> ToDenseTensor() => new(new WriteBack(_view).Memory, Dimensions);

    /// <summary>A row-major copy, which goes back to the view if it changes while it is pinned.</summary>
    private sealed unsafe class WriteBack(Tensor<T> view) : MemoryManager<T>
    {
        private readonly DenseTensor<T> _copy = view is Tensor<bool> ? (DenseTensor<T>)ElementKind.Of(view).Copy(view) : view.ToDenseTensor();

        public override Span<T> GetSpan() => _copy.Buffer.Span;

        public override MemoryHandle Pin(int elementIndex = 0)
        {
            T[] before = _copy.ToArray();
            MemoryHandle pinned = _copy.Buffer.Pin();
            return new MemoryHandle((T*)pinned.Pointer + elementIndex, pinnable: new Use(view, _copy, before, pinned));
        }

        public override void Unpin()
        {
        }

        protected override void Dispose(bool disposing)
        {
        }
    }

    private sealed class Use(Tensor<T> view, DenseTensor<T> copy, T[] before, MemoryHandle pinned) : IPinnable
    {
        public MemoryHandle Pin(int elementIndex) => throw new NotSupportedException();

        public void Unpin()
        {
            pinned.Dispose();
            if (!SameBits(copy.Buffer.Span, before))
            {
                copy.CopyTo(view);
            }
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
}
