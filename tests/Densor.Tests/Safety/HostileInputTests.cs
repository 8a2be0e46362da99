using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor.Tests;

public class HostileInputTests
{
    private static readonly int[] Deepest = [.. Enumerable.Repeat(1, 32)];

    [Fact]
    public void ShapesAndBroadcastsThatOverflow_AreRefused()
    {
        (Tensor<byte> tall, Tensor<byte> wide) = (new DenseTensor<byte>([65536, 1]), new DenseTensor<byte>([1, 65536]));
        Tensor<int> endless = Tensor.FromMemory(new int[1], [int.MaxValue, 1], [0, 0]);
        Action[] calls =
        [
            () => _ = new DenseTensor<byte>([65536, 65536]),
            () => _ = new DenseTensor<byte>([65536, 65536, 65536, 65536]),
            () => _ = new DenseTensor<byte>(int.MaxValue),
            () => _ = new DenseTensor<byte>(Array.Empty<byte>(), [65536, 65536]),
            () => new DenseTensor<byte>(0).Reshape(65536, 65536, 65536, 65536),
            () => Tensor.FromMemory(new byte[1], [int.MaxValue, int.MaxValue, int.MaxValue], [0, 0, 0]),
            () => tall.Clamp(wide),
            () => _ = tall < wide,
            () => _ = A(1, 1)[tall.To<int>(), wide.To<int>()],
            () => _ = A(1, 1, 1)[endless[None], endless[.., None], endless[None, None, .., 0]],
            () => _ = new DenseTensor<string>([1, 1])[tall.To<int>(), wide.To<int>()],
            () => endless.ToArray(),
            () => Tensor.Concat([endless, endless]),
            () => new DenseTensor<float>([0, 65536, 65536]).Sum(0),
            () => Tensor.CreateFromDiagonal(A(1), int.MinValue),
            () => endless.Reshape(-1)[None].Reinterpret<byte>().Reshape(-1),
        ];
        Assert.All(calls, call => Assert.ThrowsAny<ArgumentException>(call));
    }

    [Fact]
    public void AViewThatWouldTakeHoursToVisit_IsRefusedAtOnce()
    {
        static Tensor<T> Vast<T>(T value) => Tensor.FromMemory(new[] { value }, [1 << 20, 1 << 20], [0, 0]);
        (Tensor<int> vast, Tensor<int> tall) = (Vast(0), Vast(0)[.., ..1]);
        Action[] calls =
        [
            () => vast.Sum<long>(0), () => vast.ArgMax(1), () => vast.TopK(1), () => A(3).IndexPut(vast, vast), () => A(3).IndexAccumulate(1, vast),
            () => A(1, 1)[tall, tall.Transpose(0, 1)] = 1, () => _ = vast[Vast(false)], () => Npy.Save(Stream.Null, vast), () => vast.GetArrayString(),
            () => Tensor<int>.Equals(vast, vast), () => _ = vast.Contains(1), () => System.Collections.StructuralComparisons.StructuralEqualityComparer.GetHashCode(vast),
        ];
        Assert.All(calls, call => Refused<ArgumentException>("68719476736 elements, the most that one call visits", call));
        Holds(vast[[5, 6], [7, 8]], [2], 0, 0);
    }

    [Fact]
    public void AnEmptyTensorWithHugeAxes_IsStillEmpty()
    {
        var empty = new DenseTensor<float>([int.MaxValue, 0, int.MaxValue, int.MaxValue]);
        Assert.Empty(empty.Clamp(0, 1)[^1, .., Slice(step: -3), [5]].Permute(2, 1, 0).Softmax().GetTriangle().ToArray());
        Assert.Equal("", empty.GetArrayString());
    }

    [Theory]
    [InlineData(3, 2, 2)]
    [InlineData(2, -1, 0)]
    [InlineData(1, 1, 6)]
    [InlineData(1, 1, -1)]
    [InlineData(0, 1, 7)]
    [InlineData(-1, 1, 0)]
    [InlineData(3, int.MinValue, 0)]
    [InlineData(int.MaxValue, int.MaxValue, int.MaxValue)]
    public void StridesThatLeaveTheBuffer_AreRefused(int size, int stride, int offset) =>
        Assert.ThrowsAny<ArgumentException>(() => Tensor.FromMemory(new int[6], [size], [stride], offset));

