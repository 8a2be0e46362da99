using Microsoft.ML.OnnxRuntime;
using Ort = Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor;

/// <summary>Converts tensors to and from ONNX Runtime's own types. To run a model, <see cref="InferenceSessionExtensions"/> needs none of them.</summary>
/// <remarks><see cref="Half"/> and <see cref="BF16"/> stand for ONNX Runtime's <see cref="Float16"/> and <see cref="BFloat16"/>.</remarks>
public static class OnnxRuntimeExtensions
{
    /// <summary>A model's input, which shares the tensor's memory. Strings are copied, and so are bools unless each is stored as 0 or 1.</summary>
    /// <returns>A value that keeps the memory pinned until it is disposed, or until both it and the tensor are collected.</returns>
    /// <exception cref="ArgumentException">The tensor is not contiguous and row-major, or borrows its memory from another value.</exception>
    /// <exception cref="NotSupportedException">ONNX has no such element type.</exception>
    public static OrtValue ToOrtValue(this Tensor tensor) => ElementKind.Of(tensor).Share(tensor);

    /// <summary>A value that always shares the tensor's memory, for a model to write its output into.</summary>
    /// <returns>A value that keeps the memory pinned until it is disposed, or until both it and the tensor are collected.</returns>
    /// <exception cref="ArgumentException"><see cref="ToOrtValue"/> would refuse the tensor, or copy it.</exception>
    /// <exception cref="NotSupportedException">ONNX has no such element type.</exception>
    public static OrtValue AsOrtValue(this Tensor tensor)
    {
        ElementKind kind = ElementKind.Of(tensor);
        string? unshared = tensor is Tensor<string> ? "strings" : kind.IsCanonical(tensor) ? null : "bools that are stored as neither 0 nor 1";
        return unshared is null
            ? kind.Share(tensor)
            : throw new ArgumentException($"ONNX Runtime cannot share {unshared}. Pass the tensor itself to Run, or copy it with ToOrtValue.", nameof(tensor));
    }

    /// <summary>One of ONNX Runtime's tensors, which shares the memory. Bools are copied unless each is stored as 0 or 1.</summary>
    /// <exception cref="ArgumentException">The tensor is not contiguous and row-major, or borrows its memory from a value.</exception>
    public static Ort.DenseTensor<T> ToOrtTensor<T>(this Tensor<T> tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        return new Ort.DenseTensor<T>(Shareable.Memory(tensor), tensor.Dimensions);
    }

    /// <summary>A tensor that shares the memory of ONNX Runtime's. A model's output is borrowed, as by <see cref="BorrowDensor"/>.</summary>
    /// <exception cref="ObjectDisposedException">It is an output that is disposed.</exception>
    /// <exception cref="NotSupportedException">It is an output, and this version of ONNX Runtime does not show when one is disposed.</exception>
    public static DenseTensor<T> AsDensor<T>(this Ort.DenseTensor<T> tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        return new DenseTensor<T>(BorrowedMemory.Guard(tensor.Buffer), tensor.Dimensions, tensor.IsReversedStride);
    }

    /// <summary>A copy of a value's tensor, which outlives it.</summary>
    /// <exception cref="ArgumentException">The value is no dense tensor of <typeparamref name="T"/>, or is in a device's memory.</exception>
    /// <exception cref="ObjectDisposedException">The value is disposed.</exception>
    public static DenseTensor<T> ToDensor<T>(this OrtValue value)
    {
        DenseTensor<T> copy = Conversion.Read<T>(CheckedKind<T>(value), value, name: "");
        GC.KeepAlive(value);
        return copy;
    }

