namespace Densor;

/// <summary>Reads and writes <c>.safetensors</c> files: named tensors after a JSON header, as Hugging Face stores weights.</summary>
public static class Safetensors
{
    /// <inheritdoc cref="Load(Stream)"/>
    public static IReadOnlyDictionary<string, Tensor> Load(string path)
    {
        using FileStream file = File.OpenRead(path);
        return Load(file);
    }

    /// <inheritdoc cref="Load(Stream, IEnumerable{string})"/>
    public static IReadOnlyDictionary<string, Tensor> Load(string path, IEnumerable<string> names)
    {
        using FileStream file = File.OpenRead(path);
        return Load(file, names);
    }

    /// <inheritdoc cref="Load(Stream)"/>
    public static IReadOnlyDictionary<string, Tensor> Load(ReadOnlySpan<byte> bytes) => SpanStream.Read(bytes, Load);

    /// <inheritdoc cref="Load(Stream, IEnumerable{string})"/>
    public static IReadOnlyDictionary<string, Tensor> Load(ReadOnlySpan<byte> bytes, IEnumerable<string> names) =>
        SpanStream.Read(bytes, stream => Load(stream, names));

    /// <summary>Reads every tensor, in the header's order, as a row-major <see cref="DenseTensor{T}"/> of its own element type.</summary>
    /// <remarks>
    /// A tensor of a type that Densor lacks, such as an 8-bit float, stays among the keys. Reading its value throws an
    /// <see cref="InvalidDataException"/>, so that saving the result again cannot lose it. A stream need not seek, and stays open.
    /// </remarks>
    /// <exception cref="InvalidDataException">The header is malformed, or its offsets and shapes do not cover the data exactly.</exception>
    public static IReadOnlyDictionary<string, Tensor> Load(Stream stream) => SafetensorsReader.Read(stream, names: null);

    /// <summary>Reads only the tensors of these <paramref name="names"/>, in the header's order.</summary>
    /// <exception cref="ArgumentException">The file lacks one of the names.</exception>
    /// <inheritdoc cref="Load(Stream)"/>
    public static IReadOnlyDictionary<string, Tensor> Load(Stream stream, IEnumerable<string> names)
    {
        ArgumentNullException.ThrowIfNull(names);
        return SafetensorsReader.Read(stream, names);
    }

    /// <summary>Writes tensors of any layout to a file, as safely as <see cref="Npy.Save(string, Tensor)"/>.</summary>
    /// <exception cref="ArgumentException">A tensor is null, or a name is <c>__metadata__</c> or has a lone surrogate.</exception>
    /// <exception cref="NotSupportedException">An element type is no bool, integer or float.</exception>
    /// <exception cref="UnauthorizedAccessException">The file may not be written.</exception>
    public static void Save(string path, IReadOnlyDictionary<string, Tensor> tensors) => SafeFile.Write(path, new SafetensorsWriter(tensors).Write);

    /// <summary>Writes tensors of any layout to a stream, which stays open. All are checked before anything is written.</summary>
    /// <exception cref="ArgumentException">A tensor is null, or a name is <c>__metadata__</c> or has a lone surrogate.</exception>
    /// <exception cref="NotSupportedException">An element type is no bool, integer or float.</exception>
    public static void Save(Stream stream, IReadOnlyDictionary<string, Tensor> tensors)
    {
        ArgumentNullException.ThrowIfNull(stream);
        new SafetensorsWriter(tensors).Write(stream);
    }
}
