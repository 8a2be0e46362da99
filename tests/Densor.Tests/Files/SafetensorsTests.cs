using System.Text;

namespace Densor.Tests;

/// <summary>The recorded files are from tests/reference/safetensors_files.py.</summary>
[Trait("Platforms", "All")]
public sealed class SafetensorsTests : IDisposable
{
    private static readonly string NumPys = InCheckout("tests/reference/numpy.safetensors");
    private static readonly string PyTorchs = InCheckout("tests/reference/torch.safetensors");

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void NumPysFile_IsRead_AndWrittenAgainByteForByte()
    {
        IReadOnlyDictionary<string, Tensor> loaded = Safetensors.Load(NumPys);
        void IsRamp<T>(string name) => Holds(Assert.IsType<DenseTensor<T>>(loaded[name]).To<int>(), [2, 3], 0, 1, 2, 3, 4, 5);
        IsRamp<byte>("uint8");
        IsRamp<sbyte>("int8");
        IsRamp<ushort>("uint16");
        IsRamp<short>("int16");
        IsRamp<uint>("uint32");
        IsRamp<int>("int32");
        IsRamp<ulong>("uint64");
        IsRamp<long>("int64");
        IsRamp<Half>("float16");
        IsRamp<float>("float32");
        IsRamp<double>("float64");
        Holds((Tensor<bool>)loaded["bool"], [2, 3], false, true, true, true, true, true);
        Holds((Tensor<float>)loaded["scalar"], [], 2.5f);
        Holds((Tensor<long>)loaded["layer.0/é \"empty\""], [0, 4]);
        Assert.Equal(File.ReadAllBytes(NumPys), Bytes(loaded));
    }

    [Fact]
    public void PyTorchsFile_IsRead_AndATypeThatWeLackIsNeverDropped()
    {
        IReadOnlyDictionary<string, Tensor> loaded = Safetensors.Load(PyTorchs);
        Assert.Equal(["ids", "bfloat16", "float8", "mask"], loaded.Keys);
        Holds(((Tensor<BF16>)loaded["bfloat16"]).To<float>(), [2, 2], 1.5f, -10, float.PositiveInfinity, float.ScaleB(1, -100));
        Holds((Tensor<long>)loaded["ids"], [2], -1, 1L << 40);
        Holds((Tensor<bool>)loaded["mask"], [2, 2], true, false, true, true);
        Refused<InvalidDataException>("'float8' holds 'F8_E5M2'", () => _ = loaded["float8"]);
        Refused<InvalidDataException>("'float8'", () => Safetensors.Save(_scratch["again"], loaded));
        Assert.Empty(Directory.GetFiles(_scratch.Folder));
    }

    [Fact]
    public void AnyLayout_ComesBackInItsOrder_FromAPathBytesOrAStream()
    {
        Dictionary<string, Tensor> tensors = new()
        {
            ["odd"] = A(3).To<byte>(),
            ["columns"] = A(2, 3, 4).To<double>().ToDenseTensor(reverseStride: true),
            [""] = A(0),
            ["long 🐈\0"] = A(300_000)[Slice(step: -1)],
        };
        Safetensors.Save(_scratch["a"], tensors);
        byte[] file = File.ReadAllBytes(_scratch["a"]);
        Assert.All([Safetensors.Load(_scratch["a"]), Safetensors.Load(file), Safetensors.Load(NpyTests.Unseekable(file))], loaded =>
        {
            Assert.Equal<string>([.. tensors.Keys], loaded.Keys.ToArray());
            Assert.All(tensors, it => Assert.Equal(NpyTests.Bytes(it.Value), NpyTests.Bytes(loaded[it.Key])));
        });
        Assert.Empty(Safetensors.Load(Bytes(new Dictionary<string, Tensor>())));
    }

