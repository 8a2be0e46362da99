using Densor.Native;

namespace Densor;

/// <summary>Writes one array. It refuses a tensor before writing anything.</summary>
internal sealed class NpyWriter
{
    private readonly Tensor _tensor;
    private readonly byte[] _header;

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
        stream.Write(_header);
        new ElementWriter(stream, _tensor).Write();
    }
}
