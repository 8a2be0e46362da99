using Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor.Tests.ImageFiles;

/// <summary>A model's folder as Hugging Face exports it, for the manual's examples. The model names an image's strongest colour.</summary>
internal static class TinyClassifier
{
    public static void Write(string folder)
    {
        Directory.CreateDirectory(folder);
        File.WriteAllText(Path.Join(folder, "config.json"), """{"id2label": {"0": "red", "1": "green", "2": "blue"}}""");
        File.WriteAllText(Path.Join(folder, "preprocessor_config.json"), """
            {
              "image_processor_type": "ConvNextImageProcessor", "size": {"shortest_edge": 224}, "crop_pct": 0.875, "resample": 3,
              "image_mean": [0.485, 0.456, 0.406], "image_std": [0.229, 0.224, 0.225]
            }
            """);
        OnnxModel model = new OnnxModel()
            .Input("pixel_values", TensorElementType.Float, "batch 3 224 224")
            .Node("means = GlobalAveragePool pixel_values")
            .Node("logits = Flatten means")
            .Output("logits", TensorElementType.Float, "batch 3");
        File.WriteAllBytes(Path.Join(folder, "model.onnx"), model.ToBytes());
    }
}
