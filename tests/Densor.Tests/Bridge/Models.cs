using Microsoft.ML.OnnxRuntime;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests;

/// <summary>Sessions and small models that several of the bridge's tests use.</summary>
internal static class Models
{
    /// <summary>A session of one thread, which does not log the failures that tests cause.</summary>
    public static InferenceSession Open(byte[] model)
    {
        using var options = new SessionOptions { IntraOpNumThreads = 1, LogSeverityLevel = OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL };
        return new InferenceSession(model, options);
    }

    public static InferenceSession Open(this OnnxModel model) => Open(model.ToBytes());

    /// <summary>One operator from a to y, both of one type and any shape.</summary>
    public static InferenceSession Unary(string op, Onnx type) => Open(OnnxModel.Of(op, [type], type));

    /// <summary>y = a[b], which fails for a position outside a.</summary>
    public static InferenceSession Gather() => Open(OnnxModel.Of("Gather", [Onnx.Float, Onnx.Int64], Onnx.Float));

    /// <summary>next_state = state + x, which y shows too.</summary>
    public static OnnxModel RunningSum(string shape, string stateShape) => new OnnxModel().Input("x", Onnx.Int32, shape).Input("state", Onnx.Int32, stateShape)
        .Node("next_state = Add state x").Node("y = Identity next_state").Output("next_state", Onnx.Int32).Output("y", Onnx.Int32);

    /// <summary>A tensor of shape [2, 3] for each element type but strings, with the model's type for it.</summary>
    public static (Onnx Type, Tensor Tensor)[] EveryNumberType()
    {
        DenseTensor<int> x = A(2, 3);
        return
        [
            (Onnx.Bool, x > 2), (Onnx.UInt8, x.To<byte>()), (Onnx.Int8, x.To<sbyte>()), (Onnx.UInt16, x.To<ushort>()), (Onnx.Int16, x.To<short>()),
            (Onnx.UInt32, x.To<uint>()), (Onnx.Int32, x), (Onnx.UInt64, x.To<ulong>()), (Onnx.Int64, x.To<long>()),
            (Onnx.Float16, x.To<Half>()), (Onnx.Float16, x.To<Half>().Reinterpret<Float16>()),
            (Onnx.BFloat16, x.To<BF16>()), (Onnx.BFloat16, x.To<BF16>().Reinterpret<BFloat16>()),
            (Onnx.Float, x.To<float>()), (Onnx.Double, x.To<double>()),
        ];
    }

    public static DenseTensor<T> Of<T>(params T[] values) => values.ToTensor();

    /// <summary>The process's memory, managed or not, once its garbage is gone.</summary>
    public static long SettledMemory()
    {
        Collect();
        GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        return Environment.WorkingSet;
    }

    public static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
    }
}
