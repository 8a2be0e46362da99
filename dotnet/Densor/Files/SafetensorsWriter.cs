using System.Buffers.Binary;

namespace Densor;

/// <summary>Writes a <c>.safetensors</c> file. It refuses a name or a tensor before writing anything.</summary>
internal sealed class SafetensorsWriter
{
    private readonly Tensor[] _inDataOrder;
    private readonly byte[] _header;

    public SafetensorsWriter(IReadOnlyDictionary<string, Tensor> tensors)
    {
        ArgumentNullException.ThrowIfNull(tensors);
        KeyValuePair<string, Tensor>[] named = [.. tensors];
        int[] sizes = [.. named.Select(it => ElementSize(it.Key, it.Value))];

        // With the widest elements first, each tensor is aligned for a reader that maps the file.
        int[] order = [.. Enumerable.Range(0, named.Length).OrderByDescending(place => sizes[place])];
        var entries = new SafetensorsEntry[named.Length];
        long begin = 0;
        foreach (int place in order)
        {
            (string name, Tensor tensor) = named[place];
            long end = begin + (tensor.Length * sizes[place]);
            entries[place] = new SafetensorsEntry(name, SafetensorsHeader.NameOf(tensor.DType), [.. tensor.Dimensions], begin, end);
            begin = end;
        }

        _inDataOrder = [.. order.Select(place => named[place].Value)];
        _header = Framed(SafetensorsHeader.Format(entries));
    }

    public void Write(Stream stream)
    {
        stream.Write(_header);
        foreach (Tensor tensor in _inDataOrder)
        {
            new ElementWriter(stream, tensor).Write();
        }
    }

    private static int ElementSize(string name, Tensor? tensor)
    {
        if (name == SafetensorsHeader.Metadata)
        {
            throw new ArgumentException($"The name '{name}' is the format's own, and cannot be a tensor's.");
        }

        if (tensor is null)
        {
            throw new ArgumentException($"The tensor {TensorNames.Quote(name)} is null.");
        }

        tensor.CheckVisits();
        return tensor.DType != 0
            ? ElementTypes.Of(tensor.DType).Size
            : throw new NotSupportedException($"The tensor {TensorNames.Quote(name)} cannot be saved: it holds {tensor.ElementType.Name}, which is no bool, integer or float.");
    }

    /// <summary>The header after its length, with spaces up to a multiple of eight bytes.</summary>
    private static byte[] Framed(ReadOnlySpan<byte> json)
    {
        const int Word = sizeof(long);
        if (json.Length > SafetensorsHeader.MaxBytes)
        {
            throw Errors.Argument($"the names and shapes take {json.Length} bytes, and the format's limit is {SafetensorsHeader.MaxBytes}");
        }

        int padded = (json.Length + Word - 1) / Word * Word;
        byte[] header = new byte[Word + padded];
        header.AsSpan().Fill((byte)' ');
        BinaryPrimitives.WriteInt64LittleEndian(header, padded);
        json.CopyTo(header.AsSpan(Word));
        return header;
    }
}
