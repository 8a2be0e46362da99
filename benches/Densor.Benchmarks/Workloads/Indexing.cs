using System.Numerics;
using System.Runtime.CompilerServices;
using NumSharp;

namespace Densor.Benchmarks.Workloads;

/// <summary>Where Densor puts what a mask keeps: in a new tensor, in one whose memory is then taken, or in a destination.</summary>
internal enum MaskResult
{
    New,
    Exposed,
    Into,
}

internal static class Indexing
{
    /// <summary>Picks <paramref name="count"/> positions along an axis of a tensor of rank 1 or 2.</summary>
    public static Contest Take<T, TIndex>(int[] shape, int axis, int count)
        where T : unmanaged, INumber<T>
        where TIndex : unmanaged, INumber<TIndex>
    {
        (DenseTensor<T> x, DenseTensor<TIndex> index) = (Data.Values<T>(shape), Data.Positions<TIndex>(shape[axis], count));
        var y = new DenseTensor<T>([.. shape.Select((size, at) => at == axis ? count : size)]);
        TensorIndex[] key = axis == 0 ? [index] : [Range.All, index];
        (T[] input, TIndex[] positions) = (x.Backing(), index.Backing());
        return new Contest(() => x.IndexInto(y, key), () => y, (2 * y.Bytes()) + index.Bytes())
        {
            Python = ("core.take", new() { ["x"] = x, ["index"] = index, ["axis"] = axis }),
            Peers = () =>
            {
                (NDArray n, NDArray nIndex) = (x.ToNumSharp(), index.ToNumSharp());
                return
                [
                    Peer.NumSharpInto(y, output => np.take(n, nIndex, axis, output, "wrap")),
                    x.Strides[axis] == 1
                        ? Peer.Into(Peer.Loop, y, output => TakeElements<T, TIndex>(input, shape[axis], positions, output))
                        : Peer.Into(Peer.Loop, y, output => TakeRows<T, TIndex>(input, shape[1], positions, output)),
                ];
            },
        };
    }

    public static Contest Pairs(int side, int count)
    {
        DenseTensor<float> x = Data.Values<float>(side, side), y = new(count);
        DenseTensor<long> rows = Data.Positions<long>(side, count), columns = Data.Positions<long>(side, count);
        static void Loop(float[] x, int side, long[] rows, long[] columns, float[] output)
        {
            for (int n = 0; n < output.Length; n++)
            {
                output[n] = x[(rows[n] * side) + columns[n]];
            }
        }

        return new Contest(() => x.IndexInto(y, rows, columns), () => y, (2 * y.Bytes()) + (2 * rows.Bytes()))
        {
            Python = ("core.pairs", new() { ["x"] = x, ["rows"] = rows, ["columns"] = columns }),
            Peers = () =>
            {
                (NDArray n, NDArray i, NDArray j) = (x.ToNumSharp(), rows.ToNumSharp(), columns.ToNumSharp());
                return [Peer.NumSharpNew<float>(() => n[i, j]), Peer.Into(Peer.Loop, y, output => Loop(x.Backing(), side, rows.Backing(), columns.Backing(), output))];
            },
        };
    }

    /// <summary>Keeps a share of the first axis. The peers always make a new tensor.</summary>
    public static Contest Mask<T>(int[] shape, double share, MaskResult result = MaskResult.New)
        where T : unmanaged, INumber<T>
    {
        (DenseTensor<T> x, DenseTensor<bool> mask) = (Data.Values<T>(shape), Data.Mask(shape[0], share));
        long moved = mask.Length + (long)(x.Bytes() * (share + (shape.Length == 1 ? 1 : share)));
        T[] Loop() => Keep<T>(x.Backing(), mask.Backing(), x.Strides[0]);
        Tensor<T> y = x[mask].CloneEmpty();
        Action call = result switch
        {
            MaskResult.New => () => _ = x[mask],
            MaskResult.Exposed => () => x[mask].TryGetMemory(out _),
            _ => () => x.IndexInto(y, mask),
        };
        return new Contest(call, () => result == MaskResult.Into ? y : x[mask], moved)
        {
            Allocates = result != MaskResult.Into,
            Python = ("core.mask", new() { ["x"] = x, ["mask"] = mask }),
            Peers = () =>
            {
                (NDArray n, NDArray nMask) = (x.ToNumSharp(), mask.ToNumSharp());
                return
                [
                    Peer.NumSharpNew<T>(() => n[nMask.MakeGeneric<bool>()]),
                    Peer.NumSharpNew<T>(() => np.compress(nMask, n, 0)),
                    Contender.Of(Peer.Loop, () => Loop(), () => Loop().ToTensor().Reshape([-1, .. shape[1..]])),
                ];
            },
        };
    }

