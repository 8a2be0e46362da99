using System.Runtime.CompilerServices;
using Microsoft.ML.OnnxRuntime;
using static Densor.Tests.Models;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests;

/// <summary>What a run does with threads and memory.</summary>
public class RunResourceTests
{
    [Fact]
    public async Task SixteenThreads_ShareOneSession()
    {
        using InferenceSession session = Unary("Neg", Onnx.Int32);
        using var start = new Barrier(16);
        void Work(int thread)
        {
            start.SignalAndWait();
            for (int round = 0; round < 40; round++)
            {
                Tensor<int> x = (A(thread + 1, 4) + round)[.., (round % 2)..];
                var into = new DenseTensor<int>(x.Dimensions, reverseStride: round % 3 == 0);
                session.Run([("a", x)], [("y", into)]);
                Assert.Equal(Values(-x), Values(into));
                Assert.Equal(Values(-x), Values(session.Run<int>(x)));
            }
        }

        await Task.WhenAll(Enumerable.Range(0, 16).Select(
            thread => Task.Factory.StartNew(() => Work(thread), CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default)));
    }

    [Fact]
    public async Task RunAsync_GivesWhatRunDoes()
    {
        using InferenceSession session = Gather();
        CancellationToken token = TestContext.Current.CancellationToken;
        Task<ModelOutputs> running;
        using (OrtValue value = Of(5f, 6, 7).ToOrtValue())
        {
            running = session.RunAsync([("a", value.BorrowDensor<float>()), ("b", Of(2, 0))], token);
            value.BorrowDensor<float>().Fill(0);
        }

        Holds((await running).Get<float>("y"), [2], 7, 5);
        await Assert.ThrowsAsync<ArgumentException>(() => session.RunAsync([("a", Of(1f))], token));
        await Assert.ThrowsAsync<OnnxRuntimeException>(() => session.RunAsync([("a", Of(1f)), ("b", Of(1))], token));
    }

