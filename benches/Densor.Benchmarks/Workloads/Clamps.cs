using System.Numerics;
using System.Numerics.Tensors;
using System.Runtime.CompilerServices;
using NumSharp;

namespace Densor.Benchmarks.Workloads;

internal static class Clamps
{
    private const int Low = 30, High = 90;

    public static Contest Scalar<T>(int length)
        where T : unmanaged, INumber<T>
    {
        DenseTensor<T> x = Data.Values<T>(length), y = new(length);
        (T[] input, T low, T high) = (x.Backing(), T.CreateChecked(Low), T.CreateChecked(High));
        return new Contest(() => x.Clamp(Low, High, y), () => y, 2 * x.Bytes())
        {
            Python = ("core.clamp", new() { ["x"] = x, ["low"] = Low, ["high"] = High }),
            Peers = () =>
            {
                (NDArray n, NDArray nLow, NDArray nHigh) = (x.ToNumSharp(), NDArray.Scalar(low), NDArray.Scalar(high));
                return
                [
                    Peer.Into(Peer.Numerics, y, output => TensorPrimitives.Clamp<T>(input, low, high, output)),
                    Peer.Into(Peer.Loop, y, output => Loop<T, T>(input, low, high, output)),
                    Peer.NumSharpInto(y, output => np.clip(n, nLow, nHigh, output)),
                ];
            },
        };
    }

    /// <summary>So little work that the call is all there is, and only .NET takes part.</summary>
    public static Contest Tiny(int length)
    {
        Contest full = Scalar<float>(length);
        return new Contest(full.Densor, 0) { Peers = full.Peers };
    }

    public static Contest Promoting(int length)
    {
        (DenseTensor<int> x, DenseTensor<float> y) = (Data.Values<int>(length), new(length));
        const float Min = Low + 0.5f, Max = High + 0.5f;
        int[] input = x.Backing();
        return new Contest(() => x.Clamp(Min, Max, y), () => y, 2 * x.Bytes())
        {
            Python = ("core.clamp", new() { ["x"] = x, ["low"] = Min, ["high"] = Max }),
            Peers = () =>
            [
                Peer.Into(Peer.Loop, y, output => Loop<int, float>(input, Min, Max, output)),
                Peer.Into(Peer.Numerics, y, output =>
                {
                    TensorPrimitives.ConvertTruncating<int, float>(input, output);
                    TensorPrimitives.Clamp<float>(output, Min, Max, output);
                }),
            ],
        };
    }

    /// <summary>Shows what bypassing the cache would cost whoever reads the result next.</summary>
    public static Contest ThenSum(int length)
    {
        DenseTensor<float> x = Data.Values<float>(length), y = new(length), sum = new([]);
        void Run()
        {
            x.Clamp(Low, High, y);
            y.Sum(0, false, sum);
        }

        return new Contest(Run, () => sum, 3 * x.Bytes())
        {
            Python = ("core.clamp_then_sum", new() { ["x"] = x, ["low"] = Low, ["high"] = High }),
            Tolerance = 1e-5,
        };
    }

    /// <summary>One pair of bounds for each position along <paramref name="axis"/>.</summary>
    public static Contest Bounds<T>(int[] shape, int axis)
        where T : unmanaged, INumber<T>
    {
        int[] boundShape = [shape[axis], .. shape[(axis + 1)..].Select(_ => 1)];
        DenseTensor<T> x = Data.Values<T>(shape), y = new(shape), low = Data.Values<T>(boundShape).Clamp(max: 50), high = Data.Values<T>(boundShape).Clamp(min: 70);
        (T[] input, T[] lows, T[] highs, int inner) = (x.Backing(), low.Backing(), high.Backing(), x.Strides[axis]);
        return new Contest(() => x.Clamp(low, high, y), () => y, 2 * x.Bytes())
        {
            Python = ("core.clamp_bounds", new() { ["x"] = x, ["low"] = low, ["high"] = high }),
            Peers = () =>
            {
                (NDArray n, NDArray nLow, NDArray nHigh) = (x.ToNumSharp(), low.ToNumSharp(), high.ToNumSharp());
                return
                [
                    Peer.NumSharpInto(y, output => np.clip(n, nLow, nHigh, output)),
                    inner == 1
                        ? Peer.Into(Peer.Loop, y, output => PatternLoop<T>(input, lows, highs, output))
                        : Peer.Into(Peer.Numerics, y, output => Planes(input, lows, highs, inner, output)),
                ];
            },
        };
    }

    private static void Loop<T, TOut>(ReadOnlySpan<T> input, TOut low, TOut high, Span<TOut> output)
        where T : INumber<T>
        where TOut : INumber<TOut>
    {
        for (int i = 0; i < input.Length; i++)
        {
            output[i] = Clamp(TOut.CreateTruncating(input[i]), low, high);
        }
    }

    private static void PatternLoop<T>(ReadOnlySpan<T> input, ReadOnlySpan<T> low, ReadOnlySpan<T> high, Span<T> output)
        where T : INumber<T>
    {
        for (int row = 0; row < input.Length; row += low.Length)
        {
            for (int i = 0; i < low.Length; i++)
            {
                output[row + i] = Clamp(input[row + i], low[i], high[i]);
            }
        }
    }

    private static void Planes<T>(T[] input, T[] low, T[] high, int plane, T[] output)
        where T : INumber<T>
    {
        for (int i = 0; i < input.Length / plane; i++)
        {
            TensorPrimitives.Clamp<T>(input.AsSpan(i * plane, plane), low[i % low.Length], high[i % low.Length], output.AsSpan(i * plane, plane));
        }
    }

    /// <summary>The form without branches, which random data needs.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static T Clamp<T>(T x, T low, T high)
        where T : INumber<T> => T.MinNative(high, T.MaxNative(low, x));
}
