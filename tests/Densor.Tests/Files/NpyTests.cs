using System.IO.Compression;
using System.Runtime.InteropServices;
using System.Text;
using Densor.Native;

namespace Densor.Tests;

public sealed class NpyTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void NumPy_ReadsOursAndWeReadNumPys()
    {
        string[] names = ["bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float16", "", "float32", "float64"];
        (string Name, Tensor Ramp)[] ramps = [.. names.Select((name, i) => (name, DTypes.Visit((DType)(i + 1), new Ramp()))).Where(it => it.name != "")];
        Array.ForEach(ramps, it => Npy.Save(_scratch[$"saved-{it.Name}.npy"], it.Ramp));
        RunPython("npy_files.py", _scratch.Folder);

        foreach ((string name, Tensor ramp) in ramps)
        {
            Assert.All(Enumerable.Range(0, 4).Select(form => Npy.Load(_scratch[$"ramp-{name}-{form}.npy"])), loaded =>
            {
                Assert.Equal(ramp.ToString(), loaded.ToString());
                Assert.Equal([12, 4, 1], loaded.Strides.ToArray());
            });
        }

        Holds(Npy.Load<float>(_scratch["scalar.npy"]), [], 2.5f);
        Holds(Npy.Load<long>(_scratch["empty.npy"]), [0, 4]);
        foreach (string file in new[] { "pickled.npy", "complex.npy", "structured.npy", "structured-wide.npy", "strings.npy", "strings-bytes.npy", "dates.npy", "raw bytes.npy", "zip.npz" })
        {
            Refused<InvalidDataException>(file.Split('.', '-')[0], () => Npy.Load(_scratch[file]));
        }

        string[] odd = Directory.GetFiles(_scratch.Folder, "odd-*");
        Assert.InRange(odd.Length, 80, 200);
        Assert.All(odd, path => Assert.Equal(File.ReadAllBytes(_scratch["plain" + Path.GetFileName(path)[3..]]), Bytes(Npy.Load(path))));
    }

    [Theory]
    [InlineData("<V2")]
    [InlineData("|V2")]
    public void TwoRawBytes_AreBF16OnlyWhenAskedFor(string descr)
    {
        byte[] file = WithHeader($"{{'descr': '{descr}', 'fortran_order': False, 'shape': (2,), }}", [0xC0, 0x3F, 0x20, 0xC1]);
        Holds(Npy.Load<BF16>(new MemoryStream(file)).To<float>(), [2], 1.5f, -10);
        Refused<InvalidDataException>("Load<BF16>", () => Npy.Load(new MemoryStream(file)));
        Refused<InvalidDataException>("Load<BF16>", () => Npy.Load<Half>(new MemoryStream(file)));
    }

    [Theory]
    [InlineData("{'descr': '<f4', 'shape': (1,)}", "lacks 'fortran_order'")]
    [InlineData("{'descr': '<f4', 'order': 'C'}", "unknown key \"order\"")]
    [InlineData("{'fortran_order': 0}", "expected True or False")]
    [InlineData("{'shape': (2 3)}", "expected ','")]
    [InlineData("{'shape': (2.5,)}", "expected ','")]
    [InlineData("{'shape': (99999999999999999999,)}", "claims more data")]
    [InlineData("{'descr': '<f16'}", "\"<f16\" is not")]
    [InlineData("{'descr': '<f4", "bad header")]
    public void ABadHeader_IsNamed(string text, string cause) =>
        Refused<InvalidDataException>(cause, () => Npy.Load(new MemoryStream(WithHeader(text, new byte[100]))));

    [Fact]
    public void ArraysFollowEachOtherInAStream_AndTrailingBytesAreIgnored()
    {
        Tensor<int>[] tensors = [A(3, 70_001, 2)[Slice(step: -1), 1..], 5, A(0, 2), A(2, 3).ToDenseTensor(reverseStride: true)];
        using Stream stream = Unseekable([.. tensors.SelectMany(Bytes), 1, 2, 3]);
        Assert.All(tensors, tensor => Holds(Npy.Load<int>(stream), tensor.Dimensions.ToArray(), Values(tensor)));
        Assert.Equal(1, stream.ReadByte());
    }

    [Theory]
    [InlineData(1100, 5, 211)]
    [InlineData(600_001, 1, 2)]
    public void ALargeColumnMajorArray_IsReadInParts(int first, int second, int third)
    {
        DenseTensor<int> stored = A(third, second, first);
        byte[] elements = MemoryMarshal.AsBytes(stored.Buffer.Span).ToArray();
        byte[] file = WithHeader($"{{'descr': '<i4', 'fortran_order': True, 'shape': ({first}, {second}, {third})}}", elements);
        byte[] expected = Bytes(stored.Permute(2, 1, 0));
        Assert.All([Npy.Load<int>(file), Npy.Load<int>(Unseekable(file))], loaded => Assert.True(expected.AsSpan().SequenceEqual(Bytes(loaded))));
    }

    [Fact]
    public void AnyByteButZero_IsTheOneTrue()
    {
        DenseTensor<bool> mask = Npy.Load<bool>(WithHeader("{'descr': '|b1', 'fortran_order': False, 'shape': (3,)}", [0, 2, 255]));
        Assert.Equal([0, 1, 1], MemoryMarshal.AsBytes(mask.Buffer.Span).ToArray());
    }

    [Fact]
    public void EveryTruncation_IsNamed()
    {
        byte[] whole = Bytes(A(3));
        for (int length = 0; length < whole.Length; length++)
        {
            Refused<InvalidDataException>("truncated", () => Npy.Load(new MemoryStream(whole[..length])));
            Refused<InvalidDataException>("truncated", () => Npy.Load(Unseekable(whole[..length])));
        }
    }

    [Theory]
    [InlineData("(2000000000,)", "claims 16000000000 bytes")]
    [InlineData("(65536, 65536)", "claims more data")]
    [InlineData("(4294967296, 4294967296)", "claims more data")]
    [InlineData("(18446744073709551615,)", "claims more data")]
    [InlineData("(-1,)", "negative")]
    [InlineData("(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)", "rank 33")]
    [InlineData("((((((((((((((((((((((((((((((((((((((((1", "not a usable")]
    public void ALyingHeader_IsRefusedBeforeAnyLargeAllocation(string shape, string cause)
    {
        byte[] file = WithHeader($"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}\n", new byte[100]);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Refused<InvalidDataException>(cause, () => Npy.Load(new MemoryStream(file)));
        Refused<InvalidDataException>(cause, () => Npy.Load(Unseekable(file)));
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 4 << 20);
    }

    [Fact]
    public void AnotherFormatOrType_IsNamed()
    {
        Refused<InvalidDataException>("magic", () => Npy.Load(new MemoryStream("1,2"u8.ToArray())));
        Refused<InvalidDataException>("version 4.0", () => Npy.Load(new MemoryStream([0x93, .. "NUMPY"u8, 4, 0, 0, 0, 0, 0])));
        Refused<InvalidDataException>("4294967295 bytes", () => Npy.Load(new MemoryStream([0x93, .. "NUMPY"u8, 2, 0, 255, 255, 255, 255])));
        Refused<InvalidDataException>("Load<int>", () => Npy.Load<float>(new MemoryStream(Bytes(A(1)))));
    }

    [Fact]
    public void AFailedSave_LeavesTheFileAsItWas()
    {
        string path = _scratch["kept.npy"];
        Npy.Save(path, A(2));
        Refused<NotSupportedException>("bf16", () => Npy.Save(path, A(2).To<BF16>()));
        Assert.Throws<NotSupportedException>(() => Npy.Save(path, new DenseTensor<string>(1)));
        Assert.Throws<IOException>(() => Npy.Save(path, new DenseTensor<int>(new FailingMemory().Memory, [1_000_000])));
        Holds(Npy.Load<int>(path), [2], 0, 1);
        Assert.Equal([path], Directory.GetFiles(_scratch.Folder));
    }

    internal static byte[] WithHeader(string text, byte[] data) => [0x93, .. "NUMPY"u8, 1, 0, (byte)text.Length, 0, .. Encoding.ASCII.GetBytes(text), .. data];

    internal static byte[] Bytes(Tensor tensor)
    {
        using var stream = new MemoryStream();
        Npy.Save(stream, tensor);
        return stream.ToArray();
    }

    internal static GZipStream Unseekable(byte[] bytes)
    {
        var packed = new MemoryStream();
        using (var packer = new GZipStream(packed, CompressionLevel.Fastest, leaveOpen: true))
        {
            packer.Write(bytes);
        }

        packed.Position = 0;
        return new GZipStream(packed, CompressionMode.Decompress);
    }

    private sealed class Ramp : IDTypeVisitor<Tensor>
    {
        public Tensor Visit<T>()
            where T : unmanaged => A(2, 3, 4).ToDenseTensor(reverseStride: true).To<T>();
    }

    /// <summary>Memory that fails once a part of it has been saved.</summary>
    internal sealed class FailingMemory : System.Buffers.MemoryManager<int>
    {
        private readonly int[] _items = new int[1_000_000];
        private int _uses;

        public override Span<int> GetSpan() => ++_uses < 6 ? _items : throw new IOException("gone");

        public override System.Buffers.MemoryHandle Pin(int elementIndex = 0) => throw new NotSupportedException();

        public override void Unpin() => throw new NotSupportedException();

        protected override void Dispose(bool disposing)
        {
        }
    }
}
