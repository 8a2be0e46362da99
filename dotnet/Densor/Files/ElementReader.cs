using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>Reads the elements that a header announced into a row-major tensor, and takes little memory beside it.</summary>
/// <param name="stream">The stream, at the first element. Nothing past the last is read.</param>
/// <param name="invalid">Makes the format's exception from a cause.</param>
internal sealed class ElementReader(Stream stream, Func<FormattableString, InvalidDataException> invalid) : IDTypeVisitor<Tensor>
{
    private const int PartElements = 1 << 19;

    /// <summary>A header is believed up to this size. A larger claim must show one byte in <see cref="ClaimPerByte"/> first.</summary>
    private const int BelievedBytes = 1 << 20;
    private const int ClaimPerByte = 32;

    private Layout _layout;
    private ReadOnlyMemory<byte> _ahead;
    private long _claimed;
    private long _found;

    public bool IsBigEndian { get; init; }

    public bool IsColumnMajor { get; init; }

    public Tensor Read(DType dtype, ReadOnlySpan<long> shape)
    {
        int[] dimensions = new int[shape.Length];
        try
        {
            for (int axis = 0; axis < shape.Length; axis++)
            {
                dimensions[axis] = checked((int)shape[axis]);
            }

            _layout = Layout.Sized(dimensions).Dense(reverseStride: false);
        }
        catch (Exception tooLarge) when (tooLarge is ArgumentException or OverflowException)
        {
            throw invalid($"its header claims more data than a tensor holds: shape {Errors.List(shape)}, where the most elements are {Array.MaxLength}");
        }

        return DTypes.Visit(dtype, this);
    }

    Tensor IDTypeVisitor<Tensor>.Visit<T>()
    {
        _claimed = Layout.Count(_layout.Dimensions) * Unsafe.SizeOf<T>();
        TestClaim();
        DenseTensor<T> tensor = DenseTensor<T>.Unwritten(_layout.Dimensions);
        if (IsColumnMajor)
        {
            FillView(tensor.Permute([.. Enumerable.Range(0, tensor.Rank).Reverse()]));
        }
        else
        {
            Fill(tensor.Buffer.Span);
        }

        return tensor;
    }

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

    /// <summary>A stream of unknown length earns its memory by delivering data. So does a compressed member, whose length is only a claim.</summary>
    private void TestClaim()
    {
        if ((stream.CanSeek || stream is ZipMember) && stream.Length - stream.Position < _claimed)
        {
            throw Truncated(stream.Length - stream.Position);
        }

        long proof = _claimed / ClaimPerByte;
        if (stream.CanSeek || _claimed <= BelievedBytes || (stream is ZipMember member && member.StoredLength >= proof))
        {
            return;
        }

        byte[] ahead = [];
        while (ahead.Length < proof)
        {
            int held = ahead.Length;
            Array.Resize(ref ahead, (int)Math.Min(proof, Math.Max(BelievedBytes / ClaimPerByte, 2L * held)));
            Receive(ahead.AsSpan(held));
        }

        _ahead = ahead;
    }

    private void FillView<T>(Tensor<T> view)
        where T : unmanaged
    {
        T[] room = new T[Math.Min(view.Length, PartElements)];
        foreach (Tensor<T> part in RowMajorParts.Of(view, PartElements))
        {
            var stored = new DenseTensor<T>(room.AsMemory(0, (int)part.Length), part.Dimensions);
            Fill(stored.Buffer.Span);
            stored.CopyTo(part);
        }
    }

    private void Fill<T>(Span<T> elements)
        where T : unmanaged
    {
        while (!elements.IsEmpty)
        {
            int count = Math.Min(elements.Length, PartElements);
            Span<byte> bytes = MemoryMarshal.AsBytes(elements[..count]);
            Take(bytes);
            if (IsBigEndian)
            {
                SwapBytes(bytes, Unsafe.SizeOf<T>());
            }

            // Any byte but 0 is true, and .NET compares bools by their bytes.
            if (typeof(T) == typeof(bool) && bytes.ContainsAnyExceptInRange<byte>(0, 1))
            {
                foreach (ref byte truth in bytes)
                {
                    truth = Math.Min(truth, (byte)1);
                }
            }

            elements = elements[count..];
        }
    }

    private void Take(Span<byte> bytes)
    {
        int held = Math.Min(bytes.Length, _ahead.Length);
        _ahead.Span[..held].CopyTo(bytes);
        _ahead = _ahead[held..];
        Receive(bytes[held..]);
    }

    private void Receive(Span<byte> bytes)
    {
        int found = stream.ReadAtLeast(bytes, bytes.Length, throwOnEndOfStream: false);
        _found += found;
        if (found < bytes.Length)
        {
            throw Truncated(_found);
        }
    }

    private InvalidDataException Truncated(long found) => invalid($"it is truncated: its header claims {_claimed} bytes of data, but {found} follow");
}
