using System.Text;
using System.Text.Json.Nodes;
using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

public sealed class ConfigTests : IDisposable
{
    private readonly Scratch _folder = new();

    public void Dispose() => _folder.Dispose();

    [Fact]
    [Trait("Speed", "Slow")]
    public void Load_GivesWhatTransformersGives()
    {
        foreach (JsonNode it in Cases("configs"))
        {
            File.WriteAllText(_folder["preprocessor_config.json"], it["config"]!.ToJsonString());
            File.WriteAllText(_folder["config.json"], $$"""{"model_type": "{{it["model_type"]}}"}""");
            var preprocessor = ImagePreprocessor.Load(_folder["preprocessor_config.json"]);
            foreach (JsonNode answer in it["answers"]!.AsArray().Cast<JsonNode>())
            {
                DenseTensor<float> result = preprocessor.Run(answer.Image());
                int[] shape = answer.Get<int[]>("shape"), expected = answer.Get<int[]>("result");
                Assert.Equal(expected, result.Dimensions.ToArray());
                Assert.Equal((expected[2], expected[3]), preprocessor.OutputSize(shape[0], shape[1]));
                answer.Matches(Array.ConvertAll(result.Buffer.ToArray(), value => (int)Math.Round(value * 1e5)).ToTensor());
            }
        }
    }

    [Theory]
    [InlineData("", "not valid JSON")]
    [InlineData("{\"size\": 224", "not valid JSON")]
    [InlineData("[224]", "not a JSON object")]
    [InlineData("""{"size": "224"}""", "size is \"224\"")]
    [InlineData("""{"size": 0}""", "size is 0")]
    [InlineData("""{"size": 22.5}""", "size is 22.5")]
    [InlineData("""{"size": 1e400}""", "size is 1e400")]
    [InlineData("""{"size": null}""", "size is null")]
    [InlineData("""{"size": [1, 2, 3]}""", "size is [1, 2, 3]")]
    [InlineData("""{"size": {"height": 8}}""", "height and width")]
    [InlineData("""{"size": {"height": 8, "width": -8}}""", "size.width is -8")]
    [InlineData("""{"do_resize": "yes"}""", "true or false")]
    [InlineData("""{"do_center_crop": true}""", "crop_size is missing")]
    [InlineData("""{"resample": 9}""", "resample is 9")]
    [InlineData("""{"image_std": [1, 0, 1]}""", "image_std is [1, 0, 1]")]
    [InlineData("""{"image_mean": [1, 1]}""", "image_mean is [1, 1]")]
    [InlineData("""{"rescale_factor": 0}""", "rescale_factor is 0")]
    [InlineData("""{"image_processor_type": 5}""", "a string")]
    [InlineData("""{"image_processor_type": "ConvNextImageProcessor", "size": 224, "crop_pct": 0}""", "crop_pct is 0")]
    [InlineData("""{"image_processor_type": "ConvNextImageProcessor", "size": {"height": 8, "width": 8}}""", "size.shortest_edge is missing")]
    [InlineData("""{"image_processor_type": "SamImageProcessor", "size": 64}""", "size.longest_edge is missing")]
    [InlineData("""{"image_processor_type": "Mask2FormerImageProcessor", "size": 64}""", "max_size is missing")]
    [InlineData("""{"image_processor_type": "DPTImageProcessor", "size": {"shortest_edge": 64}}""", "size.height is missing")]
    [InlineData("""{"image_processor_type": "DPTImageProcessor", "do_pad": true}""", "size_divisor is missing")]
    [InlineData("""{"pretrained_cfg": {}}""", "pretrained_cfg is {}")]
    [InlineData("""{"pretrained_cfg": {"input_size": [8, 8]}}""", "pretrained_cfg.input_size is [8, 8]")]
    [InlineData("""{"pretrained_cfg": {"crop_pct": -1}}""", "pretrained_cfg.crop_pct is -1")]
    [InlineData("""{"pretrained_cfg": {"std": [0]}}""", "pretrained_cfg.std is [0]")]
    [InlineData("""{"size": 8, "\ud800": 1}""", "not Unicode")]
    [InlineData("""{"size": {"\ud800": 1}}""", "not Unicode")]
    [InlineData("""{"image_processor_type": "\ud800"}""", "not Unicode")]
    public void AMalformedFile_IsRefused(string json, string words) => Refused<InvalidDataException>(words, () => ImagePreprocessor.FromJson(json));

    [Theory]
    [InlineData("""{"image_processor_type": "DonutImageProcessor"}""", "DonutImageProcessor")]
    [InlineData("""{"feature_extractor_type": "WhisperFeatureExtractor"}""", "WhisperFeatureExtractor")]
    [InlineData("""{"auto_map": {"AutoImageProcessor": "own.Processor"}}""", "own.Processor")]
    [InlineData("""{"resample": 4}""", "BOX")]
    [InlineData("""{"image_processor_type": "LlavaImageProcessor", "do_pad": true}""", "do_pad")]
    [InlineData("""{"pretrained_cfg": {"interpolation": "nearest"}}""", "interpolation \"nearest\"")]
    [InlineData("""{"pretrained_cfg": {"input_size": [4, 8, 8]}}""", "4 channels")]
    [InlineData("""{"size": {"longest_edge": 512}}""", "longest_edge")]
    public void WhatIsMissingHere_IsNamed(string json, string words) => Refused<NotSupportedException>(words, () => ImagePreprocessor.FromJson(json));

