using System.Globalization;
using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>One input or output, as a model declares it.</summary>
internal sealed class Port
{
    private Port(string role, string name, NodeMetadata metadata, bool isOptional)
    {
        Role = role;
        Name = name;
        IsOptional = isOptional;
        Type = TypeOf(metadata);
        if (metadata.OnnxValueType == OnnxValueType.ONNX_TYPE_TENSOR)
        {
            Kind = ElementKind.Find(metadata.ElementDataType);
            Sizes = metadata.Dimensions;
            AxisNames = metadata.SymbolicDimensions;
        }
    }

    /// <summary>"Input" or "Output", as a message starts.</summary>
    public string Role { get; }

    public string Name { get; }

    /// <summary>Null if this is no tensor, or none of a type that we have.</summary>
    public ElementKind? Kind { get; }

    /// <summary>Whether a run may leave this input out.</summary>
    public bool IsOptional { get; }

    /// <summary>The size of each axis, which is negative for a free one.</summary>
    public int[] Sizes { get; } = [];

    /// <summary>The name of each axis, which is empty where it has none.</summary>
    public string[] AxisNames { get; } = [];

    /// <summary>The element type and shape, or what this is in place of a tensor.</summary>
    public string Type { get; }

    public static Port Input(string name, NodeMetadata metadata) => metadata.OnnxValueType == OnnxValueType.ONNX_TYPE_OPTIONAL
        ? OptionalInput(name, metadata.AsOptionalMetadata().ElementMeta)
        : new Port("Input", name, metadata, isOptional: false);

    public static Port OptionalInput(string name, NodeMetadata metadata) => new("Input", name, metadata, isOptional: true);

    public static Port Output(string name, NodeMetadata metadata) => new("Output", name, metadata, isOptional: false);

    /// <summary>Says how a shape differs from the declared one, if it does.</summary>
    public string? Misfit(ReadOnlySpan<int> shape)
    {
        // ONNX Runtime reports a shape that the model leaves open just as it does rank 0.
        if (Sizes.Length == 0)
        {
            return null;
        }

        if (shape.Length != Sizes.Length)
        {
            return $"has shape {ElementKind.List(shape)}, of rank {shape.Length}, but the model's is {Type}, of rank {Sizes.Length}";
        }

        for (int axis = 0; axis < shape.Length; axis++)
        {
            if (Sizes[axis] >= 0 && Sizes[axis] != shape[axis])
            {
                return $"has shape {ElementKind.List(shape)}, but the model's is {Type}: axis {axis} must have size {Sizes[axis]}";
            }
        }

        return null;
    }

    public override string ToString() => $"{Name}: {Type}{(IsOptional ? ", optional" : "")}";

    private static string TypeOf(NodeMetadata metadata) => metadata.OnnxValueType switch
    {
        OnnxValueType.ONNX_TYPE_TENSOR => TensorType(metadata),
        OnnxValueType.ONNX_TYPE_SPARSETENSOR => $"sparse {TensorType(metadata)}",
        OnnxValueType.ONNX_TYPE_SEQUENCE => $"sequence of {TypeOf(metadata.AsSequenceMetadata().ElementMeta)}",
        OnnxValueType.ONNX_TYPE_MAP => $"map to {TypeOf(metadata.AsMapMetadata().ValueMetadata)}",
        OnnxValueType.ONNX_TYPE_OPTIONAL => $"optional {TypeOf(metadata.AsOptionalMetadata().ElementMeta)}",
        OnnxValueType other => other.ToString(),
    };

    private static string TensorType(NodeMetadata metadata)
    {
        IEnumerable<string> axes = metadata.Dimensions.Zip(
            metadata.SymbolicDimensions, (size, name) => size >= 0 ? size.ToString(CultureInfo.InvariantCulture) : string.IsNullOrEmpty(name) ? "?" : name);
        return $"{ElementKind.Find(metadata.ElementDataType)?.Name ?? metadata.ElementDataType.ToString()} [{string.Join(", ", axes)}]";
    }
}
