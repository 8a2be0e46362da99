using Densor.Native;

namespace Densor;

/// <summary>Reads one array. The kernels parse its header; the elements go straight from the stream to the tensor.</summary>
internal sealed class NpyReader
{
    private readonly Stream _stream;
    private readonly NpyHeader _header;
    private readonly nint[] _shape;

    /// <summary>Reads the header, and refuses any that does not announce an array of <paramref name="expected"/>, or else of some dtype.</summary>
    public unsafe NpyReader(Stream stream, DType? expected = null)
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
        CheckType(expected);
    }

    public Tensor Read()
    {
        var elements = new ElementReader(_stream, Invalid) { IsBigEndian = _header.BigEndian != 0, IsColumnMajor = _header.FortranOrder != 0 };
        return elements.Read(_header.DType, [.. _shape]);
    }

    private static InvalidDataException Invalid(FormattableString cause) => new("not a usable .npy file: " + FormattableString.Invariant(cause));

    private void CheckType(DType? expected)
    {
        // The header only says "two raw bytes", which is how ml_dtypes saves bfloat16. That they are is the caller's word.
        if (_header.DType == DType.BF16 && expected != DType.BF16)
        {
            throw new InvalidDataException("The .npy data holds raw 2-byte elements ('V2'). If they are bfloat16, read that array with Npy.Load<BF16>.");
        }

        if (expected is not null && expected != _header.DType)
        {
            string name = ElementTypes.Of(_header.DType).Name;
            throw new InvalidDataException($"The .npy data holds {name} elements: read it with Load<{name}>, then convert it with To.");
        }
    }
}
