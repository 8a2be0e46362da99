using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>Writes one array, row-major and little-endian, a part at a time. It refuses a tensor before writing anything.</summary>
internal sealed class NpyWriter : IDTypeVisitor<Stream>
{
    private const int PartElements = 1 << 17;

    private readonly Tensor _tensor;
    private readonly byte[] _header;
    private Stream _stream = Stream.Null;

    public unsafe NpyWriter(Tensor tensor)
    {
        ArgumentNullException.ThrowIfNull(tensor);
        _tensor = tensor;
        nuint length;
        Kernels.NpyWriteHeader(tensor.Borrow(), null, 0, &length);
        fixed (byte* room = _header = new byte[length])
        {
            Kernels.NpyWriteHeader(tensor.Borrow(), room, length, &length);
        }
    }

    public void Write(Stream stream)
    {
        _stream = stream;
        stream.Write(_header);
        DTypes.Visit(_tensor.DType, this);
    }

    Stream IDTypeVisitor<Stream>.Visit<T>()
    {
        // A view's flat order is row-major, even of a column-major tensor.
        WriteParts(((Tensor<T>)_tensor)[TensorIndex.Ellipsis], new T[Math.Min(_tensor.Length, PartElements)]);
        return _stream;
    }

    private void WriteParts<T>(Tensor<T> view, T[] room)
        where T : unmanaged
    {
        if (view.Length <= room.Length)
        {
            view.CopyTo(room);
            _stream.Write(MemoryMarshal.AsBytes(room.AsSpan(0, (int)view.Length)));
            return;
        }

        long rows = view.Dimensions[0], step = Math.Max(1, room.Length / (view.Length / rows));
        for (long row = 0; row < rows; row += step)
        {
            WriteParts(view[TensorIndex.Slice(row, row + step)].Squeeze(0), room);
        }
    }
}