    /// <inheritdoc cref="ToDensor{T}(OrtValue)"/>
    public static DenseTensor<T> ToDensor<T>(this NamedOnnxValue value)
    {
        ArgumentNullException.ThrowIfNull(value);
        if (value is DisposableNamedOnnxValue output)
        {
            Disposal.Check(output);
        }

        DenseTensor<T> copy = value.Value switch
        {
            Ort.Tensor<T> same => Unguarded(same).ToDenseTensor(),
            Ort.Tensor<Float16> halves when typeof(T) == typeof(Half) => Unguarded(halves).Reinterpret<T>().ToDenseTensor(),
            Ort.Tensor<BFloat16> halves when typeof(T) == typeof(BF16) => Unguarded(halves).Reinterpret<T>().ToDenseTensor(),
            Ort.TensorBase other when other.GetTypeInfo() is { } known => throw WrongType<T>($"'{value.Name}'", known.ElementType),
            _ => throw new ArgumentException($"'{value.Name}' is {value.ValueType}, not a tensor of {typeof(T).Name}", nameof(value)),
        };
        GC.KeepAlive(value);
        return copy;
    }

    /// <summary>A tensor in the value's own memory. Once the value is disposed, using it or a view of it throws <see cref="ObjectDisposedException"/>.</summary>
    /// <remarks>A <see cref="Span{T}"/> can check nothing, so one taken from the tensor follows ONNX Runtime's rule for the value's own spans.</remarks>
    /// <exception cref="ArgumentException">The value is no dense tensor of <typeparamref name="T"/>, holds strings, or is in a device's memory.</exception>
    /// <exception cref="ObjectDisposedException">The value is disposed.</exception>
    /// <exception cref="NotSupportedException">This version of ONNX Runtime does not show when a value is disposed.</exception>
    public static DenseTensor<T> BorrowDensor<T>(this OrtValue value)
    {
        if (CheckedKind<T>(value).Type == typeof(string))
        {
            throw new ArgumentException("Strings cannot be borrowed: copy them with ToDensor<string>().", nameof(value));
        }

        (int[] shape, int length) = ValueMemory.Extent(value);
        return new DenseTensor<T>(BorrowedMemory.Of<T>(value, length), shape);
    }

    private static DenseTensor<T> Unguarded<T>(Ort.Tensor<T> tensor)
    {
        Ort.DenseTensor<T> dense = tensor as Ort.DenseTensor<T> ?? tensor.ToDenseTensor();
        return new DenseTensor<T>(dense.Buffer, dense.Dimensions, dense.IsReversedStride);
    }

    private static ElementKind CheckedKind<T>(OrtValue value)
    {
        ArgumentNullException.ThrowIfNull(value);
        Disposal.Check(value);
        if (!value.IsTensor)
        {
            throw new ArgumentException($"The value is {value.OnnxType}, not a dense tensor.", nameof(value));
        }

        Ort.TensorElementType found = value.GetTensorTypeAndShape().ElementDataType;
        if (ElementKind.Find(typeof(T)) is not { } kind || kind.Onnx != found)
        {
            throw WrongType<T>("The value", found);
        }

        using OrtMemoryInfo memory = value.GetTensorMemoryInfo();
        return memory.Name == "Cpu" || memory.GetMemoryType() is OrtMemType.CpuInput or OrtMemType.CpuOutput
            ? kind
            : throw new ArgumentException($"The value is in {memory.Name} memory, which the CPU cannot read. Bind the output to CPU memory.", nameof(value));
    }

    private static ArgumentException WrongType<T>(string subject, Ort.TensorElementType found)
    {
        string remedy = ElementKind.Find(found) is { } kind ? $"ask for {kind.Type.Name}" : "Densor has no such type";
        return new ArgumentException($"{subject} holds {found} elements, not {typeof(T).Name}: {remedy}.");
    }

    extension(NamedOnnxValue)
    {
        /// <summary>A named input or output of any layout. Each run reads the tensor as it is then, and an output is in it when the run returns.</summary>
        /// <exception cref="ArgumentException">The tensor holds strings, or takes 4 GiB or more: pass it to <c>Run</c> as it is.</exception>
        /// <exception cref="NotSupportedException">ONNX has no such element type.</exception>
        public static NamedOnnxValue CreateFromTensor<T>(string name, Tensor<T> value) => ElementKind.Of(value).Named(name, value);
    }
}
