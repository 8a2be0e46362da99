using System.Text.Json.Nodes;
using Densor;
using Densor.Vision;
using Microsoft.ML.OnnxRuntime;

namespace Classify;

/// <summary>An image classifier in a folder, as Hugging Face exports it.</summary>
public sealed class Classifier(string folder) : IDisposable
{
    private readonly ImagePreprocessor _preprocessor = ImagePreprocessor.Load(folder);
    private readonly JsonNode? _labels = JsonNode.Parse(File.ReadAllText(Path.Join(folder, "config.json")))?["id2label"];
    private readonly InferenceSession _session = new(
        new[] { Path.Join(folder, "model.onnx"), Path.Join(folder, "onnx", "model.onnx") }.FirstOrDefault(File.Exists)
        ?? throw new FileNotFoundException("it has neither model.onnx nor onnx/model.onnx"));

    /// <summary>The likeliest labels of an image file, best first.</summary>
    public (string Label, float Probability)[] Top(string path, int count = 5)
    {
        DenseTensor<float> logits = _session.Run<float>(_preprocessor.RunFile(path));
        if (logits.Dimensions is not [1, int classes])
        {
            throw new InvalidDataException($"the model gives shape [{string.Join(", ", logits.Dimensions.ToArray())}], not a classifier's [1, classes]");
        }

        (Tensor<float> probabilities, Tensor<long> ids) = logits[0, ..].Softmax().TopK(Math.Min(count, classes));
        return [.. ids.Select(id => _labels?[$"{id}"]?.ToString() ?? $"LABEL_{id}").Zip(probabilities)];
    }

    public void Dispose() => _session.Dispose();
}
