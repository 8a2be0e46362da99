using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.Json;

namespace Densor.Tests;

public class MatMulTests
{
    /// <summary>Each method, on both sides of its thresholds, with whole and partial tiles.</summary>
    public static TheoryData<int[], int[]> Shapes => new()
    {
        { [7], [7] }, { [1024], [1024] }, { [2057], [2057] },
        { [37, 8], [8] }, { [15, 15], [15] }, { [16, 16], [16] }, { [1100, 45], [45] }, { [21, 2051], [2051] },
        { [45], [45, 1100] }, { [1033], [1033, 70] }, { [4, 77], [77, 530] }, { [530, 1027], [1027, 3] }, { [3001, 3], [3, 3] },
        { [5, 77], [77, 130] }, { [8, 1], [1, 300] }, { [9, 256], [256, 7] }, { [17, 513], [513, 23] }, { [257, 40], [40, 261] }, { [100, 130], [130, 90] },
        { [7, 3, 3], [7, 3, 3] }, { [8, 3, 3], [8, 3, 3] }, { [4001, 4, 4], [4001, 4, 1] }, { [33, 10, 11], [33, 11, 10] }, { [33, 11, 10], [33, 10, 11] },
        { [50, 1, 159], [50, 159, 1] }, { [50, 1, 160], [50, 160, 1] }, { [20, 2, 3, 2, 5], [20, 1, 3, 5, 2] }, { [3, 1, 2, 9, 2, 2], [2, 2, 9, 2, 3] },
        { [40, 1, 33], [33, 20] }, { [3, 4, 2, 33], [33, 2] }, { [20, 33], [11, 33, 2] }, { [33], [3, 33, 20] }, { [2, 1, 70, 9], [3, 9, 70] },
        { [5, 150, 40], [5, 40, 70] }, { [3, 2, 60], [3, 60, 1300] },
    };

    [Fact]
    public void ShapesAndValues_ArePyTorchs()
    {
        JsonElement[] cases = [.. JsonDocument.Parse(File.ReadAllText(InCheckout("tests/reference/matmul.json"))).RootElement.EnumerateArray()];
        Assert.NotEmpty(cases);
        Assert.All(cases, recorded => (recorded.GetProperty("dtype").GetString() switch
        {
            "f16" => Replay<Half>,
            "bf16" => Replay<BF16>,
            "f32" => Replay<float>,
            _ => (Action<JsonElement>)Replay<double>,
        })(recorded));
    }

    [Theory]
    [MemberData(nameof(Shapes))]
    [Trait("Speed", "Slow")]
    public void EveryLayoutAndThreadCount_GivesTheSameBits_NearThePlainSum(int[] first, int[] second)
    {
        Sweep<float>(first, second, 0);
        Sweep<double>(first, second, 0);
        Sweep<Half>(first, second, 1.0 / 2048);
        Sweep<BF16>(first, second, 1.0 / 256);
    }

    [Theory]
    [MemberData(nameof(Shapes))]
    public void RepeatedElements_GiveTheBitsOfTheirCopy(int[] first, int[] second)
    {
        var random = new Random(2);
        Tensor<float> Repeating(int[] shape)
        {
            DenseTensor<float> all = Noise<float>(random, shape);
            return Tensor.FromMemory(all.Buffer, shape, [.. all.Strides.ToArray().Select(stride => stride * random.Next(2))]);
        }

        for (int round = 0; round < 4; round++)
        {
            (Tensor<float> a, Tensor<float> b) = (Repeating(first), Repeating(second));
            Assert.Equal(Bits(a.To<float>().MatMul(b.To<float>())), Bits(a.MatMul(b)));
        }
    }

    [Theory]
    [MemberData(nameof(Shapes))]
    public void NaNAndInfinity_ReachExactlyTheirOwnResults(int[] first, int[] second)
    {
        var random = new Random(3);
        (DenseTensor<float> a, DenseTensor<float> b) = (Noise<float>(random, first), Noise<float>(random, second));
        (a.Buffer.Span[^1], b.Buffer.Span[^1], b.Buffer.Span[0]) = (float.PositiveInfinity, 0, float.NaN);
        static double Kind(double value) => double.IsFinite(value) ? 0 : value;
        Assert.Equal(Model(a, b).Select(element => Kind(element.Sum)), Doubles(a.MatMul(b)).Select(Kind));
    }

    [Theory]
    [InlineData(3)]
    [InlineData(300)]
    public void TheDestination_MayOverlapBothOperands(int size)
    {
        DenseTensor<float> x = Noise<float>(new Random(4), [size, size]), square = x.MatMul(x), column = square.MatMul(square[0, ..]);
        x.MatMul(x, x);
        Assert.Equal(Bits(square), Bits(x));
        x.MatMul(x[0, ..], x[.., 1]);
        Assert.Equal(Bits(column), Bits(x[.., 1]));
    }

