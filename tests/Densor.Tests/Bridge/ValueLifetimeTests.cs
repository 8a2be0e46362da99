using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using Microsoft.ML.OnnxRuntime;
using static Densor.Tests.Models;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;
using Ort = Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor.Tests;

/// <summary>What happens to shared memory when ONNX Runtime's values are disposed, or are not.</summary>
public class ValueLifetimeTests
{
    [Fact]
    public void ABorrowedTensor_KeepsItsValueAliveAndThrowsOnceThatIsDisposed()
    {
        static (WeakReference<OrtValue>, DenseTensor<float>) Borrow()
        {
            OrtValue value = OrtValue.CreateAllocatedTensorValue(OrtAllocator.DefaultInstance, Onnx.Float, [2, 3]);
            return (new(value), value.BorrowDensor<float>());
        }

        (WeakReference<OrtValue> weak, DenseTensor<float> x) = Borrow();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Assert.True(weak.TryGetTarget(out OrtValue? value));
        x.Fill(4);
        Assert.Equal(4, value.GetTensorDataAsSpan<float>()[5]);

        (Tensor<float> view, Tensor<int> bits, DenseTensor<float> copy) = (x[1, ..], x.Reinterpret<int>(), value.ToDensor<float>());
        value.Dispose();
        Action[] uses =
        [
            () => _ = x[0, 0], () => view[0] = 1, () => x.ClampInPlace(0, 1), () => _ = copy + x, () => _ = bits[0, 0], () => _ = A(9)[bits], () => _ = x.Buffer.Span,
            () => _ = x.First(), () => x.ToOrtValue(), () => value.BorrowDensor<float>(), () => value.ToDensor<float>(), () => value.ToDensor<string>(),
        ];
        Assert.All(uses, use => Assert.Throws<ObjectDisposedException>(use));
        Assert.Equal(4, copy[1, 2]);
    }

    [Fact]
    public void ADisposedNamedOutput_Throws()
    {
        using var session = new InferenceSession(OnnxModel.Of("Neg", [Onnx.Int32], Onnx.Int32));
        DisposableNamedOnnxValue output;
        using (var outputs = session.Run([NamedOnnxValue.CreateFromTensor("a", A(3))]))
        {
            output = outputs[0];
            Refused<ArgumentException>("'y' holds Int32 elements, not Single: ask for Int32", () => output.ToDensor<float>());
            Assert.Null(output.Value as DenseTensor<int>);
        }

        Assert.Throws<ObjectDisposedException>(output.ToDensor<int>);
    }

    [Fact]
    public void BorrowedMemory_BacksNoValueThatCouldOutliveIt()
    {
        using InferenceSession session = Unary("Neg", Onnx.Float);
        OrtValue value = OrtValue.CreateAllocatedTensorValue(OrtAllocator.DefaultInstance, Onnx.Float, [2, 3]);
        DenseTensor<float> x = value.BorrowDensor<float>();
        x.Fill(4);
        Action[] shares = [() => x.ToOrtValue(), () => x[1..].AsOrtValue(), () => x.Reinterpret<int>().ToOrtValue(), () => x.ToOrtTensor()];
        Assert.All(shares, share => Refused<ArgumentException>("borrows the memory of an OrtValue", share));
        Holds(session.Run<float>(x[1, ..]), [3], -4, -4, -4);

        NamedOnnxValue named = NamedOnnxValue.CreateFromTensor("a", x);
        value.Dispose();
        Assert.Throws<ObjectDisposedException>(() => session.Run([named]));
        Assert.Throws<ObjectDisposedException>(() => session.Run<float>(x));
    }

    [Fact]
    public void AsDensorOfAnOutput_SharesItAndThrowsOnceThatIsDisposed()
    {
        using InferenceSession session = Unary("Neg", Onnx.Int32);
        var outputs = session.Run([NamedOnnxValue.CreateFromTensor("a", A(3))]);
        var theirs = (Ort.DenseTensor<int>)outputs[0].AsTensor<int>();
        DenseTensor<int> whole = theirs.AsDensor(), end = new Ort.DenseTensor<int>(theirs.Buffer[1..], [2]).AsDensor();
        whole[2] = 9;
        Holds(end, [2], -1, 9);
        Assert.Equal(9, theirs[2]);
        Refused<ArgumentException>("borrows", () => whole.ToOrtValue());
        Refused<ArgumentException>("borrows", () => Tensor.FromMemory(theirs.Buffer, [3]).ToOrtValue());

        outputs.Dispose();
        Action[] uses = [() => _ = whole[0], () => end.SumAll(), () => theirs.AsDensor()];
        Assert.All(uses, use => Assert.Throws<ObjectDisposedException>(use));
    }

