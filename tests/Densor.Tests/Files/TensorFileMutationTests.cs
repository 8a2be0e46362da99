using System.Globalization;
using System.Text;

namespace Densor.Tests;

/// <summary>Damaged copies of good files. <c>DENSOR_TEST_MUTATIONS</c> sets how many.</summary>
public sealed class TensorFileMutationTests
{
    private static readonly int Count = int.Parse(Environment.GetEnvironmentVariable("DENSOR_TEST_MUTATIONS") ?? "400", CultureInfo.InvariantCulture);
    private static readonly long[] FalseSizes = [-1, 0, 1, 99_999_999, int.MaxValue, 1L << 32, 1L << 61, long.MaxValue];

    [Theory]
    [InlineData("numpy.safetensors")]
    [InlineData("torch.safetensors")]
    public void Safetensors_GiveAResultOrARefusal(string name) =>
        Mutate(File.ReadAllBytes(InCheckout($"tests/reference/{name}")), stream => _ = Safetensors.Load(stream).Values.ToArray());

    [Fact]
    public void AnNpy_GivesAResultOrARefusal() => Mutate(NpyTests.Bytes(A(3, 20)), stream => Npy.Load(stream));

    [Fact]
    public void AnNpz_GivesAResultOrARefusal() => Mutate(
        NpzTests.Archive(default, ("a.npy", NpyTests.Bytes(A(3, 20))), ("b.npy", NpyTests.Bytes(A(2)))),
        stream => _ = Npz.Load(stream).Values.ToArray());

    private static void Mutate(byte[] file, Action<Stream> load)
    {
        int refusals = 0;
        for (int seed = 0; seed < Count; seed++)
        {
            var random = new Random(seed);
            byte[] damaged = Damaged(file, random);
            using Stream stream = random.Next(2) == 0 ? new MemoryStream(damaged) : NpyTests.Unseekable(damaged);
            long before = GC.GetAllocatedBytesForCurrentThread();
            Exception? failure = Record.Exception(() => load(stream));
            long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            Assert.True(failure is null or InvalidDataException && allocated < 4 << 20, $"seed {seed}: {allocated} bytes, {failure}");
            refusals += failure is null ? 0 : 1;
        }

        Assert.InRange(refusals, Count / 4, Count);
    }

    private static byte[] Damaged(byte[] file, Random random)
    {
        byte[] copy = [.. file];
        int at = random.Next(2) == 0 ? random.Next(file.Length - 8) : random.Next(64);
        long size = FalseSizes[random.Next(FalseSizes.Length)];
        switch (random.Next(5))
        {
            case 0:
                return copy[..at];
            case 1:
                copy[at] ^= (byte)(1 << random.Next(8));
                break;
            case 2:
                BitConverter.GetBytes(size).AsSpan(0, 4 << random.Next(2)).CopyTo(copy.AsSpan(at));
                break;
            case 3:
                // A size in a header's text.
                int digit = at + Math.Max(0, copy.AsSpan(at).IndexOfAnyInRange((byte)'0', (byte)'9'));
                byte[] text = Encoding.ASCII.GetBytes(size.ToString(CultureInfo.InvariantCulture));
                copy = [.. copy[..digit], .. text, .. copy[(digit + 1)..]];
                // A safetensors header stays whole.
                if (file[8] == '{')
                {
                    BitConverter.TryWriteBytes(copy, BitConverter.ToInt64(file) + text.Length - 1);
                }

                break;
            default:
                random.NextBytes(copy.AsSpan(at, 1 + random.Next(8)));
                break;
        }

        return copy;
    }
}
