using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>Reads one array. The kernels parse its header; the elements go straight from the stream to the tensor.</summary>
internal sealed class NpyReader : IDTypeVisitor<Tensor>
{
    private const int PartElements = 1 << 17;

    private readonly Stream _stream;
    private readonly NpyHeader _header;
    private readonly nint[] _shape;
    private DType? _expected;

    public unsafe NpyReader(Stream stream)
    {
        ArgumentNullException.ThrowIfNull(stream);
        _stream = stream;
        (byte[] start, int length, bool ended) = ([], 0, false);
        NpyHeader header;
        nint* shape = stackalloc nint[Constants.MaxRank];
        while (true)
        {
            fixed (byte* bytes = start)
            {
                Kernels.NpyReadHeader(bytes, (nuint)length, &header, (nuint*)shape);
            }

            if (header.Needs == 0)
            {
                break;
            }

            if (ended)
            {
                throw Invalid($"it is truncated: it ends after {length} bytes, inside its header");
            }

            Array.Resize(ref start, (int)header.Needs);
            length += stream.ReadAtLeast(start.AsSpan(length), start.Length - length, throwOnEndOfStream: false);
            ended = length < start.Length;
        }

        (_header, _shape) = (header, new ReadOnlySpan<nint>(shape, (int)header.Rank).ToArray());
    }

    public Tensor Read(DType? expected)
    {
        // The header only says "two raw bytes", which is how ml_dtypes saves bfloat16. That they are is the caller's word.
        if (_header.DType == DType.BF16 && expected != DType.BF16)
        {
            throw new InvalidDataException("The .npy data holds raw 2-byte elements ('V2'). If they are bfloat16, read that array with Npy.Load<BF16>.");
        }

        _expected = expected;
        return DTypes.Visit(_header.DType, this);
    }

    Tensor IDTypeVisitor<Tensor>.Visit<T>()
    {
        if (_expected is { } expected && expected != _header.DType)
        {
            string name = DTypes.NameOf<T>();
            throw new InvalidDataException($"The .npy data holds {name} elements: read it with Load<{name}>, then convert it with To.");
        }

        Layout layout;
        try
        {
            layout = Layout.Sized(_shape).Dense(reverseStride: _header.FortranOrder != 0);
        }
        catch (ArgumentException tooLarge)
        {
            throw Invalid($"its header claims more data than a tensor holds: {tooLarge.Message}");
        }

        var tensor = new DenseTensor<T>(ReadElements<T>((int)Layout.Count(layout.Dimensions)), layout);
        // The copy also turns every true bool into 1.
        return layout.IsReversed || typeof(T) == typeof(bool) ? tensor.ToDenseTensor(reverseStride: false) : tensor;
    }

    private static InvalidDataException Invalid(FormattableString cause) => new("not a usable .npy file: " + FormattableString.Invariant(cause));

    private static void SwapBytes(Span<byte> bytes, int size)
    {
        switch (size)
        {
            case 2:
                BinaryPrimitives.ReverseEndianness(MemoryMarshal.Cast<byte, ushort>(bytes), MemoryMarshal.Cast<byte, ushort>(bytes));
                break;
            case 4:
                BinaryPrimitives.ReverseEndianness(MemoryMarshal.Cast<byte, uint>(bytes), MemoryMarshal.Cast<byte, uint>(bytes));
                break;
            case 8:
                BinaryPrimitives.ReverseEndianness(MemoryMarshal.Cast<byte, ulong>(bytes), MemoryMarshal.Cast<byte, ulong>(bytes));
                break;
        }
    }

    private T[] ReadElements<T>(int count)
        where T : unmanaged
    {
        long size = Unsafe.SizeOf<T>();
        Exception Truncated(long found) => Invalid($"it is truncated: its header claims {count * size} bytes of data, but {found} follow");
        if ((_stream.CanSeek || _stream is ZipMember) && _stream.Length - _stream.Position < count * size)
        {
            throw Truncated(_stream.Length - _stream.Position);
        }

        // A stream of unknown length earns its memory by delivering data. So does a compressed member, whose length is only a claim.
        long earned = _stream.CanSeek ? count : Math.Max(PartElements, _stream is ZipMember member ? 2 * member.StoredLength / size : 0);
        T[] elements = GC.AllocateUninitializedArray<T>((int)Math.Min(count, earned));
        for (int done = 0, part; done < count; done += part)
        {
            if (done == elements.Length)
            {
                Array.Resize(ref elements, (int)Math.Min(count, 2L * done));
            }

            part = Math.Min(PartElements, elements.Length - done);
            Span<byte> bytes = MemoryMarshal.AsBytes(elements.AsSpan(done, part));
            int found = _stream.ReadAtLeast(bytes, bytes.Length, throwOnEndOfStream: false);
            if (found < bytes.Length)
            {
                throw Truncated((done * size) + found);
            }

            if (_header.BigEndian != 0)
            {
                SwapBytes(bytes, (int)size);
            }
        }

        return elements;
    }
}