    [Fact]
    public void UndisposedValues_FreeTheirArraysOnceCollected()
    {
        WeakReference[] arrays = [.. Enumerable.Range(0, 100).Select(i => ShareAnArray(tensor => _ = i % 2 == 0 ? tensor.ToOrtValue() : tensor[1..].AsOrtValue()))];
        Collect();
        Assert.DoesNotContain(arrays, array => array.IsAlive);

        WeakReference disposed = ShareAnArray(tensor => tensor.ToOrtValue().Dispose());
        GC.Collect();
        Assert.False(disposed.IsAlive);
    }

    [Fact]
    public void AValueOrItsTensor_KeepsTheMemoryInPlace()
    {
        using InferenceSession session = Unary("Neg", Onnx.Float);
        using OrtIoBinding binding = session.CreateIoBinding();
        using var options = new RunOptions();
        OrtValue? input = null;
        WeakReference array = ShareAnArray(tensor => input = tensor.ToOrtValue());
        DenseTensor<float> output = new(3);
        BindAndForget(binding, output);
        Collect();

        ((float[])array.Target!)[2] = 5;
        binding.BindInput("a", input);
        session.RunWithBinding(options, binding);
        Holds(output, [3], 0, 0, -5);
        input!.Dispose();
    }

    [Fact]
    public void WithoutOnnxRuntimesPrivateField_OnlyBorrowingIsRefused()
    {
        Assembly tests = new RenamedFields().LoadFromAssemblyPath(typeof(ValueLifetimeTests).Assembly.Location);
        tests.GetType(typeof(ValueLifetimeTests).FullName!)!.GetMethod(nameof(CopyAndBorrow), BindingFlags.Static | BindingFlags.NonPublic)!.CreateDelegate<Action>()();
    }

    private static void CopyAndBorrow()
    {
        using InferenceSession session = Unary("Neg", Onnx.Int32);
        using OrtValue value = A(3).ToOrtValue();
        using var outputs = session.Run([NamedOnnxValue.CreateFromTensor("a", A(3))]);
        Holds(value.ToDensor<int>(), [3], 0, 1, 2);
        Holds(outputs[0].ToDensor<int>(), [3], 0, -1, -2);
        Holds(session.Run<int>(A(3)), [3], 0, -1, -2);
        Refused<NotSupportedException>("cannot be borrowed", () => value.BorrowDensor<int>());
        Refused<NotSupportedException>("cannot be borrowed", () => ((Ort.DenseTensor<int>)outputs[0].AsTensor<int>()).AsDensor());
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference ShareAnArray(Action<Tensor<float>> share)
    {
        float[] array = new float[3];
        share(Tensor.FromMemory(array, [3]));
        return new WeakReference(array);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void BindAndForget(OrtIoBinding binding, Tensor output) => binding.BindOutput("y", output.AsOrtValue());

    /// <summary>Loads the bridge beside a copy of ONNX Runtime whose fields named _disposed have another name.</summary>
    private sealed class RenamedFields : AssemblyLoadContext
    {
        protected override Assembly? Load(AssemblyName name)
        {
            if (name.Name == typeof(OrtValue).Assembly.GetName().Name)
            {
                byte[] image = File.ReadAllBytes(typeof(OrtValue).Assembly.Location);
                "_released"u8.CopyTo(image.AsSpan(image.AsSpan().IndexOf("_disposed\0"u8)));
                return LoadFromStream(new MemoryStream(image));
            }

            Assembly bridge = typeof(ModelOutputs).Assembly;
            return name.Name == bridge.GetName().Name ? LoadFromAssemblyPath(bridge.Location) : null;
        }
    }
}
