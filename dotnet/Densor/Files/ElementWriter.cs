using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>Writes a tensor's elements, row-major and little-endian, a part at a time.</summary>
internal sealed class ElementWriter(Stream stream, Tensor tensor) : IDTypeVisitor<Stream>
{
    private const int PartElements = 1 << 17;

    public void Write() => DTypes.Visit(tensor.DType, this);

    Stream IDTypeVisitor<Stream>.Visit<T>()
    {
        T[] room = new T[Math.Min(tensor.Length, PartElements)];
        foreach (Tensor<T> part in RowMajorParts.Of((Tensor<T>)tensor, PartElements))
        {
            part.CopyTo(room);
            stream.Write(MemoryMarshal.AsBytes(room.AsSpan(0, (int)part.Length)));
        }

        return stream;
    }
}