    [Fact]
    public void ALongSum_KeepsItsDigits()
    {
        Tensor<float> tenths = Tensor.FromMemory([0.1f], [20_000_000], [0]), ones = Tensor.FromMemory([1f], [20_000_000], [0]);
        Assert.Equal(2e6, tenths.MatMul(ones).Item(), tolerance: 1e3);
    }

    [Fact]
    public void BadOperands_AreNamed_AndLeaveTheDestinationAlone()
    {
        DenseTensor<float> x = A(2, 3).To<float>(), y = A(2, 2).To<float>();
        Refused<ArgumentException>("[2, 3] and [2, 3]: the first has 3 columns, but the second has 2 rows", () => x.MatMul(x, y));
        Refused<ArgumentException>("batch axes [2] and [3]", () => A(2, 2, 2).To<float>().MatMul(A(3, 2, 2).To<float>(), y));
        Refused<ArgumentException>("at least one axis", () => x.MatMul(2f, y));
        Refused<ArgumentException>("the result has shape [2, 3]", () => y.MatMul(x, y));
        Refused<ArgumentException>("own elements overlap", () => y.MatMul(y, Tensor.FromMemory(y.Buffer, [2, 2], [0, 1])));
        Refused<ArgumentException>("To<float>", () => A(2, 2).MatMul(A(2, 2)));
        Assert.Throws<NotSupportedException>(() => new DenseTensor<string>(2).MatMul(new DenseTensor<string>(2)));
        Assert.Throws<ArgumentNullException>(() => x.MatMul(null!));
        Assert.Throws<ArgumentNullException>(() => y.MatMul(y, null!));
        Holds(y, [2, 2], 0, 1, 2, 3);
    }

