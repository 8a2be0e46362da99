using NumSharp;
using TensorPrimitives = System.Numerics.Tensors.TensorPrimitives;

namespace Densor.Benchmarks.Workloads;

internal static class Pipelines
{
    /// <summary>The first three channels of an interleaved frame, to normalised planes.</summary>
    public static Contest Normalize(int height, int width, int channels)
    {
        DenseTensor<byte> x = Data.Values<byte>(height, width, channels);
        DenseTensor<float> y = new([3, height, width]), mean = new(new[] { 123.7f, 116.3f, 103.5f }, [3, 1, 1]), std = new(new[] { 58.4f, 57.1f, 57.4f }, [3, 1, 1]);
        Tensor<byte> view = x[.., .., ..3].Permute(2, 0, 1);
        static void Loop(byte[] x, int channels, float[] mean, float[] std, float[] output)
        {
            int plane = output.Length / 3;
            for (int c = 0; c < 3; c++)
            {
                for (int i = 0; i < plane; i++)
                {
                    output[(c * plane) + i] = (x[(i * channels) + c] - mean[c]) / std[c];
                }
            }
        }

        return new Contest(() => view.Normalize(mean, std, y), () => y, x.Bytes() + y.Bytes())
        {
            Python = ("core.normalize", new() { ["x"] = x, ["mean"] = mean, ["std"] = std }),
            Peers = () => [Peer.Into(Peer.Loop, y, output => Loop(x.Backing(), channels, mean.Backing(), std.Backing(), output))],
        };
    }

    public static Contest Softmax(int[] shape, int axis)
    {
        DenseTensor<float> x = Data.Values<float>(shape) / 6, y = new(shape);
        static void Rows(float[] x, int width, float[] output)
        {
            for (int start = 0; start < x.Length; start += width)
            {
                Span<float> row = x.AsSpan(start, width), result = output.AsSpan(start, width);
                TensorPrimitives.Subtract<float>(row, TensorPrimitives.Max<float>(row), result);
                TensorPrimitives.Exp<float>(result, result);
                TensorPrimitives.Multiply<float>(result, 1 / TensorPrimitives.Sum<float>(result), result);
            }
        }

        return new Contest(() => x.Softmax(axis, y), () => y, 2 * x.Bytes())
        {
            Python = ("core.softmax", new() { ["x"] = x, ["axis"] = axis }),
            Peers = () => x.Strides[axis] == 1 ? [Peer.Into(Peer.Numerics, y, output => Rows(x.Backing(), shape[axis], output))] : [],
            Tolerance = 1e-4,
        };
    }

    public static Contest TopK(int rows, int width, int k)
    {
        (DenseTensor<float> x, DenseTensor<float> values, DenseTensor<long> positions) = (Data.Values<float>(rows, width), new([rows, k]), new([rows, k]));
        static void Loop(float[] x, int width, int k, float[] output)
        {
            var best = new PriorityQueue<int, float>(k);
            for (int row = 0; row < x.Length / width; row++)
            {
                ReadOnlySpan<float> line = x.AsSpan(row * width, width);
                for (int i = 0; i < k; i++)
                {
                    best.Enqueue(i, line[i]);
                }

                float bar = line[best.Peek()];
                for (int i = k; i < line.Length; i++)
                {
                    if (line[i] > bar)
                    {
                        best.DequeueEnqueue(i, line[i]);
                        bar = line[best.Peek()];
                    }
                }

                for (int i = k - 1; i >= 0; i--)
                {
                    output[(row * k) + i] = line[best.Dequeue()];
                }
            }
        }

        return new Contest(() => x.TopK(k, -1, true, values, positions), () => values, x.Bytes())
        {
            Python = ("core.top_k", new() { ["x"] = x, ["k"] = k }),
            Peers = () => [Peer.Into(Peer.Loop, values, output => Loop(x.Backing(), width, k, output))],
        };
    }

    public static Contest ArgMax(int[] shape, int axis)
    {
        (DenseTensor<float> x, DenseTensor<long> y) = (Data.Values<float>(shape), new([.. shape[..axis], .. shape[(axis + 1)..]]));
        static void Rows(float[] x, int width, long[] output)
        {
            for (int row = 0; row < output.Length; row++)
            {
                output[row] = TensorPrimitives.IndexOfMax<float>(x.AsSpan(row * width, width));
            }
        }

        return new Contest(() => x.ArgMax(axis, false, y), () => y, x.Bytes() + y.Bytes())
        {
            Python = ("core.arg_max", new() { ["x"] = x, ["axis"] = axis }),
            Peers = () =>
            {
                NDArray n = x.ToNumSharp();
                Contender numSharp = Peer.NumSharpNew<long>(() => np.argmax(n, axis));
                return x.Strides[axis] == 1 ? [numSharp, Peer.Into(Peer.Numerics, y, output => Rows(x.Backing(), shape[axis], output))] : [numSharp];
            },
        };
    }

    public static Contest Mean(int[] shape, int axis)
    {
        DenseTensor<float> x = Data.Values<float>(shape), y = new([.. shape[..axis], .. shape[(axis + 1)..]]);
        static void Rows(float[] x, int size, int inner, float[] output)
        {
            for (int outer = 0; outer < output.Length / inner; outer++)
            {
                if (inner == 1)
                {
                    output[outer] = TensorPrimitives.Sum<float>(x.AsSpan(outer * size, size));
                    continue;
                }

                Span<float> sums = output.AsSpan(outer * inner, inner);
                sums.Clear();
                for (int i = 0; i < size; i++)
                {
                    TensorPrimitives.Add<float>(sums, x.AsSpan(((outer * size) + i) * inner, inner), sums);
                }
            }

            TensorPrimitives.Divide<float>(output, size, output);
        }

        return new Contest(() => x.Mean(axis, false, y), () => y, x.Bytes() + y.Bytes())
        {
            Python = ("core.mean", new() { ["x"] = x, ["axis"] = axis }),
            Peers = () =>
            {
                NDArray n = x.ToNumSharp();
                return [Peer.NumSharpNew<float>(() => np.mean(n, axis)), Peer.Into(Peer.Numerics, y, output => Rows(x.Backing(), shape[axis], x.Strides[axis], output))];
            },
            Tolerance = 1e-4,
        };
    }
}