    [Fact]
    public void TheLeastLong_IsAPositionOutsideAndAStepOfOneElement()
    {
        DenseTensor<int> a = A(2, 5);
        Action[] calls = [() => _ = a[long.MinValue, 0], () => _ = a[long.MinValue, ..], () => _ = a[.., [long.MinValue]], () => a[.., [0, long.MinValue]] = 1, () => _ = a[int.MinValue, 0]];
        Assert.All(calls, call => Assert.Throws<IndexOutOfRangeException>(call));
        Assert.Throws<IndexOutOfRangeException>(() => a[(Tensor<ulong>)ulong.MaxValue]);
        Holds(a[Slice(step: long.MinValue), Slice(long.MinValue, long.MaxValue, long.MaxValue)], [1, 1], 5);
        Holds(a[0, Slice(long.MaxValue, long.MinValue, -2)], [3], 4, 2, 0);
    }

    [Fact]
    public void Rank32_WorksAndRank33_IsRefused()
    {
        DenseTensor<int> deep = A(Deepest) + 4;
        Assert.Equal(3, deep[[.. Deepest.Select(_ => (TensorIndex)A(1))]].Clamp(max: 3).Item());
        Assert.Equal(4m, new DenseTensor<decimal>(new[] { 4m }, Deepest).Clone().Item());
        Action[] calls =
        [
            () => _ = new DenseTensor<int>([.. Deepest, 1]), () => Tensor.FromMemory(new int[1], [.. Deepest, 1], new int[33]), () => deep.Reshape([.. Deepest, 1]),
            () => deep.Unsqueeze(0), () => _ = deep[None], () => _ = deep[A(1, 1)], () => Tensor.Stack([deep]), () => deep.Reinterpret<byte>(),
            () => _ = deep[[.. Enumerable.Repeat((TensorIndex)true, 100)]],
        ];
        Assert.All(calls, call => Refused<ArgumentException>("rank 33 is above the limit of 32", call));
    }

    [Fact]
    public unsafe void MisalignedNativeMemory_GivesTheRightAnswer()
    {
        const int Count = 200_000;
        byte* memory = (byte*)NativeMemory.AllocZeroed((16 * Count) + 3);
        try
        {
            Tensor<double> x = Tensor.FromPointer((double*)(memory + 1), Count, [Count], [1]);
            Tensor<long> ids = Tensor.FromPointer((long*)(memory + (8 * Count) + 3), Count, [Count], [-1], Count - 1);
            A(Count).CopyTo(x);
            (-1 - A(Count)).CopyTo(ids);
            x.ClampInPlace(max: 100_000);
            x[1] = -4;
            Assert.Equal(Enumerable.Range(0, Count).Reverse().Select(i => i == 1 ? -4.0 : Math.Min(i, 100_000)), x[ids]);
            Assert.True(x.TryGetMemory(out Memory<double> native));
            Assert.Equal(-4, new DenseTensor<double>(native, [Count / 2, 2], reverseStride: true)[1, 0]);
        }
        finally
        {
            NativeMemory.Free(memory);
        }
    }

    [Fact]
    public void BoolBytesAboveOne_AreTrueAndNeverReachAResult()
    {
        Tensor<bool> odd = new DenseTensor<byte>(Enumerable.Range(0, 300).Select(i => (byte)(i % 3 * 127)).ToArray(), [100, 3]).Reinterpret<bool>();
        DenseTensor<bool> plain = odd.Reinterpret<byte>() > 0;
        static Tensor<bool> Put(Tensor<bool> x, Action<Tensor<bool>> write)
        {
            write(x = x.CloneEmpty());
            return x;
        }

        Func<Tensor<bool>, Tensor<bool>>[] operations =
        [
            x => x.Clone(), x => x.Transpose(0, 1).ToDenseTensor(), x => x.Clamp(max: true), x => x.Clamp(x, x), x => x[x], x => x[A(100)], x => x[.., [2, 1]],
            x => !x, x => x & plain, x => x ^ plain, x => x + x, x => x * plain, x => x.Equal(plain), x => x > plain, x => x.Max(0), x => x.Min(0), x => x.Max(1),
            x => Tensor.Where(x, x, x), x => Tensor.Concat([x, x]), x => x.To<int>().Equal(1), x => x.Sum<long>(0).Equal(100),
            x => Put(x, y => y[x] = x[0, 2..]), x => Put(x, y => y[A(100)] = x), x => Put(x, y => y.IndexAccumulate(x, A(100))), x => Put(x, y => y.Fill(x[0, 2])),
        ];
        Assert.All(operations, operation => Assert.Equal(Values(operation(plain).Reinterpret<byte>()), Values(operation(odd).Reinterpret<byte>())));
    }

