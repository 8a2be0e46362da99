using System.Buffers.Binary;
using System.IO.Compression;

namespace Densor.Tests;

public sealed class NpzTests : IDisposable
{
    private static readonly Dictionary<string, Tensor> Sample = new()
    {
        ["weights"] = A(2, 3, 4).To<float>().ToDenseTensor(reverseStride: true),
        ["layer/é.npy"] = A(200_000)[Slice(step: -1)],
        ["arr_0"] = (Tensor<bool>)true,
        ["empty"] = A(0, 4).To<Half>(),
    };

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void NumPy_ReadsOursAndWeReadNumPys()
    {
        Npz.Save(_scratch["ours.npz"], Sample);
        RunPython("npz_files.py", _scratch.Folder);
        Assert.All(["plain.npz", "compressed.npz"], name => IsSample(Npz.Load(_scratch[name])));
        Assert.Empty(Npz.Load(_scratch["none.npz"]));
        Refused<InvalidDataException>("member 'labels.npy': not a usable .npy file: it holds strings", () => Npz.Load(_scratch["strings.npz"]));
    }

    [Fact]
    public void Streams_NeedNotSeekAndStayOpen()
    {
        using var packed = new MemoryStream();
        using (var packer = new GZipStream(packed, CompressionLevel.Fastest, leaveOpen: true))
        {
            Npz.Save(packer, Sample);
            Assert.True(packer.CanWrite);
        }

        packed.Position = 0;
        using var unpacker = new GZipStream(packed, CompressionMode.Decompress);
        IsSample(Npz.Load(unpacker));
        Assert.True(unpacker.CanRead);
    }

    [Theory]
    [InlineData(CompressionLevel.NoCompression)]
    [InlineData(CompressionLevel.Optimal)]
    public void AnyTruncationIsNamed_AndNoDamageGivesWrongElements(CompressionLevel level)
    {
        byte[] whole = Archive(level, ("a.npy", NpyTests.Bytes(A(5))));
        for (int at = 0; at < whole.Length; at++)
        {
            Refused<InvalidDataException>("truncated", () => Load(whole[..at]));
            foreach (byte flip in new byte[] { 1, 0x80, 0xFF })
            {
                byte[] damaged = [.. whole];
                damaged[at] ^= flip;
                Exception? failure = Record.Exception(() => Holds((Tensor<int>)Assert.Single(Load(damaged)).Value, [5], 0, 1, 2, 3, 4));
                Assert.True(failure is null or InvalidDataException, $"byte {at} ^ {flip}: {failure}");
            }
        }
    }

    [Fact]
    public void ARepeatedNameOrAMemberThatIsNoArray_IsNamed()
    {
        byte[] array = NpyTests.Bytes(A(1));
        Refused<InvalidDataException>("'a' is repeated", () => Load(Archive(default, ("a.npy", array), ("a.npy", array))));
        Refused<InvalidDataException>("'a' is repeated", () => Load(Archive(default, ("a.npy", array), ("a", array))));
        Refused<InvalidDataException>("member 'notes.txt'", () => Load(Archive(default, ("a.npy", array), ("notes.txt", "hello"u8.ToArray()))));
        Refused<InvalidDataException>("Npy.Load", () => Load(array));
        Refused<InvalidDataException>("Npz.Load", () => Npy.Load(new MemoryStream(Archive(default, ("a.npy", array)))));
        Assert.Equal(["d/a", "d/A"], Load(Archive(default, ("d/", []), ("d/a.npy", array), ("d/A", array))).Keys);
    }

