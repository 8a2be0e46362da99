using System.Text.Json.Nodes;
using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

/// <summary>Against the answers of transformers, timm and OpenCV that tests/reference/processors.py recorded.</summary>
[Trait("Platforms", "All")]
public sealed class RecordedProcessorTests
{
    private static readonly ILookup<string, JsonNode> Answers = Read("processors");

    [Theory]
    [InlineData("processors")]
    [InlineData("batches")]
    public void Load_IsWithinATolerance_OfTransformers(string kind) => Assert.All(Cases(kind, Answers).Index(), it =>
    {
        ImagePreprocessor preprocessor = Load(it.Item["files"]!.AsObject());
        Assert.NotEmpty(it.Item["answers"]!.AsArray());
        foreach (JsonNode answer in it.Item["answers"]!.AsArray().Cast<JsonNode>())
        {
            Tensor<byte>[] images = [.. answer.Get<int[][]>("shapes").Select(shape => InLayout(Noise(shape), it.Index))];
            IsClose(answer, preprocessor.Run(images));
            if (answer["mask"] is not null)
            {
                Assert.Equal(answer.Get<string>("mask"), Digest(preprocessor.PixelMask(images)));
            }
        }
    });

    [Fact]
    public void AModelType_ChoosesTheClassOfTransformers()
    {
        DenseTensor<byte> image = Noise([3, 2, 3]);
        foreach (JsonNode it in Cases("model_types", Answers))
        {
            JsonObject Settings() => new() { ["do_resize"] = false, ["do_center_crop"] = false, ["do_pad"] = false };
            JsonObject named = Settings();
            named["image_processor_type"] = it.Get<string>("class") + "ImageProcessor";
            string expected = Digest(ImagePreprocessor.FromJson(named.ToJsonString()).Run(image));
            Assert.All(it.Get<string[]>("types"), type => Assert.Equal(
                expected, Digest(Load(new() { ["preprocessor_config.json"] = Settings(), ["config.json"] = new JsonObject { ["model_type"] = type } }).Run(image))));
        }
    }

    [Fact]
    public void Letterbox_FollowsItsOptions()
    {
        foreach (JsonNode it in Cases("letterboxes", Answers))
        {
            int[] size = it.Get<int[]>("size");
            var pixels = new DenseTensor<byte>([1, .. it.Get<int[]>("result")]);
            ImagePreprocessor.Letterbox(size[0], size[1], center: it.Get<bool>("center"), stride: it.Get<int>("stride"), scaleUp: it.Get<bool>("scale_up"))
                .Run(it.Image(), pixels.Permute(0, 3, 1, 2));
            it.Matches(pixels);
        }
    }

    private static ImagePreprocessor Load(JsonObject files)
    {
        using var folder = new Scratch();
        foreach ((string name, JsonNode? text) in files)
        {
            File.WriteAllText(folder[name], text!.ToJsonString());
        }

        return ImagePreprocessor.Load(folder.Folder);
    }

    /// <summary>The script's <c>summary</c>. Roundings cancel in the sum, and one wrong pixel adds 1/255 or more.</summary>
    private static void IsClose(JsonNode answer, DenseTensor<float> result)
    {
        Assert.Equal(answer.Get<int[]>("result"), result.Dimensions.ToArray());
        ReadOnlySpan<float> values = result.Buffer.Span;
        foreach ((int i, double expected) in answer.Get<double[]>("samples").Index())
        {
            Assert.Equal(expected, values[(int)(i * 2654435761L % values.Length)], 1e-5);
        }

        ReadOnlySpan<byte> signs = Noise([values.Length], seed: 5).Buffer.Span;
        double sum = 0;
        for (int i = 0; i < values.Length; i++)
        {
            sum += signs[i] < 128 ? -values[i] : values[i];
        }

        Assert.Equal(answer.Get<double>("sum"), sum, 1e-5 + (1.5e-6 * Math.Sqrt(values.Length)));
    }
}