    [Fact]
    public async Task FlushToZeroOnTheCallingThread_ChangesNoResultAndStaysSet()
    {
        Assert.SkipUnless(RuntimeInformation.RuntimeIdentifier == "linux-x64", "It sets the mode through glibc's x64 fenv_t.");
        const int Tiny = 3;
        DenseTensor<int> bits = new(500_000);
        bits.Fill(Tiny);
        await Task.Factory.StartNew(() => AtEachThreadCount(() =>
        {
            using var mode = new FlushToZero();
            Tensor<float> x = bits.Reinterpret<float>();
            Operand bound = BitConverter.Int32BitsToSingle(5);
            Assert.Equal([5], x.Clamp(min: bound).Reinterpret<int>().Distinct());
            Assert.Equal([2 * Tiny], (x + x).To<double>().To<float>().Reinterpret<int>().Distinct());
            Assert.Equal(500_000 * Tiny, x.Sum(0).Reinterpret<int>().Item());
            Assert.DoesNotContain(false, x > 0);
            DenseTensor<float> few = x[..9].ToDenseTensor();
            few.ClampInPlace(min: bound);
            Assert.Equal([5], few.Reinterpret<int>().Distinct());
            Assert.Equal(0, BitConverter.SingleToInt32Bits(x[0] + x[1]));
        }), TestContext.Current.CancellationToken, TaskCreationOptions.LongRunning, TaskScheduler.Default);
    }

    [Fact]
    public void TheDeepestCalls_FitAThreadOf256Kilobytes()
    {
        Tensor<Half> x = A(3000, 3).Clamp(max: 9).To<Half>()[.., Slice(step: -1)], y = x.CloneEmpty().Transpose(0, 1).ToDenseTensor().Transpose(0, 1);
        (float total, int last) = (0, 0);
        var thread = new Thread(
            () =>
            {
                x.Normalize(x.To<byte>(), x[1, ..], x);
                x.Clamp(y.To<long>(), 5, y);
                y.Softmax(1, x);
                x.Softmax(0, y);
                total = y.Sum<float>(0).Sum(0).Item();
                last = A(2000, 2001).Transpose(0, 1).ToDenseTensor()[-1, -2];
            },
            maxStackSize: 256 << 10);
        thread.Start();
        thread.Join();
        Assert.Equal(3, total, tolerance: 0.01);
        Assert.Equal((1998 * 2001) + 2000, last);
    }

    [Theory]
    [InlineData(1)]
    [InlineData(1 << 30)]
    public void APlantedPanic_ArrivesAsAnException(int bytes)
    {
        Refused<InvalidOperationException>("a planted panic", () => Kernels.Panic((nuint)bytes));
        Assert.Equal(7, A(1_000_000).Clamp(max: 7)[^1]);
    }

    [Fact]
    public void MoreThanTwoGibibytes_ClampAndIndex()
    {
        Assert.SkipUnless(Environment.GetEnvironmentVariable("DENSOR_TEST_LARGE") == "1", "It takes 5 GB: run scripts/test --large.");
        var x = new DenseTensor<float>([600_000, 1000]);
        A(600_000, 1).CopyTo(x);
        x[^1, ^1] = -5;
        DenseTensor<float> y = x.Clamp(1, 599_998);
        Holds(y[[0, 550_000, -1], 998..], [3, 2], 1, 1, 550_000, 550_000, 599_998, 1);
        Holds(x.Reshape(-1).Index([599_999_999, 540_000_000]), [2], -5, 540_000);
        Holds(x[x < 0], [1], -5);
        Assert.Equal(599_999_999, x.Reshape(-1).ArgMin(0).Item());
    }

    private sealed unsafe class FlushToZero : IDisposable
    {
        private const int Mxcsr = 7, Bits = 0x8040;

        public FlushToZero() => Change(word => word | Bits);

        public void Dispose() => Change(word => word & ~Bits);

        private static void Change(Func<int, int> change)
        {
            nint libm = NativeLibrary.Load("libm.so.6");
            int* environment = stackalloc int[8];
            ((delegate* unmanaged<int*, int>)NativeLibrary.GetExport(libm, "fegetenv"))(environment);
            environment[Mxcsr] = change(environment[Mxcsr]);
            ((delegate* unmanaged<int*, int>)NativeLibrary.GetExport(libm, "fesetenv"))(environment);
        }
    }
}
