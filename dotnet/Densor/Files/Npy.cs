namespace Densor;

/// <summary>Reads and writes NumPy's <c>.npy</c> files.</summary>
public static class Npy
{
    /// <inheritdoc cref="Load{T}(Stream)"/>
    public static DenseTensor<T> Load<T>(string path)
    {
        using FileStream file = File.OpenRead(path);
        return Load<T>(file);
    }

    /// <inheritdoc cref="Load(Stream)"/>
    public static Tensor Load(string path)
    {
        using FileStream file = File.OpenRead(path);
        return Load(file);
    }

    /// <inheritdoc cref="Load{T}(Stream)"/>
    public static DenseTensor<T> Load<T>(ReadOnlySpan<byte> bytes) => SpanStream.Read(bytes, Load<T>);

    /// <inheritdoc cref="Load(Stream)"/>
    public static Tensor Load(ReadOnlySpan<byte> bytes) => SpanStream.Read(bytes, Load);

    /// <summary>Reads an array of <typeparamref name="T"/> as a row-major tensor, whatever its stored order and byte order.</summary>
    /// <exception cref="InvalidDataException">The data is no usable <c>.npy</c>, or holds another element type.</exception>
    public static DenseTensor<T> Load<T>(Stream stream) => (DenseTensor<T>)new NpyReader(stream, Tensor.Numeric<T>()).Read();

    /// <summary>Reads an array as a row-major <see cref="DenseTensor{T}"/> of its own element type. Nothing past its end is read.</summary>
    /// <exception cref="InvalidDataException">The data is truncated, pickled, complex, structured, strings, raw bytes, or no <c>.npy</c> at all.</exception>
    public static Tensor Load(Stream stream) => new NpyReader(stream).Read();

    /// <summary>Writes a tensor of any layout to a file. If that fails, a regular file that was there stays as it was.</summary>
    /// <remarks>Links are followed, and a file keeps its kind, owner, permissions, access list and other names.</remarks>
    /// <exception cref="NotSupportedException">NumPy has no such element type, as for <see cref="BF16"/>.</exception>
    /// <exception cref="UnauthorizedAccessException">The file may not be written.</exception>
    public static void Save(string path, Tensor tensor) => SafeFile.Write(path, new NpyWriter(tensor).Write);

    /// <summary>Writes a tensor of any layout to a stream, which stays open.</summary>
    /// <exception cref="NotSupportedException">NumPy has no such element type, as for <see cref="BF16"/>.</exception>
    public static void Save(Stream stream, Tensor tensor)
    {
        ArgumentNullException.ThrowIfNull(stream);
        new NpyWriter(tensor).Write(stream);
    }
}
