using System.Buffers;
using System.Globalization;
using Microsoft.ML.OnnxRuntime;
using Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor;

/// <summary>An element type that both libraries have, and what can be done with its tensors without naming it.</summary>
/// <remarks>A tensor that a member takes is of this kind, unless the member says otherwise.</remarks>
internal abstract partial class ElementKind(Type type, string name, TensorElementType onnx)
{
    private static readonly ElementKind[] All =
    [
        new Numbers<float, float>("float", TensorElementType.Float),
        new Integers<long>("long", TensorElementType.Int64),
        new Integers<int>("int", TensorElementType.Int32),
        new Numbers<Half, Float16>("Half", TensorElementType.Float16),
        new Bools(),
        new Integers<byte>("byte", TensorElementType.UInt8),
        new Integers<sbyte>("sbyte", TensorElementType.Int8),
        new Integers<ushort>("ushort", TensorElementType.UInt16),
        new Integers<short>("short", TensorElementType.Int16),
        new Integers<uint>("uint", TensorElementType.UInt32),
        new Integers<ulong>("ulong", TensorElementType.UInt64),
        new Numbers<double, double>("double", TensorElementType.Double),
        new Numbers<BF16, BFloat16>("BF16", TensorElementType.BFloat16),
        new Strings(),
    ];

    public Type Type => type;

    /// <summary>The type's name in C#.</summary>
    public string Name => name;

    public TensorElementType Onnx => onnx;

    /// <summary>The least and greatest values of an integer type, and null for any other.</summary>
    public virtual (Int128 Least, Int128 Greatest)? Limits => null;

    public static ElementKind? Find(TensorElementType onnx) => Array.Find(All, kind => kind.Onnx == onnx);

    /// <summary>The kind of an element type. ONNX Runtime's 16-bit floats count as ours.</summary>
    public static ElementKind? Find(Type type)
    {
        Type ours = type == typeof(Float16) ? typeof(Half) : type == typeof(BFloat16) ? typeof(BF16) : type;
        foreach (ElementKind kind in All)
        {
            if (kind.Type == ours)
            {
                return kind;
            }
        }

        return null;
    }

    public static ElementKind Of(Tensor tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        return Find(tensor.ElementType) ?? throw new NotSupportedException($"ONNX has no tensors of {tensor.ElementType.Name}.");
    }

    public static string NameOf(Type type) => Find(type)?.Name ?? type.Name;

    /// <summary>Sizes or strides as messages show them.</summary>
    public static string List(ReadOnlySpan<int> items) => $"[{string.Join(", ", items.ToArray().Select(item => item.ToString(CultureInfo.InvariantCulture)))}]";

    /// <summary>The least and greatest elements of an integer tensor that has any.</summary>
    public virtual (Int128 Least, Int128 Greatest) Range(Tensor tensor) => throw new NotSupportedException();

    /// <summary>Zeros, or empty strings.</summary>
    public abstract Tensor Zeros(ReadOnlySpan<int> shape);

    /// <summary>A row-major copy in this kind, cast from a tensor of any kind.</summary>
    public abstract Tensor Copy(Tensor source);

    /// <summary>Writes a tensor of any kind, cast, to one of this kind.</summary>
    public abstract void Write(Tensor source, Tensor destination);

    public abstract bool IsContiguous(Tensor tensor);

    /// <summary>Whether a model would read the elements, as they are stored, as we do.</summary>
    public virtual bool IsCanonical(Tensor tensor) => true;

    /// <summary>Whether the tensor is contiguous, and in memory that an <see cref="OrtValue"/> owns.</summary>
    public virtual bool IsBorrowed(Tensor tensor) => false;

    /// <summary>Pins the elements, if they are contiguous and lie as a model needs them.</summary>
    public virtual bool TryPin(Tensor tensor, out MemoryHandle pinned, out long bytes)
    {
        pinned = default;
        bytes = 0;
        return false;
    }

    /// <summary>A value with memory of its own, which holds a copy of the tensor.</summary>
    public abstract OrtValue CopyToValue(Tensor tensor);

    /// <summary>A copy of a value's tensor.</summary>
    public abstract Tensor Read(OrtValue value);

    /// <summary>A value's tensor, uncopied and unguarded: the caller keeps the value for as long as it uses this.</summary>
    public abstract Tensor View(OrtValue value);

    /// <summary>The first byte of a value's elements, or 0 where no tensor of ours could share them.</summary>
    public virtual nint Address(OrtValue value) => 0;

    /// <summary>A value that a user keeps. It shares the tensor's memory or is refused, unless the elements themselves need a copy.</summary>
    public abstract OrtValue Share(Tensor tensor);

    /// <summary>A named value that is the tensor's current contents at each run.</summary>
    public abstract NamedOnnxValue Named(string name, Tensor tensor);

    private protected abstract void CastTo<TOut>(Tensor source, Tensor<TOut> destination);
}