    [Fact]
    public async Task Cancellation_StopsARunAndSparesTheSession()
    {
        // Left alone, the large input takes 100 products of 2 GFLOP each.
        OnnxModel chain = new OnnxModel().Input("x0", Onnx.Float).Output("x100", Onnx.Float);
        Enumerable.Range(0, 100).ToList().ForEach(i => chain.Node($"x{i + 1} = MatMul x{i} x0"));
        using InferenceSession session = chain.Open();
        var large = new DenseTensor<float>([1024, 1024]);
        using var source = new CancellationTokenSource();
        Task<ModelOutputs> running = session.RunAsync([("x0", large)], source.Token);
        await Task.Delay(100, TestContext.Current.CancellationToken);
        await source.CancelAsync();

        Assert.Equal(source.Token, (await Assert.ThrowsAnyAsync<OperationCanceledException>(() => running)).CancellationToken);
        Assert.True(running.IsCanceled);
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => session.RunAsync([("x0", large)], source.Token));
        Holds(session.Run<float>(-Tensor.Ones<float>(1, 1)), [1, 1], -1);
    }

    [Fact]
    public void TenThousandRuns_HalfOfThemFailing_LeaveMemoryFlat()
    {
        // Each run has 64 KB of input, and about as much output or staging, so a leak in any one of the ten kinds would be 64 MB.
        const int Length = 1 << 13;
        using InferenceSession session = new OnnxModel().Input("a", Onnx.Double).Input("b", Onnx.Int64)
            .Node("y = Neg a").Node("z = Gather y b").Output("y", Onnx.Double).Output("z", Onnx.Double).Open();
        using var state = new StatefulSession(session, ("y", "a"));
        DenseTensor<long> inside = Of(0L), outside = Of<long>(Length);
        var into = new DenseTensor<double>(Length);
        void Rounds(int count)
        {
            for (int round = 0; round < count; round++)
            {
                var x = new DenseTensor<double>(Length);
                session.Run(("a", x), ("b", inside));
                session.Run([("a", x), ("b", inside)], ["z"]);
                session.Run([("a", x), ("b", inside)], [("y", x)]);
                session.Run([("a", x), ("b", inside)], [("y", into)]);
                state.Run(("a", x), ("b", inside));
                Assert.Throws<ArgumentException>(() => session.Run(("a", x), ("c", inside)));
                Assert.Throws<ArgumentException>(() => session.Run([("a", x), ("b", inside)], [("y", x), ("w", into)]));
                Assert.Throws<ArgumentException>(() => session.Run([("a", x), ("b", inside)], [("y", x[1..])]));
                Assert.Throws<OnnxRuntimeException>(() => session.Run(("a", x), ("b", outside)));
                Assert.Throws<OnnxRuntimeException>(() => state.Run(("b", outside)));
            }
        }

        Rounds(50);
        long before = SettledMemory();
        Rounds(1000);
        Assert.InRange(SettledMemory() - before, long.MinValue, 24 << 20);
    }

    [Fact]
    public void NoRun_LeavesATensorPinned()
    {
        using InferenceSession session = Gather();
        WeakReference[] arrays = UseArrays(session);
        GC.Collect();
        Assert.DoesNotContain(arrays, array => array.IsAlive);
    }

    [Fact]
    public void AContiguousInputOf100MB_IsNotCopied()
    {
        using InferenceSession session = Gather();
        var x = new DenseTensor<float>(25_000_000);
        x[^1] = 4;
        session.Run(("a", x[..1]), ("b", Of(0L)));

        // Counted are the managed bytes, and the pages that a native copy would touch while the memory is pinned.
        using var watched = new WatchedMemory(x.Buffer);
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        ModelOutputs outputs = session.Run(("a", Tensor.FromMemory(watched.Memory, x.Dimensions)), ("b", Of(-1L)));
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - allocated, 0, 1 << 20);
        Assert.InRange(watched.GrowthWhilePinned!.Value, long.MinValue, 20 << 20);
        Holds(outputs.Get<float>("y"), [1], 4);
    }

    [Fact]
    public void AContiguousDestination_IsWrittenByTheModelItself()
    {
        using InferenceSession session = Unary("Neg", Onnx.Float);
        float[] array = new float[3];
        using var watched = new WatchedMemory(array);
        Tensor<float> destination = Tensor.FromMemory(watched.Memory, [3]);
        int spans = watched.Spans;
        session.Run([("a", Of(1f, 2, 3))], [("y", destination)]);
        Assert.Equal([-1, -2, -3], array);
        Assert.Equal(spans, watched.Spans);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference[] UseArrays(InferenceSession session)
    {
        float[][] arrays = [[1], [2], [3], [4], [5]];
        Tensor[] x = [.. arrays.Select(array => Tensor.FromMemory(array, [1]))];
        session.Run([("a", x[0]), ("b", Of(0L))], [("y", x[1])]);
        Assert.Throws<OnnxRuntimeException>(() => session.Run([("a", x[2]), ("b", Of(9L))], [("y", x[3])]));
        Assert.Throws<ArgumentException>(() => session.Run(("a", x[4]), ("a", x[4])));
        return [.. arrays.Select(array => new WeakReference(array))];
    }

    /// <summary>Memory that notes how it is used. Densor's own copies take a span, and ONNX Runtime gets a pin.</summary>
    private sealed unsafe class WatchedMemory(Memory<float> memory) : System.Buffers.MemoryManager<float>
    {
        private System.Buffers.MemoryHandle _pinned;
        private long _workingSet;

        public int Spans { get; private set; }

        public long? GrowthWhilePinned { get; private set; }

        public override Span<float> GetSpan()
        {
            Spans++;
            return memory.Span;
        }

        public override System.Buffers.MemoryHandle Pin(int elementIndex = 0)
        {
            _workingSet = Environment.WorkingSet;
            _pinned = memory[elementIndex..].Pin();
            return new(_pinned.Pointer, pinnable: this);
        }

        public override void Unpin()
        {
            GrowthWhilePinned = Environment.WorkingSet - _workingSet;
            _pinned.Dispose();
        }

        protected override void Dispose(bool disposing)
        {
        }
    }
}