    public static Contest MaskFill<T>(int length, double share)
        where T : unmanaged, INumber<T>
    {
        (DenseTensor<T> start, DenseTensor<bool> mask) = (Data.Values<T>(length), Data.Mask(length, share));
        DenseTensor<T> x = start.ToDenseTensor();
        static void Loop(bool[] mask, T[] x)
        {
            for (int i = 0; i < x.Length; i++)
            {
                if (mask[i])
                {
                    x[i] = T.Zero;
                }
            }
        }

        return new Contest(() => x[mask] = T.Zero, () => x, (2 * x.Bytes()) + length)
        {
            Python = ("core.mask_fill", new() { ["x"] = start, ["mask"] = mask }),
            Peers = () =>
            {
                (NDArray nMask, NDArray zero) = (mask.ToNumSharp(), NDArray.Scalar(T.Zero));
                return
                [
                    Peer.NumSharpInto(start, own => np.putmask(own, nMask, zero)),
                    Peer.NumSharpInto(start, own => np.copyto(own, zero, where: nMask)),
                    Peer.Into(Peer.Loop, start, own => Loop(mask.Backing(), own)),
                ];
            },
        };
    }

    /// <summary>Adds <paramref name="count"/> elements or rows at random positions, or writes them at distinct ones.</summary>
    public static Contest Scatter(int[] shape, int count, bool accumulate)
    {
        DenseTensor<float> start = Data.Values<float>(shape), x = start.ToDenseTensor(), values = Data.Values<float>([count, .. shape[1..]]);
        DenseTensor<long> index = accumulate ? Data.Positions<long>(shape[0], count) : Data.Values<float>(shape[0]).TopK(count).Positions;
        static void Loop(long[] index, float[] values, int width, bool accumulate, float[] x)
        {
            if (width == 1 && accumulate)
            {
                for (int n = 0; n < index.Length; n++)
                {
                    x[index[n]] += values[n];
                }

                return;
            }

            for (int n = 0; n < index.Length; n++)
            {
                Span<float> row = x.AsSpan((int)index[n] * width, width), given = values.AsSpan(n * width, width);
                if (accumulate)
                {
                    System.Numerics.Tensors.TensorPrimitives.Add(row, given, row);
                }
                else
                {
                    given.CopyTo(row);
                }
            }
        }

        return new Contest(accumulate ? () => x.IndexAccumulate(values, index) : () => x[index] = values, () => x, index.Bytes() + (2 * values.Bytes()))
        {
            Python = ("core.scatter", new() { ["x"] = start, ["index"] = index, ["values"] = values, ["accumulate"] = accumulate }),
            Peers = () => [Peer.Into(Peer.Loop, start, own => Loop(index.Backing(), values.Backing(), start.Strides[0], accumulate, own))],
            Tolerance = 1e-6,
        };
    }

    private static void TakeElements<T, TIndex>(ReadOnlySpan<T> input, int width, ReadOnlySpan<TIndex> positions, Span<T> output)
        where TIndex : INumber<TIndex>
    {
        for (int row = 0; row < input.Length / width; row++)
        {
            ReadOnlySpan<T> from = input.Slice(row * width, width);
            Span<T> to = output.Slice(row * positions.Length, positions.Length);
            for (int i = 0; i < positions.Length; i++)
            {
                to[i] = from[int.CreateTruncating(positions[i])];
            }
        }
    }

    private static void TakeRows<T, TIndex>(ReadOnlySpan<T> input, int width, ReadOnlySpan<TIndex> positions, Span<T> output)
        where TIndex : INumber<TIndex>
    {
        for (int i = 0; i < positions.Length; i++)
        {
            input.Slice(int.CreateTruncating(positions[i]) * width, width).CopyTo(output[(i * width)..]);
        }
    }

    private static T[] Keep<T>(ReadOnlySpan<T> input, ReadOnlySpan<bool> mask, int width)
    {
        T[] output = GC.AllocateUninitializedArray<T>(mask.Count(true) * width);
        if (width == 1)
        {
            // Without a branch: every element is stored, and only a kept one moves the end on.
            for (int i = 0, kept = 0; kept < output.Length; kept += Unsafe.BitCast<bool, byte>(mask[i++]))
            {
                output[kept] = input[i];
            }

            return output;
        }

        for (int i = -1, kept = 0; kept < output.Length; kept += width)
        {
            i += 1 + mask[(i + 1)..].IndexOf(true);
            input.Slice(i * width, width).CopyTo(output.AsSpan(kept));
        }

        return output;
    }
}