    [Theory]
    [InlineData("{}", "no key of an image processor")]
    [InlineData("""{"do_normalize": true}""", "no key of an image processor")]
    [InlineData("""{"model_type": "dinov2", "image_size": 518}""", "describes a model")]
    [InlineData("""{"do_normalize": true, "feature_size": 1, "sampling_rate": 16000}""", "describes sound")]
    [InlineData("""{"size": 224, "crop_pct": 0.875}""", "crop_pct is no key of ViT's")]
    [InlineData("""{"size": 256, "do_flip_channel_order": true}""", "do_flip_channel_order is no key of ViT's")]
    public void WhatIsNotViTs_IsNotTakenForIt(string json, string words) => Refused<InvalidDataException>(words, () => ImagePreprocessor.FromJson(json));

    [Fact]
    public void AnotherFileOfAModel_IsRefused()
    {
        File.WriteAllText(_folder["config.json"], """{"model_type": "dinov2", "image_size": 518}""");
        File.WriteAllText(_folder["tokenizer_config.json"], """{"do_lower_case": true}""");
        Refused<InvalidDataException>("describes a model", () => ImagePreprocessor.Load(_folder["config.json"]));
        Refused<InvalidDataException>("no key of an image processor", () => ImagePreprocessor.Load(_folder["tokenizer_config.json"]));

        File.WriteAllText(_folder["config.json"], """{"model_type": "wav2vec2"}""");
        File.WriteAllText(_folder["preprocessor_config.json"], """{"do_normalize": true, "sampling_rate": 16000}""");
        Refused<InvalidDataException>("describes sound", () => ImagePreprocessor.Load(_folder.Folder));
    }

    [Fact]
    public void AHugeFile_IsReadOnce_AndNeverRepeatedInAMessage()
    {
        // Looking each of these keys up in the text took minutes.
        string keys = string.Concat(Enumerable.Range(0, 100_000).Select(i => $"\"k{i}\": 1, "));
        Assert.Equal((8, 8), ImagePreprocessor.FromJson($$"""{ {{keys}}"image_processor_type": "ViTImageProcessor", "size": 8}""").OutputSize(4, 4));

        (string numbers, string word) = (string.Join(',', Enumerable.Repeat(1, 100_000)), new string('n', 100_000));
        Action[] calls =
        [
            () => ImagePreprocessor.FromJson($$"""{"image_mean": [{{numbers}}]}"""),
            () => ImagePreprocessor.FromJson($$"""{"size": { {{keys}}"height": 8} }"""),
            () => ImagePreprocessor.FromJson($$"""{"size": 8, "{{word}}": 1}"""),
            () => ImagePreprocessor.FromJson($$"""{"size": {{word}} }"""),
            () => ImagePreprocessor.FromJson($$"""{"image_processor_type": "{{word}}"}"""),
            () => ImagePreprocessor.Stretch(8, 8, Resampling.Nearest).WithNormalization(new float[100_000], [1]),
        ];
        Assert.All(calls, call => Assert.InRange(Assert.ThrowsAny<SystemException>(call).Message.Length, 1, 600));
        Refused<InvalidDataException>("not valid JSON", () => ImagePreprocessor.FromJson("{\"size\": \"\ud800\"}"));
    }

    [Fact]
    public void AFileWithoutAClass_IsItsModelsOrElseViTs()
    {
        File.WriteAllText(_folder["preprocessor_config.json"], """{"size": 32}""");
        Assert.Equal((32, 32), ImagePreprocessor.Load(_folder.Folder).OutputSize(10, 20));
        File.WriteAllText(_folder["config.json"], """{"model_type": "detr"}""");
        Assert.Equal((32, 64), ImagePreprocessor.Load(_folder.Folder).OutputSize(10, 20));
        File.WriteAllText(_folder["config.json"], """{"model_type": "donut"}""");
        Refused<NotSupportedException>("model_type donut", () => ImagePreprocessor.Load(_folder.Folder));
        File.WriteAllText(_folder["processor_config.json"], """{"image_processor": {"image_processor_type": "CLIPImageProcessor", "crop_size": 9}}""");
        Assert.Equal((9, 9), ImagePreprocessor.Load(_folder.Folder).OutputSize(10, 20));
        Assert.Throws<FileNotFoundException>(() => ImagePreprocessor.Load(_folder["absent.json"]));
    }

    [Fact]
    public void AFileAsWindowsSavesIt_IsTheSame()
    {
        const string Json = "{\r\n\t\"size\": {\"height\": 5.0, \"width\": 6, \"shortest_edge\": null}\r\n}\r\n";
        Assert.Equal((5, 6), ImagePreprocessor.FromJson("\uFEFF" + Json).OutputSize(10, 20));
        foreach (Encoding encoding in new[] { Encoding.UTF8, Encoding.Unicode })
        {
            File.WriteAllText(_folder["saved.json"], Json, encoding);
            Assert.Equal((5, 6), ImagePreprocessor.Load(_folder["saved.json"]).OutputSize(10, 20));
        }
    }

    [Fact]
    public void AResampling_OverridesTheFiles() => Assert.Equal(
        Digest(ImagePreprocessor.Stretch(9, 9, Resampling.PillowBicubic).WithNormalization([0.5f], [0.5f]).Run(Noise([40, 30, 3]))),
        Digest(ImagePreprocessor.FromJson("""{"size": 9, "resample": 4}""", Resampling.PillowBicubic).Run(Noise([40, 30, 3]))));

    [Fact]
    public void AnImageLargerThanItsPadding_IsRefused() => Refused<ArgumentException>(
        "larger than the pad_size", () => ImagePreprocessor.FromJson("""{"size": 9, "do_pad": true, "pad_size": 8}""").OutputSize(4, 4));
}
