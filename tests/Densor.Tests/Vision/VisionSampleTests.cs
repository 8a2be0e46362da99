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
}
