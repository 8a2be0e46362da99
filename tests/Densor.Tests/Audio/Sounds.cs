using System.Text.Json;
using Densor.Generation;

namespace Densor.Tests;

/// <summary>Seeded sounds, and ways to compare what is made of them.</summary>
internal static class Sounds
{
    /// <summary>The samples of <c>sound</c> in tests/reference/audio.py.</summary>
    public static DenseTensor<float> Make(string kind, params int[] shape)
    {
        int count = shape.Aggregate(1, (a, b) => a * b);
        float[] samples = (new TensorRandom(count).Uniform(count) * 2 - 1).ToArray();
        Func<float, int, float> sample = kind switch
        {
            "noise" => (noise, _) => noise,
            "silence" => (_, _) => 0,
            "ones" => (_, _) => 1,
            "square" => (_, time) => time % 74 < 37 ? 1 : -1,
            "voice" => Voice,
            "pcm" => (noise, time) => Voice(noise, time) * 32768,
            "fading" => (noise, time) => noise * (float)Math.Exp(-12.0 * time / count),
            _ => throw new ArgumentException(kind),
        };
        return new DenseTensor<float>(samples.Select(sample).ToArray(), shape);
    }

    /// <summary>The records of a .jsonl file of tests/reference.</summary>
    public static T[] Recorded<T>(string name) =>
        [.. File.ReadLines(InCheckout($"tests/reference/{name}")).Select(line => JsonSerializer.Deserialize<T>(line, JsonSerializerOptions.Web)!)];

    /// <summary>A file that tests/reference/sounds.py made.</summary>
    public static string PathOf(string name) => InCheckout($"tests/reference/sounds/{name}");

    /// <summary>Tensors of the same values: column-major, with gaps, and backwards.</summary>
    public static IEnumerable<Tensor<float>> OtherLayouts(Tensor<float> tensor)
    {
        yield return tensor.ToDenseTensor(reverseStride: true);
        foreach (int step in new[] { 3, -1 })
        {
            Tensor<float> view = new DenseTensor<float>([.. tensor.Dimensions[..^1], tensor.Dimensions[^1] * Math.Abs(step)])[Ellipsis, Slice(step: step)];
            tensor.CopyTo(view);
            yield return view;
        }
    }

    public static float[] RowMajor(Tensor<float> tensor) => tensor.ToDenseTensor(reverseStride: false).ToArray();

    public static void SameBits(Tensor<float> expected, Tensor<float> actual)
    {
        Assert.Equal(expected.Dimensions, actual.Dimensions);
        Assert.True(RowMajor(expected).Select(BitConverter.SingleToInt32Bits).SequenceEqual(RowMajor(actual).Select(BitConverter.SingleToInt32Bits)));
    }

    public static void Near(IReadOnlyList<float> expected, Tensor<float> actual, Func<float, double> tolerance, object context)
    {
        float[] values = RowMajor(actual);
        Assert.Equal(expected.Count, values.Length);
        for (int i = 0; i < values.Length; i++)
        {
            if (!(Math.Abs(expected[i] - values[i]) <= tolerance(expected[i])))
            {
                Assert.Fail($"{context}: element {i} is {values[i]}, not {expected[i]}");
            }
        }
    }

    /// <summary>Every layout of the waves and of the destination, and every thread count, gives the same bits. So does each sound alone.</summary>
    public static void DependsOnValuesAlone(Tensor<float> waves, Func<Tensor<float>, Tensor<float>> compute, Action<Tensor<float>, Tensor<float>> computeInto)
    {
        Tensor<float> expected = compute(waves);
        AtEachThreadCount(() => SameBits(expected, compute(waves)));
        Assert.All(OtherLayouts(waves), view => SameBits(expected, compute(view)));
        Assert.All(OtherLayouts(expected * float.NaN), destination =>
        {
            computeInto(waves, destination);
            SameBits(expected, destination);
        });
        SameBits(expected[1, 2, Ellipsis], compute(waves[1, 2, ..]));

        var shared = new DenseTensor<float>((int)Math.Max(waves.Length, expected.Length));
        (Tensor<float> from, Tensor<float> to) = (shared[..(int)waves.Length].Reshape(waves.Dimensions), shared[^(int)expected.Length..].Reshape(expected.Dimensions));
        waves.CopyTo(from);
        computeInto(from, to);
        SameBits(expected, to);
    }

    private static float Voice(float noise, int time) =>
        (float)(((0.5 * Math.Sin(0.07 * time)) + (0.2 * Math.Sin(0.9 * time))) * Math.Sin(0.0011 * time)) + (noise * 0.01f);
}
