using System.Text.Json.Nodes;
using Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor.Tests.Vision;

public sealed class VisionSampleTests : IDisposable
{
    private readonly Scratch _folder = new();

    public void Dispose() => _folder.Dispose();

    [Fact]
    public void Classify_PrintsTransformersProbabilities()
    {
        JsonNode it = Recorded.Cases("classifications").Single();
        File.WriteAllText(_folder["preprocessor_config.json"], it["config"]!.ToJsonString());
        File.WriteAllText(_folder["config.json"], $$$"""{"id2label": {{{{string.Join(", ", Enumerable.Range(0, 12).Select(id => $"\"{id}\": \"thing {id}\""))}}}}}""");
        Densor.Vision.ImageFile.Save(_folder["photo.png"], it.Image());
        Assert.Equal((1, ".: it has neither model.onnx nor onnx/model.onnx\n"), RunProgram("Classify", [".", "photo.png"], _folder.Folder));

        Directory.CreateDirectory(_folder["onnx"]);
        File.WriteAllBytes(_folder["onnx/model.onnx"], OnnxModel.Of("Flatten", [TensorElementType.Float], TensorElementType.Float));
        string expected = "photo.png\n" + string.Concat(it.Get<int[]>("labels").Zip(it.Get<float[]>("values"), (id, value) => FormattableString.Invariant($"  {value:F4}  thing {id}\n")));
        Assert.Equal((0, expected), RunProgram("Classify", [".", "photo.png"], _folder.Folder));

        (int code, string text) = RunProgram("Classify", [".", "config.json", "photo.png"], _folder.Folder);
        Assert.Equal(1, code);
        Assert.StartsWith(expected + "config.json: the file is text", text);
    }

    [Fact]
    public void Detections_AgreesWithTorchvision()
    {
        string path = InCheckout("samples/Detections/synthetic.npy");
        DenseTensor<float> output = Npy.Load<float>(path), expected = Npy.Load<float>(InCheckout("tests/reference/detections.npy"));
        (Tensor<float> boxes, Tensor<float> scores, Tensor<long> classes) = YoloSample.Decoder.Decode(output, 1080, 1920, most: 300);
        Holds(Tensor.Concat([boxes, scores[.., None], classes[.., None].To<float>()], axis: 1), expected.Dimensions.ToArray(), Values(expected));
        Holds(YoloSample.Decoder.Decode(output, 1080, 1920, threshold: 2).Boxes, [0, 4]);
        Assert.Contains("synthetic", RunProgram("Detections", []).Text);
        Assert.Contains(FormattableString.Invariant($"{expected[0, 2],6:F1} {expected[0, 3],6:F1}"), RunProgram("Detections", [path, "1080", "1920"]).Text);
    }
}