    [Theory]
    [InlineData(CompressionLevel.NoCompression)]
    [InlineData(CompressionLevel.Optimal)]
    public void ALyingHeader_IsRefusedBeforeAnyLargeAllocation_EvenIfTheDirectoryAgrees(CompressionLevel level)
    {
        byte[] archive = Archive(level, ("a.npy", NpyTests.WithHeader("{'descr': '<f8', 'fortran_order': False, 'shape': (200000000,)}", new byte[100])));
        long before = GC.GetAllocatedBytesForCurrentThread();
        Refused<InvalidDataException>("claims 1600000000 bytes of data, but 100 follow", () => Load(archive));
        const int SizeInDirectoryEntry = 24;
        BinaryPrimitives.WriteInt32LittleEndian(archive.AsSpan(archive.AsSpan().LastIndexOf("PK\x01\x02"u8) + SizeInDirectoryEntry), 1_700_000_000);
        Refused<InvalidDataException>("'a.npy'", () => Load(archive));
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 4 << 20);
    }

    [Fact]
    public void MembersThatShareTheirBytes_AreRefused()
    {
        byte[] archive = Archive(CompressionLevel.NoCompression, ("a.npy", NpyTests.Bytes(A(1000))), ("b.npy", []));
        Span<byte> first = archive.AsSpan(archive.AsSpan().IndexOf("PK\x01\x02"u8));
        const int FixedPartOfDirectoryEntry = 46;
        first[..FixedPartOfDirectoryEntry].CopyTo(archive.AsSpan(archive.AsSpan().LastIndexOf("PK\x01\x02"u8)));
        Refused<InvalidDataException>("more bytes than it has", () => Load(archive));
    }

    [Fact]
    public void AFailedSave_LeavesTheFileAsItWas()
    {
        string path = _scratch["kept.npz"];
        Npz.Save(path, Sample);
        Dictionary<string, Tensor> With(string name, Tensor tensor) => new() { ["good"] = A(2), [name] = tensor };
        Refused<NotSupportedException>("'bad'", () => Npz.Save(path, With("bad", A(2).To<BF16>())));
        Refused<ArgumentException>("'bad' is null", () => Npz.Save(path, With("bad", null!)));
        Assert.All(["a\0b", "\ud800", new string('a', 70_000)], name => Assert.Throws<ArgumentException>(() => Npz.Save(path, With(name, A(1)))));
        Refused<IOException>("gone", () => Npz.Save(path, With("bad", new DenseTensor<int>(new NpyTests.FailingMemory().Memory, [1_000_000]))));
        IsSample(Npz.Load(path));
        Assert.Equal([path], Directory.GetFiles(_scratch.Folder));

        using var stream = new MemoryStream();
        Assert.Throws<NotSupportedException>(() => Npz.Save(stream, With("bad", new DenseTensor<string>(1))));
        Assert.Equal(0, stream.Length);
    }

    [Fact]
    public void MoreThanTwoGibibytes_SurviveAnArchive()
    {
        Assert.SkipUnless(Environment.GetEnvironmentVariable("DENSOR_TEST_LARGE") == "1", "It takes 5 GB, and as much disk: run scripts/test --large.");
        Npz.Save(_scratch["large.npz"], new Dictionary<string, Tensor> { ["large"] = Tensor.FromMemory(Values(A(1025)), [1 << 20, 1025], [0, 1]), ["after"] = A(2) });
        IReadOnlyDictionary<string, Tensor> loaded = Npz.Load(_scratch["large.npz"]);
        Holds(((Tensor<int>)loaded["large"])[^1, ^2..], [2], 1023, 1024);
        Holds((Tensor<int>)loaded["after"], [2], 0, 1);
    }

    private static IReadOnlyDictionary<string, Tensor> Load(byte[] archive) => Npz.Load(new MemoryStream(archive));

    private static void IsSample(IReadOnlyDictionary<string, Tensor> loaded)
    {
        Assert.Equal<string>(Sample.Keys.ToArray(), loaded.Keys.ToArray());
        Assert.All(Sample, it => Assert.Equal(NpyTests.Bytes(it.Value), NpyTests.Bytes(loaded[it.Key])));
    }

    private static byte[] Archive(CompressionLevel level, params (string Name, byte[] Bytes)[] members)
    {
        using var stream = new MemoryStream();
        using (var archive = new ZipArchive(stream, ZipArchiveMode.Create))
        {
            foreach ((string name, byte[] bytes) in members)
            {
                using Stream member = archive.CreateEntry(name, level).Open();
                member.Write(bytes);
            }
        }

        return stream.ToArray();
    }
}
