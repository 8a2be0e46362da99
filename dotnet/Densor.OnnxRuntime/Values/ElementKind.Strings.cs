using Microsoft.ML.OnnxRuntime;
using Ort = Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor;

// ONNX Runtime keeps strings as UTF-8 in objects of its own, so they are always copied.
internal abstract partial class ElementKind
{
    private sealed class Strings() : ElementKind(typeof(string), "string", Ort.TensorElementType.String)
    {
        public override Tensor Zeros(ReadOnlySpan<int> shape) => Tensor.Full(shape, "");

        public override Tensor Copy(Tensor source) => ((Tensor<string>)source).ToDenseTensor(reverseStride: false);

        public override void Write(Tensor source, Tensor destination) => CastTo(source, (Tensor<string>)destination);

        public override bool IsContiguous(Tensor tensor) => ((Tensor<string>)tensor).TryGetMemory(out _);

        public override OrtValue CopyToValue(Tensor tensor)
        {
            Memory<string> strings = ((DenseTensor<string>)Copy(tensor)).Buffer;
            for (int i = 0; i < strings.Length; i++)
            {
                _ = strings.Span[i] ?? throw new ArgumentException($"String {i} is null, and ONNX has no null.");
            }

            return OrtValue.CreateFromStringTensor(new Ort.DenseTensor<string>(strings, tensor.Dimensions));
        }

        public override Tensor Read(OrtValue value)
        {
            (int[] shape, int length) = ValueMemory.Extent(value);
            string[] strings = length == 0 ? [] : value.GetStringTensorAsArray();
            GC.KeepAlive(value);
            return new DenseTensor<string>(strings, shape);
        }

        public override Tensor View(OrtValue value) => Read(value);

        public override OrtValue Share(Tensor tensor)
        {
            _ = Shareable.Memory((Tensor<string>)tensor);
            return CopyToValue(tensor);
        }

        public override NamedOnnxValue Named(string name, Tensor tensor) => throw new ArgumentException(
            $"'{name}' holds strings, and ONNX Runtime never writes those back to a NamedOnnxValue. Pass the tensor itself to Run: session.Run((\"{name}\", tensor)).",
            nameof(tensor));

        private protected override void CastTo<TOut>(Tensor source, Tensor<TOut> destination) => ((Tensor<string>)source).CopyTo(destination);
    }
}
