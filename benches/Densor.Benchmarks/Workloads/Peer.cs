using NumSharp;

namespace Densor.Benchmarks.Workloads;

/// <summary>The .NET peers.</summary>
internal static class Peer
{
    public const string Loop = "C# loop";
    public const string Numerics = "System.Numerics.Tensors";
    public const string OnnxRuntime = "ONNX Runtime";
    public const string NumSharp = "NumSharp";

    /// <summary>A peer that writes to an array of its own, which starts as a copy of <paramref name="like"/>.</summary>
    public static Contender Into<T>(string peer, DenseTensor<T> like, Action<T[]> call)
    {
        DenseTensor<T> own = like.ToDenseTensor();
        T[] array = own.Backing();
        return Contender.Of(peer, () => call(array), () => own);
    }

    /// <summary>NumSharp, writing to an array of its own.</summary>
    public static Contender NumSharpInto<T>(DenseTensor<T> like, Action<NDArray> call)
        where T : unmanaged
    {
        NDArray own = like.ToNumSharp();
        return Contender.Of(NumSharp, () => call(own), () => Data.FromNumSharp<T>(own));
    }

    /// <summary>NumSharp, allocating. Each result is disposed, which lets the next reuse its memory.</summary>
    public static Contender NumSharpNew<T>(Func<NDArray> call)
        where T : unmanaged => Contender.Of(NumSharp, () => call().Dispose(), () => Data.FromNumSharp<T>(call()));
}
