namespace Densor;

/// <summary>What may stand behind an object of ONNX Runtime's that a user keeps between runs.</summary>
internal static class Shareable
{
    private const string Remedy = "Pass the tensor itself to Run, or share a copy made by ToDenseTensor()";

    /// <summary>
    /// The tensor's own memory. A copy of a strided tensor would go stale as an input and be lost as an output, and borrowed memory
    /// could be freed, so both are refused. Only bools that are not all 0 or 1 give a copy.
    /// </summary>
    public static Memory<T> Memory<T>(Tensor<T> tensor)
    {
        if (!tensor.TryGetMemory(out Memory<T> memory))
        {
            string order = tensor.IsReversedStride ? ", with reverseStride: false" : "";
            throw new ArgumentException(
                $"Shape {ElementKind.List(tensor.Dimensions)} with strides {ElementKind.List(tensor.Strides)} is not contiguous and row-major, " +
                $"so ONNX Runtime cannot share it. {Remedy}{order}.", nameof(tensor));
        }

        if (BorrowedMemory.IsBehind(memory))
        {
            throw new ArgumentException($"The tensor borrows the memory of an OrtValue, whose disposal would free it. {Remedy}.", nameof(tensor));
        }

        ElementKind? kind = ElementKind.Find(typeof(T));
        return kind is null || kind.IsCanonical(tensor) ? memory : ((DenseTensor<T>)kind.Copy(tensor)).Buffer;
    }
}
