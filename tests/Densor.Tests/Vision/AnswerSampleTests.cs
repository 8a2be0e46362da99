using Densor.Vision;
using static Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests.Vision;

/// <summary>The Detections and Segment samples, on tiny models and a photograph that is green but for its last quarter, which is blue.</summary>
public sealed class AnswerSampleTests : IDisposable
{
    private readonly Scratch _folder = new();
    private readonly DenseTensor<byte> _photo = new([80, 120, 3]);

    public AnswerSampleTests()
    {
        _photo[.., ..90, 1].Fill(255);
        _photo[.., 90.., 2].Fill(255);
        ImageFile.Save(_folder["photo.png"], _photo);
        File.WriteAllText(_folder["config.json"], """{"id2label": {"0": "sand", "1": "grass", "2": "sky"}}""");
    }

    public void Dispose() => _folder.Dispose();

    [Theory]
    [InlineData("Detr", 4, "model.onnx", "sky 0.948", "grass 0.711")]
    [InlineData("RTDetr", 3, "onnx/model.onnx", "sky 0.982", "grass 0.881")]
    public void Detections_PrintsAndDrawsTheBoxes(string processor, int classes, string path, string first, string second)
    {
        // The logits are scaled by the input's greatest value, which is 1.
        Tensor<float> logits = new float[,,] { { { 0, 2, 0, 0 }, { 0, 0, 4, 0 }, { -1, -1, -1, 5 } } }.ToTensor()[.., .., ..classes];
        Tensor<float> boxes = new[, ,] { { { 0.375f, 0.5f, 0.75f, 1 }, { 0.875f, 0.5f, 0.25f, 0.5f }, { 0.5f, 0.5f, 1, 1 } } }.ToTensor();
        OnnxModel model = new OnnxModel().Input("pixel_values", Float, "1 3 8 12").Constant("weights", Float, logits).Constant("boxes", Float, boxes)
            .Node("greatest = ReduceMax pixel_values", ("keepdims", 0)).Node("logits = Mul weights greatest").Node("pred_boxes = Identity boxes")
            .Output("logits", Float).Output("pred_boxes", Float);
        Write(processor, path, processor == "Detr" ? model.Input("pixel_mask", Microsoft.ML.OnnxRuntime.Tensors.TensorElementType.Int64, "1 8 12") : model);

        Assert.Equal((0, $"{first} at 90.0, 20.0, 120.0, 60.0\n{second} at 0.0, 0.0, 90.0, 80.0\n"), Run("Detections"));
        _photo.DrawBoxes(new float[,] { { 90, 20, 120, 60 }, { 0, 0, 90, 80 } }.ToTensor(), [first, second]);
        Assert.Equal(_photo.ToArray(), ImageFile.Load(_folder["answer.png"]).ToArray());
    }

    [Fact]
    public void Segment_PrintsAndTintsTheClasses()
    {
        Assert.Contains("preprocessor_config.json", Run("Segment") is (1, string message) ? message : "");

        Write("Segformer", "model.onnx", new OnnxModel().Input("pixel_values", Float).Node("logits = Identity pixel_values").Output("logits", Float));
        Assert.Equal((0, " 75.0%  grass\n 25.0%  sky\n"), Run("Segment"));
        _photo.DrawLabels(_photo.ArgMax(axis: 2).To<int>());
        Assert.Equal(_photo.ToArray(), ImageFile.Load(_folder["answer.png"]).ToArray());
    }

    private void Write(string processor, string path, OnnxModel model)
    {
        File.WriteAllText(_folder["preprocessor_config.json"], $$"""
            {"image_processor_type": "{{processor}}ImageProcessor", "size": {"height": 8, "width": 12}, "do_normalize": false}
            """);
        Directory.CreateDirectory(_folder["onnx"]);
        File.WriteAllBytes(_folder[path], model.ToBytes());
    }

    private (int Code, string Text) Run(string sample) => RunProgram(sample, [".", "photo.png", "answer.png"], _folder.Folder);
}
