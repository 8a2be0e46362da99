using System.Buffers.Binary;
using System.IO.Compression;

namespace Densor.Tests;

public sealed class NpzTests : IDisposable
{
    private const int SizeInDirectoryEntry = 24;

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

        IReadOnlyDictionary<string, Tensor> mixed = Npz.Load(_scratch["strings.npz"]);
        Holds((Tensor<long>)mixed["ids"], [2], 0, 1);
        Refused<InvalidDataException>("member 'labels.npy': not a usable .npy file: it holds strings", () => _ = mixed["labels"]);
    }

    [Theory]
    [InlineData("'<U3'", "strings")]
    [InlineData("'|O'", "pickled")]
    [InlineData("'<c8'", "complex")]
    [InlineData("[('x', '<f4')]", "structured")]
    [InlineData("'<V2'", "Load<BF16>")]
    [InlineData(null, "magic bytes")]
    public void AMemberThatNoTensorHolds_StaysListed_AndThrowsWhenRead(string? descr, string cause)
    {
        byte[] other = descr is null ? "notes"u8.ToArray() : NpyTests.WithHeader($"{{'descr': {descr}, 'fortran_order': False, 'shape': (1,)}}", new byte[12]);
        File.WriteAllBytes(_scratch["mixed.npz"], Archive(default, ("other.npy", other), ("ids.npy", NpyTests.Bytes(A(2)))));
        IReadOnlyDictionary<string, Tensor> loaded = Npz.Load(_scratch["mixed.npz"]);
        Holds((Tensor<int>)loaded["ids"], [2], 0, 1);
        Assert.Equal((2, true), (loaded.Count, loaded.ContainsKey("other")));
        Action[] reads =
        [
            () => _ = loaded["other"], () => loaded.TryGetValue("other", out _), () => _ = loaded.Values.ToArray(), () => _ = loaded.ToDictionary(),
            () => Npz.Save(_scratch["mixed.npz"], loaded),
        ];
        Assert.All(reads, read => Refused<InvalidDataException>(cause, read));
        Assert.Equal(["other", "ids"], Npz.Load(_scratch["mixed.npz"]).Keys);
    }

    [Theory]
    [InlineData("'<f4', 'fortran_order': False, 'shape': (4096, 2048)")]
    [InlineData("'>f4', 'fortran_order': True, 'shape': (4096, 2048)")]
    [InlineData("'|b1', 'fortran_order': False, 'shape': (33554432,)")]
    public void WellCompressedElements_TakeLittleMoreThanTheirSize(string header)
    {
        const int Size = 32 << 20;
        byte[] array = NpyTests.WithHeader($"{{'descr': {header}}}", new byte[Size]);
        byte[] archive = Archive(CompressionLevel.Optimal, ("zeros.npy", array));
        using Stream unseekable = NpyTests.Unseekable(array);
        Assert.All<Action>([() => Load(archive), () => Npy.Load(unseekable)], load =>
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            load();
            Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, Size, Size * 1.2);
        });
    }

    [Fact]
    public void TheLimit_IsOnTheTotalOfTheChosenArrays_AndIsCheckedFirst()
    {
        byte[] array = NpyTests.Bytes(new DenseTensor<int>(1 << 18));
        byte[] archive = Archive(CompressionLevel.Optimal, ("a.npy", array), ("b.npy", array));
        long both = 2 * array.Length;
        Assert.Equal(["a", "b"], Npz.Load(archive, maxBytes: both).Keys);
        Assert.Equal(["b"], Npz.Load(archive, ["b"], maxBytes: both - 1).Keys);

        long before = GC.GetAllocatedBytesForCurrentThread();
        Refused<InvalidDataException>($"unpack to {both} bytes, and maxBytes is {both - 1}", () => Npz.Load(archive, maxBytes: both - 1));
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, array.Length / 2);
        Refused<InvalidDataException>("more than 100 bytes", () => Npz.Load(NpyTests.Unseekable(archive), maxBytes: 100));
        Assert.Throws<ArgumentOutOfRangeException>(() => Npz.Load(archive, maxBytes: -1));
    }

    [Fact]
    public void Names_ChooseWhatIsRead()
    {
        byte[] array = NpyTests.Bytes(A(2));
        File.WriteAllBytes(_scratch["a.npz"], Archive(default, ("a.npy", array), ("cut.npy", array[..^1]), ("b.npy", array)));
        Assert.Equal(["a", "b"], Npz.Load(_scratch["a.npz"], ["b", "a"]).Keys);
        Refused<InvalidDataException>("truncated", () => Npz.Load(_scratch["a.npz"]));
        Refused<ArgumentException>("no tensor 'c'. The names are: 'a', 'cut', 'b'.", () => Npz.Load(_scratch["a.npz"], ["c"]));
    }

    [Fact]
    public void AMemberThatOutgrowsTheDirectorysSize_IsNotUnpackedFurther()
    {
        byte[] archive = Archive(CompressionLevel.Optimal, ("a.npy", NpyTests.Bytes(new DenseTensor<int>(1 << 20))));
        BinaryPrimitives.WriteInt32LittleEndian(archive.AsSpan(archive.AsSpan().LastIndexOf("PK\x01\x02"u8) + SizeInDirectoryEntry), 1000);
        Refused<InvalidDataException>("claims 4194304 bytes of data, but 872 follow", () => Npz.Load(archive, maxBytes: 1000));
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
    public void ARepeatedNameOrTheOtherFormat_IsNamed()
    {
        byte[] array = NpyTests.Bytes(A(1));
        Refused<InvalidDataException>("'a' is repeated", () => Load(Archive(default, ("a.npy", array), ("a.npy", array))));
        Refused<InvalidDataException>("'a' is repeated", () => Load(Archive(default, ("a.npy", array), ("a", array))));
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

    internal static byte[] Archive(CompressionLevel level, params (string Name, byte[] Bytes)[] members)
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

    private static IReadOnlyDictionary<string, Tensor> Load(byte[] archive) => Npz.Load(new MemoryStream(archive));

    private static void IsSample(IReadOnlyDictionary<string, Tensor> loaded)
    {
        Assert.Equal<string>(Sample.Keys.ToArray(), loaded.Keys.ToArray());
        Assert.All(Sample, it => Assert.Equal(NpyTests.Bytes(it.Value), NpyTests.Bytes(loaded[it.Key])));
    }
}
