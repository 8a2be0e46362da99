using Microsoft.ML.OnnxRuntime;
using Microsoft.ML.OnnxRuntime.Tensors;
using static Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor;

/// <summary>An element type that both libraries have, and how its tensors cross over.</summary>
internal abstract class ElementKind(Type type, TensorElementType onnx)
{
    public static ElementKind[] All { get; } =
    [
        new Numbers<float, float>(Float),
        new Numbers<long, long>(TensorElementType.Int64),
        new Numbers<bool, bool>(Bool),
        new Numbers<byte, byte>(UInt8),
        new Numbers<sbyte, sbyte>(Int8),
        new Numbers<ushort, ushort>(TensorElementType.UInt16),
        new Numbers<short, short>(TensorElementType.Int16),
        new Numbers<uint, uint>(TensorElementType.UInt32),
        new Numbers<int, int>(TensorElementType.Int32),
        new Numbers<ulong, ulong>(TensorElementType.UInt64),
        new Numbers<double, double>(TensorElementType.Double),
        new Numbers<Half, Float16>(TensorElementType.Float16),
        new Numbers<BF16, BFloat16>(TensorElementType.BFloat16),
        new Numbers<Float16, Float16>(TensorElementType.Float16),
        new Numbers<BFloat16, BFloat16>(TensorElementType.BFloat16),
        new Strings(),
    ];

    public Type Type => type;

    public TensorElementType Onnx => onnx;

    public static ElementKind Of(Tensor tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        return Array.Find(All, kind => kind.Type == tensor.ElementType)
            ?? throw new NotSupportedException($"ONNX has no tensors of {tensor.ElementType.Name}.");
    }

    /// <summary>The elements in row-major order: ONNX Runtime would refuse or scramble any other.</summary>
    public static Memory<T> RowMajor<T>(Tensor<T> tensor) =>
        tensor.TryGetMemory(out Memory<T> memory) ? memory : tensor.ToDenseTensor(reverseStride: false).Buffer;

    public abstract OrtValue Wrap(Tensor tensor, bool mayCopy);

    public abstract NamedOnnxValue Name(string name, Tensor tensor);

    private sealed class Numbers<T, TOrt>(TensorElementType onnx) : ElementKind(typeof(T), onnx)
        where TOrt : unmanaged
    {
        public override OrtValue Wrap(Tensor tensor, bool mayCopy)
        {
            Tensor<TOrt> typed = Retyped(tensor);
            if (!mayCopy && !typed.TryGetMemory(out _))
            {
                throw new ArgumentException(
                    $"Shape [{string.Join(", ", tensor.Dimensions.ToArray())}] with strides [{string.Join(", ", tensor.Strides.ToArray())}] " +
                    "is not contiguous and row-major, so ONNX Runtime cannot share it. For an input, ToOrtValue copies it.", nameof(tensor));
            }

            return ValueMemory.Wrap(RowMajor(typed), Onnx, [.. tensor.Dimensions]);
        }

        public override NamedOnnxValue Name(string name, Tensor tensor)
        {
            long bytes = ValueMemory.Bytes<TOrt>(tensor.Length);
            if (bytes > uint.MaxValue)
            {
                throw new ArgumentException(
                    $"'{name}' takes {bytes} bytes, but ONNX Runtime's NamedOnnxValue holds less than 4 GiB. Pass it with ToOrtValue or AsOrtValue.", nameof(tensor));
            }

            Tensor<TOrt> typed = Retyped(tensor);
            Memory<TOrt> memory = typed.TryGetMemory(out Memory<TOrt> shared) ? shared : new WriteBackMemory<TOrt>(typed).Memory;
            return NamedOnnxValue.CreateFromTensor(name, new Microsoft.ML.OnnxRuntime.Tensors.DenseTensor<TOrt>(memory, tensor.Dimensions));
        }

        private static Tensor<TOrt> Retyped(Tensor tensor) => tensor as Tensor<TOrt> ?? ((Tensor<T>)tensor).Reinterpret<TOrt>();
    }

    private sealed class Strings() : ElementKind(typeof(string), TensorElementType.String)
    {
        public override OrtValue Wrap(Tensor tensor, bool mayCopy) => mayCopy
            ? OrtValue.CreateFromStringTensor(Checked(tensor))
            : throw new ArgumentException("ONNX Runtime cannot share strings. ToOrtValue copies them in, and ToDensor out.", nameof(tensor));

        public override NamedOnnxValue Name(string name, Tensor tensor) => NamedOnnxValue.CreateFromTensor(name, Checked(tensor));

        private static Microsoft.ML.OnnxRuntime.Tensors.DenseTensor<string> Checked(Tensor tensor)
        {
            var strings = ((Tensor<string>)tensor).ToOrtTensor();
            int absent = ((IList<string?>)strings).IndexOf(null);
            return absent < 0 ? strings : throw new ArgumentException($"String {absent} is null, and ONNX has no null.", nameof(tensor));
        }
    }
}
