using System.Numerics;
using System.Runtime.InteropServices;
using NumSharp;
using Numerics = System.Numerics.Tensors;
using Ort = Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor.Benchmarks.Workloads;

internal static class Layouts
{
    /// <summary>Copies a permuted view of a tensor of rank 1 to 3 to a row-major one, with a cast.</summary>
    public static Contest Permute<T, TOut>(int[] shape, params int[] axes)
        where T : unmanaged, INumber<T>
        where TOut : unmanaged, INumber<TOut>
    {
        DenseTensor<T> x = Data.Values<T>(shape);
        Tensor<T> view = x.Permute(axes);
        var y = new DenseTensor<TOut>(view.Dimensions);
        return new Contest(() => view.CopyTo(y), () => y, x.Bytes() + y.Bytes())
        {
            Python = ("core.permute", new() { ["x"] = x, ["axes"] = axes }),
            Peers = () =>
            {
                NDArray n = np.transpose(x.ToNumSharp(), axes);
                return
                [
                    Peer.NumSharpInto(y, output => np.copyto(output, n, "unsafe")),
                    shape.Length == 1
                        ? Peer.Into(Peer.Numerics, y, output => Numerics.TensorPrimitives.ConvertTruncating<T, TOut>(x.Backing(), output))
                        : Peer.Into(Peer.Loop, y, output => Strided(x.Backing(), 0, view, output)),
                ];
            },
        };
    }

    /// <summary>Reverses the channels of an image.</summary>
    public static Contest Flip(params int[] shape)
    {
        DenseTensor<byte> x = Data.Values<byte>(shape), y = new(shape);
        Tensor<byte> view = x[TensorIndex.Ellipsis, TensorIndex.Slice(step: -1)];
        return new Contest(() => view.CopyTo(y), () => y, 2 * x.Bytes())
        {
            Python = ("core.flip", new() { ["x"] = x }),
            Peers = () => [Peer.Into(Peer.Loop, y, output => Strided(x.Backing(), shape[^1] - 1, view, output))],
        };
    }

    public static Contest ToTensor(int height, int width, bool reverseStride)
    {
        int[] shape = [height, width, 3];
        float[,,] array = new float[height, width, 3];
        Data.Values<float>(shape).CopyTo(MemoryMarshal.CreateSpan(ref array[0, 0, 0], array.Length));
        float[] Loop()
        {
            float[] flat = GC.AllocateUninitializedArray<float>(array.Length);
            ReadOnlySpan<float> source = MemoryMarshal.CreateSpan(ref array[0, 0, 0], array.Length);
            if (!reverseStride)
            {
                source.CopyTo(flat);
                return flat;
            }

            for (int x = 0; x < width; x++)
            {
                for (int y = 0; y < height; y++)
                {
                    for (int c = 0; c < 3; c++)
                    {
                        flat[(((c * width) + x) * height) + y] = source[(((y * width) + x) * 3) + c];
                    }
                }
            }

            return flat;
        }

        Memory<float> WithOnnxRuntime() => Ort.ArrayTensorExtensions.ToTensor(array, reverseStride).Buffer;
        return new Contest(() => array.ToTensor(reverseStride), () => array.ToTensor(reverseStride), 8L * array.Length)
        {
            Allocates = true,
            Peers = () =>
            [
                Contender.Of(Peer.OnnxRuntime, () => WithOnnxRuntime(), () => new DenseTensor<float>(WithOnnxRuntime(), shape, reverseStride)),
                Contender.Of(Peer.Loop, () => Loop(), () => new DenseTensor<float>(Loop(), shape, reverseStride)),
            ],
        };
    }

    /// <summary>Writes every element of [1, 3, height, width] through the element indexer.</summary>
    public static Contest Indexer(int height, int width)
    {
        int[] shape = [1, 3, height, width];
        var own = new DenseTensor<float>(shape);
        return new Contest(() => Fill(new DensorCell(own), height, width), () => own, 0)
        {
            Peers = () =>
            {
                (var ort, float[,,,] array, float[] flat) = (new Ort.DenseTensor<float>(shape), new float[1, 3, height, width], new float[own.Length]);
                Numerics.Tensor<float> numerics = Numerics.Tensor.Create(flat, [1, 3, height, width]);
                return
                [
                    Contender.Of(Peer.OnnxRuntime, () => Fill(new OrtCell(ort), height, width), () => new DenseTensor<float>(ort.Buffer, shape)),
                    Contender.Of(Peer.Numerics, () => Fill(new NumericsCell(numerics), height, width), () => new DenseTensor<float>(flat, shape)),
                    Contender.Of(Peer.Loop, () => Fill(new ArrayCell(array), height, width), () => array.ToTensor()),
                ];
            },
        };
    }

    /// <summary>The JIT compiles this once for each kind of cell, with its indexer inlined.</summary>
    private static void Fill<TCell>(TCell cell, int height, int width)
        where TCell : struct, ICell
    {
        for (int c = 0; c < 3; c++)
        {
            for (int y = 0; y < height; y++)
            {
                for (int x = 0; x < width; x++)
                {
                    cell.Set(c, y, x, x);
                }
            }
        }
    }

    private static void Strided<T, TOut>(T[] input, int offset, Tensor<T> view, TOut[] output)
        where T : INumber<T>
        where TOut : INumber<TOut>
    {
        (int planes, int rows, int columns) = (view.Rank == 3 ? view.Dimensions[0] : 1, view.Dimensions[^2], view.Dimensions[^1]);
        (int planeStride, int rowStride, int columnStride) = (view.Strides[0], view.Strides[^2], view.Strides[^1]);
        for (int plane = 0, next = 0; plane < planes; plane++)
        {
            for (int row = 0; row < rows; row++)
            {
                for (int column = 0, at = offset + (plane * planeStride) + (row * rowStride); column < columns; column++, at += columnStride)
                {
                    output[next++] = TOut.CreateTruncating(input[at]);
                }
            }
        }
    }

    private interface ICell
    {
        void Set(int c, int y, int x, float value);
    }

    private readonly struct DensorCell(DenseTensor<float> t) : ICell
    {
        public void Set(int c, int y, int x, float value) => t[0, c, y, x] = value;
    }

    private readonly struct OrtCell(Ort.DenseTensor<float> t) : ICell
    {
        public void Set(int c, int y, int x, float value) => t[(ReadOnlySpan<int>)[0, c, y, x]] = value;
    }

    private readonly struct NumericsCell(Numerics.Tensor<float> t) : ICell
    {
        public void Set(int c, int y, int x, float value) => t[0, c, y, x] = value;
    }

    private readonly struct ArrayCell(float[,,,] t) : ICell
    {
        public void Set(int c, int y, int x, float value) => t[0, c, y, x] = value;
    }
}
