using Microsoft.ML.OnnxRuntime;
using Ort = Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor;

/// <summary>Passes tensors to and from ONNX Runtime. <c>As</c> and <c>Borrow</c> share memory or throw; <c>To</c> may copy.</summary>
/// <remarks><see cref="Half"/> and <see cref="BF16"/> stand for ONNX Runtime's <see cref="Float16"/> and <see cref="BFloat16"/>.</remarks>
public static class OnnxRuntimeExtensions
{
    /// <summary>A model's input. It shares the tensor's memory if that is contiguous and row-major, and otherwise holds a copy.</summary>
    /// <returns>A value to dispose: until then it keeps its memory pinned.</returns>
    /// <exception cref="NotSupportedException">ONNX has no such element type.</exception>
    public static OrtValue ToOrtValue(this Tensor tensor) => ElementKind.Of(tensor).Wrap(tensor, mayCopy: true);

    /// <summary>A value that shares the tensor's memory, for a model to write its output into.</summary>
    /// <returns>A value to dispose: until then it keeps its memory pinned.</returns>
    /// <exception cref="ArgumentException">The tensor is not contiguous and row-major, or holds strings.</exception>
    /// <exception cref="NotSupportedException">ONNX has no such element type.</exception>
    public static OrtValue AsOrtValue(this Tensor tensor) => ElementKind.Of(tensor).Wrap(tensor, mayCopy: false);

    /// <summary>A row-major tensor of ONNX Runtime's. It shares the memory if that is contiguous and row-major, and otherwise holds a copy.</summary>
    public static Ort.DenseTensor<T> ToOrtTensor<T>(this Tensor<T> tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        return new Ort.DenseTensor<T>(ElementKind.RowMajor(tensor), tensor.Dimensions);
    }

    /// <summary>A tensor that shares the memory of ONNX Runtime's. If that is a model's output, it is valid only until the output is disposed.</summary>
    public static DenseTensor<T> AsDensor<T>(this Ort.DenseTensor<T> tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        return new DenseTensor<T>(tensor.Buffer, tensor.Dimensions, tensor.IsReversedStride);
    }

    /// <summary>A copy of a value's tensor, which outlives it.</summary>
    /// <exception cref="ArgumentException">The value is no dense tensor of <typeparamref name="T"/>, or is in a device's memory.</exception>
    /// <exception cref="ObjectDisposedException">The value is disposed.</exception>
    public static DenseTensor<T> ToDensor<T>(this OrtValue value)
    {
        if (typeof(T) != typeof(string))
        {
            return value.BorrowDensor<T>().ToDenseTensor();
        }

        int[] shape = CheckedShape<T>(value);
        return new DenseTensor<T>(shape.Contains(0) ? [] : (T[])(object)value.GetStringTensorAsArray(), shape);
    }

    /// <inheritdoc cref="ToDensor{T}(OrtValue)"/>
    public static DenseTensor<T> ToDensor<T>(this NamedOnnxValue value)
    {
        ArgumentNullException.ThrowIfNull(value);
        ObjectDisposedException.ThrowIf(value is DisposableNamedOnnxValue output && Disposal.IsDisposed(output), value);
        DenseTensor<T> copy = value.Value switch
        {
            Ort.Tensor<T> same => Share(same).ToDenseTensor(),
            Ort.Tensor<Float16> halves when typeof(T) == typeof(Half) => Share(halves).Reinterpret<T>().ToDenseTensor(),
            Ort.Tensor<BFloat16> halves when typeof(T) == typeof(BF16) => Share(halves).Reinterpret<T>().ToDenseTensor(),
            Ort.TensorBase other when other.GetTypeInfo() is { } known => throw WrongType<T>($"'{value.Name}'", known.ElementType),
            _ => throw new ArgumentException($"'{value.Name}' is {value.ValueType}, not a tensor of {typeof(T).Name}", nameof(value)),
        };
        GC.KeepAlive(value);
        return copy;
    }

    /// <summary>A tensor in the value's own memory. Once the value is disposed, using it or a view of it throws <see cref="ObjectDisposedException"/>.</summary>
    /// <remarks>That cannot guard a disposal during a call, nor a span or an <see cref="OrtValue"/> that was taken from the tensor before.</remarks>
    /// <exception cref="ArgumentException">The value is no dense tensor of <typeparamref name="T"/>, holds strings, or is in a device's memory.</exception>
    /// <exception cref="ObjectDisposedException">The value is disposed.</exception>
    public static DenseTensor<T> BorrowDensor<T>(this OrtValue value)
    {
        int[] shape = CheckedShape<T>(value);
        return typeof(T) == typeof(string)
            ? throw new ArgumentException("Strings cannot be borrowed: copy them with ToDensor<string>().", nameof(value))
            : new DenseTensor<T>(new BorrowedMemory<T>(value, shape.Contains(0) ? 0 : shape.Aggregate(1, (count, size) => count * size)).Memory, shape);
    }

    private static DenseTensor<T> Share<T>(Ort.Tensor<T> tensor) => (tensor as Ort.DenseTensor<T> ?? tensor.ToDenseTensor()).AsDensor();

    private static int[] CheckedShape<T>(OrtValue value)
    {
        ArgumentNullException.ThrowIfNull(value);
        ObjectDisposedException.ThrowIf(Disposal.IsDisposed(value), value);
        if (!value.IsTensor)
        {
            throw new ArgumentException($"The value is {value.OnnxType}, not a dense tensor.", nameof(value));
        }

        OrtTensorTypeAndShapeInfo info = value.GetTensorTypeAndShape();
        if (!ElementKind.All.Any(kind => kind.Type == typeof(T) && kind.Onnx == info.ElementDataType))
        {
            throw WrongType<T>("The value", info.ElementDataType);
        }

        using OrtMemoryInfo memory = value.GetTensorMemoryInfo();
        if (memory.Name != "Cpu" && memory.GetMemoryType() is not (OrtMemType.CpuInput or OrtMemType.CpuOutput))
        {
            throw new ArgumentException($"The value is in {memory.Name} memory, which the CPU cannot read. Bind the output to CPU memory.", nameof(value));
        }

        return info.ElementCount <= int.MaxValue && info.Shape.All(size => size <= int.MaxValue)
            ? [.. info.Shape.Select(size => (int)size)]
            : throw new ArgumentException($"Shape [{string.Join(", ", info.Shape)}] has more than {int.MaxValue} elements.", nameof(value));
    }

    private static ArgumentException WrongType<T>(string subject, Ort.TensorElementType found)
    {
        string remedy = ElementKind.All.FirstOrDefault(kind => kind.Onnx == found) is { } kind ? $"ask for {kind.Type.Name}" : "Densor has no such type";
        return new ArgumentException($"{subject} holds {found} elements, not {typeof(T).Name}: {remedy}.");
    }

    extension(NamedOnnxValue)
    {
        /// <summary>A named input or output. It shares the tensor's memory if that is contiguous and row-major, and otherwise holds a copy.</summary>
        /// <remarks>When a run changes that copy, as it does an output's, the result is written back to the tensor before the run returns.</remarks>
        /// <exception cref="ArgumentException">The tensor takes 4 GiB or more: pass an <see cref="OrtValue"/> instead.</exception>
        /// <exception cref="NotSupportedException">ONNX has no such element type.</exception>
        public static NamedOnnxValue CreateFromTensor<T>(string name, Tensor<T> value) => ElementKind.Of(value).Name(name, value);
    }
}
