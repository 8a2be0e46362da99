using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Densor.Tests.Vision;

/// <summary>The answers that tests/reference/vision.py recorded, and the inputs that it gave the libraries.</summary>
internal static class Recorded
{
    private static readonly ILookup<string, JsonNode> All = Read("vision");

    /// <summary>The cases that a script of tests/reference recorded, by their kind.</summary>
    public static ILookup<string, JsonNode> Read(string script) =>
        File.ReadLines(InCheckout($"tests/reference/{script}.jsonl")).Select(line => JsonNode.Parse(line)!).ToLookup(it => it.Get<string>("kind"));

    public static IEnumerable<JsonNode> Cases(string kind, ILookup<string, JsonNode>? among = null)
    {
        IEnumerable<JsonNode> cases = (among ?? All)[kind];
        Assert.NotEmpty(cases);
        return cases;
    }

    public static T Get<T>(this JsonNode node, string key) => node[key].Deserialize<T>()!;

    public static T Choice<T>(this JsonNode node, string key)
        where T : struct => Enum.Parse<T>(node.Get<string>(key));

    public static DenseTensor<byte> Noise(int[] shape, uint seed = 0)
    {
        var noise = new DenseTensor<byte>(shape);
        Span<byte> bytes = noise.Buffer.Span;
        for (int i = 0; i < bytes.Length; i++)
        {
            uint word = ((uint)i + seed) * 2654435761;
            word = (word ^ (word >> 15)) * 2246822519;
            bytes[i] = (byte)((word >> 8 & 3) != 0 ? word >> 24 : (word >> 31) * 255);
        }

        return noise;
    }

    public static DenseTensor<byte> Image(this JsonNode node) => Noise(node.Get<int[]>("shape"));

    public static DenseTensor<float> SomeBoxes(int count, uint seed = 0)
    {
        Tensor<float> parts = Noise([count, 4], seed).To<float>() / 3;
        return Tensor.Concat([parts[.., ..2], parts[.., ..2] + parts[.., 2..] + 1], axis: 1);
    }

    public static string Digest<T>(Tensor<T> values)
        where T : struct => Convert.ToHexStringLower(SHA256.HashData(MemoryMarshal.AsBytes(values.ToDenseTensor(reverseStride: false).Buffer.Span)))[..12];

    public static void Matches<T>(this JsonNode node, Tensor<T> values)
        where T : struct => Assert.True(node.Get<string>("digest") == Digest(values), node.Root.ToJsonString());

    /// <summary>A copy of an image as bitmaps and other tensors lay one out.</summary>
    public static Tensor<T> InLayout<T>(Tensor<T> image, int layout)
    {
        (int height, int width, int channels) = (image.Dimensions[0], image.Dimensions[1], image.Dimensions[2]);
        TensorIndex backwards = Slice(step: -1);
        Tensor<T> view = (layout % Layouts) switch
        {
            0 => new DenseTensor<T>([height, width, channels]),
            1 => new DenseTensor<T>([height, width + 3, channels])[backwards, 1..^2],
            2 => new DenseTensor<T>([height, width + 1, 4])[.., 1.., Slice(channels - 1, null, -1)],
            3 => new DenseTensor<T>([channels, height, width]).Permute(1, 2, 0),
            4 => new DenseTensor<T>([height, width, channels], reverseStride: true),
            5 => new DenseTensor<T>([height, width, channels])[.., backwards],
            _ => new DenseTensor<T>([height, width, channels])[.., .., backwards],
        };
        image.CopyTo(view);
        return view;
    }

    public const int Layouts = 7;
}