    [Fact]
    public void AbsurdProducts_AreRefusedBeforeAnyAllocation()
    {
        static Tensor<float> Ones(params int[] shape) => Tensor.FromMemory([1f], shape, new int[shape.Length]);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Refused<ArgumentException>("multiply-adds", () => Ones(16384, 16385).MatMul(Ones(16385, 16384)));
        Refused<ArgumentException>("multiply-adds", () => Ones(int.MaxValue, int.MaxValue).MatMul(Ones(int.MaxValue, int.MaxValue)));
        Refused<ArgumentException>("visits", () => Ones(1 << 20, 1 << 20).MatMul(Ones(1 << 20)));
        Refused<ArgumentException>("elements", () => Ones(1 << 16, 1).MatMul(Ones(1, 1 << 16)));
        Refused<ArgumentException>("elements", () => new DenseTensor<float>([int.MaxValue, 0]).MatMul(new DenseTensor<float>([0, int.MaxValue])));
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 1 << 20);
        Assert.Equal([int.MaxValue, 0], Ones(int.MaxValue, int.MaxValue).MatMul(new DenseTensor<float>([int.MaxValue, 0])).Dimensions.ToArray());
    }

    [Theory]
    [MemberData(nameof(Shapes))]
    public void ACallIntoADestination_AllocatesNothing(int[] first, int[] second)
    {
        DenseTensor<float> a = new(first), b = new(second), c = a.MatMul(b);
        AllocatesNothing(() => a.MatMul(b, c));
    }

    private static void Replay<T>(JsonElement recorded)
    {
        DenseTensor<T> Operand(string name, long seed)
        {
            int[] shape = recorded.GetProperty(name).Deserialize<int[]>()!;
            return new DenseTensor<double>(Values(A(shape)).Select(i => (((i + seed) * (i + seed) * 31 % 1009 % 128) - 32) / 16.0).ToArray(), shape).To<T>();
        }

        (DenseTensor<T> a, DenseTensor<T> b) = (Operand("a", 1), Operand("b", 500));
        if (!recorded.TryGetProperty("shape", out JsonElement shape))
        {
            Refused<ArgumentException>("cannot multiply", () => a.MatMul(b));
            return;
        }

        DenseTensor<T> destination = a.MatMul(b) + 7;
        a.MatMul(b, destination);
        Holds(destination.To<double>(), shape.Deserialize<int[]>()!, recorded.GetProperty("values").Deserialize<double[]>()!);
    }

    /// <summary><paramref name="rounding"/> is the relative error of storing a sum as <typeparamref name="T"/>.</summary>
    private static void Sweep<T>(int[] first, int[] second, double rounding)
        where T : unmanaged
    {
        var random = new Random(1);
        (DenseTensor<T> a, DenseTensor<T> b) = (Noise<T>(random, first), Noise<T>(random, second));
        DenseTensor<T> expected = a.MatMul(b);
        double summing = typeof(T) == typeof(double) ? 2e-15 : 1e-6, subnormal = rounding / 16384;
        Assert.DoesNotContain(
            Model(a, b).Zip(Doubles(expected), (model, actual) => (model.Sum, model.Size, Actual: actual)),
            it => !(Math.Abs(it.Sum - it.Actual) <= (summing * it.Size) + (rounding * Math.Abs(it.Sum)) + subnormal));

        byte[] bits = Bits(expected);
        DenseTensor<T> stale = Noise<T>(random, expected.Dimensions.ToArray());
        AtEachThreadCount(() =>
        {
            for (int round = 0; round < 3; round++)
            {
                Tensor<T> c = Rearranged(random, stale);
                Rearranged(random, a).MatMul(Rearranged(random, b), c);
                Assert.Equal(bits, Bits(c));
            }
        });
    }

    /// <summary>Each result as a plain sum of doubles, with the sum of its terms' magnitudes.</summary>
    private static List<(double Sum, double Size)> Model<T>(DenseTensor<T> a, DenseTensor<T> b)
    {
        int[] first = [.. a.Rank == 1 ? [1] : Array.Empty<int>(), .. a.Dimensions], second = [.. b.Dimensions, .. b.Rank == 1 ? [1] : Array.Empty<int>()];
        (double[] x, double[] y, int m, int k, int n) = (Doubles(a), Doubles(b), first[^2], first[^1], second[^1]);
        (DenseTensor<int> ofA, DenseTensor<int> ofB) = (A(first[..^2]), A(second[..^2]));
        List<(double, double)> results = [];
        foreach ((int p, int q) in Values(ofA + (ofB * 0)).Zip(Values(ofB + (ofA * 0))))
        {
            for (int at = 0; at < m * n; at++)
            {
                (double sum, double size) = (0, 0);
                for (int term = 0; term < k; term++)
                {
                    double product = x[(((p * m) + (at / n)) * k) + term] * y[(((q * k) + term) * n) + (at % n)];
                    (sum, size) = (sum + product, size + Math.Abs(product));
                }

                results.Add((sum, size));
            }
        }

        return results;
    }

    /// <summary>A copy whose axes may be reordered, reversed, padded or spread out, and whose memory may be misaligned.</summary>
    private static Tensor<T> Rearranged<T>(Random random, DenseTensor<T> source)
        where T : unmanaged
    {
        int[] order = [.. Enumerable.Range(0, source.Rank).Reverse()], strides = new int[source.Rank];
        if (random.Next(2) == 0)
        {
            random.Shuffle(order);
        }

        (int length, int offset) = (random.Next(5) == 0 ? 2 : 1, 0);
        foreach (int axis in order)
        {
            strides[axis] = random.Next(5) == 0 ? -length : length;
            offset += strides[axis] < 0 ? length * (source.Dimensions[axis] - 1) : 0;
            length = (length * source.Dimensions[axis]) + (random.Next(3) == 0 ? 1 : 0);
        }

        Tensor<T> copy = Tensor.FromMemory(new Shifted<T>(length, random.Next(4) == 0 ? 1 : 0).Memory, source.Dimensions, strides, offset);
        source.CopyTo(copy);
        return copy;
    }

    private static DenseTensor<T> Noise<T>(Random random, int[] shape)
    {
        var noise = new DenseTensor<double>(shape);
        foreach (ref double element in noise.Buffer.Span)
        {
            element = (2 * random.NextDouble()) - 1;
        }

        return noise.To<T>();
    }

    private static double[] Doubles<T>(Tensor<T> tensor) => tensor.To<double>().Buffer.ToArray();

    private static byte[] Bits<T>(Tensor<T> tensor)
        where T : unmanaged
    {
        var values = new T[tensor.Length];
        tensor.CopyTo(new DenseTensor<T>(values, tensor.Dimensions));
        return MemoryMarshal.AsBytes(values.AsSpan()).ToArray();
    }

    /// <summary>Elements that start some bytes into an array.</summary>
    private sealed class Shifted<T>(int length, int shift) : System.Buffers.MemoryManager<T>
        where T : unmanaged
    {
        private readonly byte[] _bytes = new byte[shift + (length * Unsafe.SizeOf<T>())];

        public override Span<T> GetSpan() => MemoryMarshal.Cast<byte, T>(_bytes.AsSpan(shift));

        public override System.Buffers.MemoryHandle Pin(int elementIndex = 0) => _bytes.AsMemory(shift + (elementIndex * Unsafe.SizeOf<T>())).Pin();

        public override void Unpin()
        {
        }

        protected override void Dispose(bool disposing)
        {
        }
    }
}
