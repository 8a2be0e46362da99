using System.Buffers;
using System.Numerics;
using System.Runtime.InteropServices;
using Microsoft.ML.OnnxRuntime;
using Ort = Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor;

// The kinds whose memory both libraries can use.
internal abstract partial class ElementKind
{
    /// <typeparam name="T">Our type.</typeparam>
    /// <typeparam name="TOrt">ONNX Runtime's, with the same bits.</typeparam>
    private unsafe class Numbers<T, TOrt>(string name, Ort.TensorElementType onnx) : ElementKind(typeof(T), name, onnx)
        where T : unmanaged
        where TOrt : unmanaged
    {
        /// <summary>Up to this many elements, .NET's copy spares a call of the kernels. Above, they bring threads and huge pages.</summary>
        private const int SmallCopy = 1 << 16;

        public override Tensor Zeros(ReadOnlySpan<int> shape) => new DenseTensor<T>(shape);

        public override Tensor Copy(Tensor source)
        {
            if (source is Tensor<T> same && IsCanonical(same))
            {
                return same.ToDenseTensor(reverseStride: false);
            }

            var copy = new DenseTensor<T>(source.Dimensions);
            Write(source, copy);
            return copy;
        }

        public override void Write(Tensor source, Tensor destination) => Of(source).CastTo(source, Ours(destination));

        public override bool IsContiguous(Tensor tensor) => Ours(tensor).TryGetMemory(out _);

        public override bool IsBorrowed(Tensor tensor) => Ours(tensor).TryGetMemory(out Memory<T> memory) && BorrowedMemory.IsBehind(memory);

        public override bool TryPin(Tensor tensor, out MemoryHandle pinned, out long bytes)
        {
            if (Ours(tensor).TryGetMemory(out Memory<T> memory))
            {
                pinned = memory.Pin();
                bytes = ValueMemory.Bytes<T>(memory.Length);
                if ((nuint)pinned.Pointer % (nuint)sizeof(T) == 0)
                {
                    return true;
                }

                pinned.Dispose();
            }

            return base.TryPin(tensor, out pinned, out bytes);
        }

        public override OrtValue CopyToValue(Tensor tensor)
        {
            OrtValue value = OrtValue.CreateAllocatedTensorValue(OrtAllocator.DefaultInstance, Onnx, ValueMemory.Shape(tensor));
            Write(tensor, View(value));
            return value;
        }

        public override Tensor Read(OrtValue value)
        {
            (int[] shape, int length) = ValueMemory.Extent(value);
            DenseTensor<T> copy = length <= SmallCopy
                ? new DenseTensor<T>(new Span<T>(ValueMemory.Address<T>(value, length), length).ToArray(), shape)
                : Ours(View(value)).ToDenseTensor();
            GC.KeepAlive(value);
            return copy;
        }

        public override Tensor View(OrtValue value)
        {
            (int[] shape, int length) = ValueMemory.Extent(value);
            return length == 0 ? Zeros(shape) : Tensor.FromPointer((T*)ValueMemory.Address<T>(value, length), length, [length], [1]).Reshape(shape);
        }

        public override nint Address(OrtValue value) => (nint)ValueMemory.Address<T>(value, ValueMemory.Extent(value).Length);

        public override OrtValue Share(Tensor tensor) =>
            ValueMemory.Wrap(LastingPin<TOrt>.Of(tensor, Shareable.Memory(Theirs(tensor))), Onnx, ValueMemory.Shape(tensor));

        public override NamedOnnxValue Named(string name, Tensor tensor)
        {
            long bytes = ValueMemory.Bytes<T>(tensor.Length);
            if (bytes > uint.MaxValue)
            {
                throw new ArgumentException(
                    $"'{name}' takes {bytes} bytes, but ONNX Runtime's NamedOnnxValue holds less than 4 GiB. Pass the tensor itself to Run.", nameof(tensor));
            }

            // Bools can stop being canonical between two runs.
            Tensor<TOrt> theirs = Theirs(tensor);
            Ort.Tensor<TOrt> current = typeof(T) != typeof(bool) && theirs.TryGetMemory(out Memory<TOrt> shared)
                ? new Ort.DenseTensor<TOrt>(shared, tensor.Dimensions)
                : new LiveView<TOrt>(theirs);
            return NamedOnnxValue.CreateFromTensor(name, current);
        }

        private protected override void CastTo<TOut>(Tensor source, Tensor<TOut> destination) => Ours(source).CopyTo(destination);

        private protected static Tensor<T> Ours(Tensor tensor) => tensor as Tensor<T> ?? ((Tensor<TOrt>)tensor).Reinterpret<T>();

        private static Tensor<TOrt> Theirs(Tensor tensor) => tensor as Tensor<TOrt> ?? ((Tensor<T>)tensor).Reinterpret<TOrt>();
    }

    private sealed class Integers<T>(string name, Ort.TensorElementType onnx) : Numbers<T, T>(name, onnx)
        where T : unmanaged, IBinaryInteger<T>, IMinMaxValue<T>
    {
        public override (Int128 Least, Int128 Greatest)? Limits { get; } = (Int128.CreateChecked(T.MinValue), Int128.CreateChecked(T.MaxValue));

        public override (Int128 Least, Int128 Greatest) Range(Tensor tensor) =>
            (Int128.CreateChecked(Ours(tensor).MinAll()), Int128.CreateChecked(Ours(tensor).MaxAll()));
    }

    /// <summary>To us any byte but 0 is true. ONNX Runtime computes with the bits, so it must get only 0 and 1.</summary>
    private sealed class Bools() : Numbers<bool, bool>("bool", Ort.TensorElementType.Bool)
    {
        public override bool IsCanonical(Tensor tensor)
        {
            bool canonical = Ours(tensor).TryGetMemory(out Memory<bool> memory)
                ? !MemoryMarshal.AsBytes(memory.Span).ContainsAnyExceptInRange<byte>(0, 1)
                : tensor.Length == 0 || Ours(tensor).Reinterpret<byte>().MaxAll() <= 1;
            GC.KeepAlive(tensor);
            return canonical;
        }

        private protected override void CastTo<TOut>(Tensor source, Tensor<TOut> destination)
        {
            if (typeof(TOut) == typeof(bool))
            {
                Ours(source).Reinterpret<byte>().CopyTo(destination);
            }
            else
            {
                base.CastTo(source, destination);
            }
        }
    }
}
