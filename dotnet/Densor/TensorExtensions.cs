using System.Diagnostics.CodeAnalysis;

namespace Densor;

/// <summary>What C# does not allow as members of <see cref="Tensor{T}"/>: <c>Item</c>, operators with a scalar on the left, and those on masks.</summary>
[SuppressMessage("Naming", "CA1708", Justification = "It takes extension blocks for members of one name.")]
public static partial class TensorExtensions
{
    // The indexers own the member name Item, as ONNX Runtime's do.

    /// <summary>The only element of a tensor that has one.</summary>
    /// <exception cref="ArgumentException">The tensor has another number of elements.</exception>
    public static T Item<T>(this Tensor<T> tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        return tensor.Length == 1
            ? tensor.GetValue(0)
            : throw Errors.Argument($"Item needs exactly one element, but shape {Errors.List(tensor.Dimensions)} has {tensor.Length}");
    }
}
