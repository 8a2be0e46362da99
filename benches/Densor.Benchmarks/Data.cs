using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using NumSharp;

namespace Densor.Benchmarks;

/// <summary>Seeded inputs, and their forms for the peers.</summary>
internal static class Data
{
    private static readonly Random Generator = new(1);

    /// <summary>Values from 0 to 120, which every number type holds.</summary>
    public static DenseTensor<T> Values<T>(params int[] shape)
        where T : INumber<T> => Filled(shape, () => T.CreateTruncating(Generator.NextDouble() * 120));

    public static DenseTensor<T> Positions<T>(int size, int count)
        where T : INumber<T> => Filled([count], () => T.CreateTruncating(Generator.Next(size)));

    public static DenseTensor<bool> Mask(int count, double share) => Filled([count], () => Generator.NextDouble() < share);

    public static long Bytes<T>(this Tensor<T> tensor) => tensor.Length * Unsafe.SizeOf<T>();

    public static T[] Backing<T>(this DenseTensor<T> tensor) => MemoryMarshal.TryGetArray<T>(tensor.Buffer, out ArraySegment<T> segment) ? segment.Array! : [];

    public static NDArray ToNumSharp<T>(this DenseTensor<T> tensor)
        where T : unmanaged => np.array(tensor.ToArray()).reshape(tensor.Dimensions.ToArray());

    public static Tensor FromNumSharp<T>(NDArray array)
        where T : unmanaged => new DenseTensor<T>(array.ToArray<T>(), [.. array.shape.Select(size => (int)size)]);

    private static DenseTensor<T> Filled<T>(int[] shape, Func<T> next)
    {
        var tensor = new DenseTensor<T>(shape);
        foreach (ref T element in tensor.Buffer.Span)
        {
            element = next();
        }

        return tensor;
    }
}