    [Fact]
    public void Names_ChooseWhatIsRead()
    {
        byte[] file = Bytes(new Dictionary<string, Tensor> { ["a"] = A(2), ["large"] = new DenseTensor<int>(1 << 20), ["b"] = A(3) });
        using Stream unseekable = NpyTests.Unseekable(file);
        long before = GC.GetAllocatedBytesForCurrentThread();
        IReadOnlyDictionary<string, Tensor>[] results = [Safetensors.Load(file, ["b", "a", "b"]), Safetensors.Load(unseekable, ["b", "a"])];
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 1 << 20);
        Assert.All(results, loaded =>
        {
            Assert.Equal(["a", "b"], loaded.Keys);
            Holds((Tensor<int>)loaded["b"], [3], 0, 1, 2);
        });
        Assert.Empty(Safetensors.Load(file, []));
        Refused<ArgumentException>("no tensor 'c'. The names are: 'a', 'large', 'b'.", () => Safetensors.Load(file, ["a", "c"]));
        Refused<InvalidDataException>("truncated", () => Safetensors.Load(NpyTests.Unseekable(file[..^1]), ["a"]));
    }

    [Theory]
    [InlineData("'a':{'dtype':'U8','shape':[4],'data_offsets':[0,4]},'b':{'dtype':'U8','shape':[6],'data_offsets':[2,8]}", "'b' overlaps")]
    [InlineData("'a':{'dtype':'U8','shape':[8],'data_offsets':[0,8]},'b':{'dtype':'U8','shape':[8],'data_offsets':[0,8]}", "overlaps")]
    [InlineData("'a':{'dtype':'U8','shape':[4],'data_offsets':[4,8]}", "leaves a gap")]
    [InlineData("'a':{'dtype':'U8','shape':[4],'data_offsets':[0,4]}", "more follow")]
    [InlineData("'a':{'dtype':'F64','shape':[2000000000],'data_offsets':[0,16000000000]}", "16000000000 bytes of data, but 8 follow")]
    [InlineData("'a':{'dtype':'F8_E4M3','shape':[9],'data_offsets':[0,9223372036854775807]}", "truncated")]
    [InlineData("'a':{'dtype':'F32','shape':[3],'data_offsets':[0,8]}", "not the size of F32 in the shape [3]")]
    [InlineData("'a':{'dtype':'F64','shape':[2305843009213693953],'data_offsets':[0,8]}", "not the size")]
    [InlineData("'a':{'dtype':'U8','shape':[8],'data_offsets':[8,0]}", "the lower first")]
    [InlineData("'a':{'dtype':'U8','shape':[8],'data_offsets':[-8,0]}", "from 0 up")]
    [InlineData("'a':{'dtype':'U8','shape':[8],'data_offsets':[0,8,8]}", "two whole numbers")]
    [InlineData("'a':{'dtype':'U8','shape':[-2,-4],'data_offsets':[0,8]}", "needs a shape")]
    [InlineData("'a':{'dtype':'U8','shape':[8.5],'data_offsets':[0,8]}", "needs a shape")]
    [InlineData("'a':{'dtype':'U8','shape':[0,4294967296],'data_offsets':[0,0]},'b':{'dtype':'U8','shape':[8],'data_offsets':[0,8]}", "more data than a tensor holds")]
    [InlineData("'a':{'shape':[8],'data_offsets':[0,8]}", "has no dtype")]
    [InlineData("'a':7", "has no dtype")]
    [InlineData("'a':{'dtype':'U8','shape':[8],'data_offsets':[0,8]},'a':{'dtype':'I8','shape':[8],'data_offsets':[0,8]}", "distinct names")]
    [InlineData("'\\ud800':{'dtype':'U8','shape':[8],'data_offsets':[0,8]}", "no JSON object")]
    [InlineData("'a':", "no JSON object")]
    public void ABadHeader_IsNamedBeforeAnyLargeAllocation(string entries, string cause)
    {
        byte[] header = Encoding.UTF8.GetBytes($"{{{entries.Replace('\'', '"')}}}");
        byte[] file = [.. BitConverter.GetBytes((long)header.Length), .. header, .. new byte[8]];
        long before = GC.GetAllocatedBytesForCurrentThread();
        Refused<InvalidDataException>(cause, () => Safetensors.Load(file));
        Refused<InvalidDataException>(cause, () => Safetensors.Load(NpyTests.Unseekable(file)));
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 1 << 20);
    }

    [Fact]
    public void AnotherKindOfFile_IsNamed()
    {
        Npz.Save(_scratch["a.npz"], new Dictionary<string, Tensor> { ["a"] = A(1) });
        Refused<InvalidDataException>("Npz.Load", () => Safetensors.Load(_scratch["a.npz"]));
        Refused<InvalidDataException>("Npy.Load", () => Safetensors.Load(NpyTests.Bytes(A(1))));
        Refused<InvalidDataException>("Git LFS", () => Safetensors.Load("version https://git-lfs.github.com/spec/v1\n"u8));
        Refused<InvalidDataException>("the limit is 100000000", () => Safetensors.Load("some plain text"u8));
        Refused<InvalidDataException>("ends after 0 bytes", () => Safetensors.Load(ReadOnlySpan<byte>.Empty));
    }

    [Fact]
    public void ARefusedSave_WritesNothing()
    {
        using var stream = new MemoryStream();
        void Save(string name, Tensor tensor) => Safetensors.Save(stream, new Dictionary<string, Tensor> { ["good"] = A(2), [name] = tensor });
        Refused<ArgumentException>("the format's own", () => Save("__metadata__", A(1)));
        Refused<ArgumentException>("lone surrogate", () => Save("\ud800", A(1)));
        Refused<ArgumentException>("'bad' is null", () => Save("bad", null!));
        Refused<NotSupportedException>("holds String", () => Save("bad", new DenseTensor<string>(1)));
        Assert.Equal(0, stream.Length);
    }

    private static byte[] Bytes(IReadOnlyDictionary<string, Tensor> tensors)
    {
        using var stream = new MemoryStream();
        Safetensors.Save(stream, tensors);
        return stream.ToArray();
    }
}
