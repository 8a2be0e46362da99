using System.Text.Json.Nodes;
using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

/// <summary>Against the answers of transformers, PyTorch and torchvision that tests/reference/detections.py recorded.</summary>
[Trait("Platforms", "All")]
public sealed class RecordedDetectionTests
{
    private static readonly JsonNode[] Answers = [.. File.ReadLines(InCheckout("tests/reference/detections.jsonl")).Select(line => JsonNode.Parse(line)!)];

    /// <summary>The script's <c>uniform</c>.</summary>
    internal static DenseTensor<float> Uniform(int[] shape, ulong seed = 0) => A(shape).Map(position =>
    {
        ulong bits = ((ulong)position + (seed << 32)) * 0x9E3779B97F4A7C15;
        return (((bits ^ (bits >> 29)) * 0xBF58476D1CE4E5B9) >> 40) / (float)(1 << 24);
    });

    [Fact]
    public void NearestLabels_ArePyTorchs() => Each("nearest_labels", it =>
    {
        (DenseTensor<byte> labels, int[] size) = ((Uniform(it.Get<int[]>("shape")) * 256).To<byte>(), it.Get<int[]>("size"));
        HasDigests(it, Digest(labels.Interpolate(size[0], size[1], Interpolation.Nearest)));
        HasDigests(it, Digest(labels.To<long>().Interpolate(size[0], size[1], Interpolation.Nearest).To<byte>()));
    });

    [Fact]
    public void AnInfinity_SpreadsAsInPyTorch() => Each("infinities", it =>
    {
        (DenseTensor<float> maps, int[] size) = (Uniform([4, 5]), it.Get<int[]>("size"));
        maps[1, 1] = float.PositiveInfinity;
        HasDigests(it, Digest(maps.Interpolate(size[0], size[1], it.Choice<Interpolation>("mode")).Map(x => (byte)(float.IsNaN(x) ? 2 : float.IsInfinity(x) ? 1 : 0))));
    });

    [Fact]
    public void FromYolo_IsTorchvisionsNmsOfTheConfidentAnchors() => Each("yolos", it =>
    {
        (int[] size, YoloHead head) = (it.Get<int[]>("size"), it.Choice<YoloHead>("head"));
        (int anchors, int classes, int extras) = (size[0], size[1], size[2]);
        Tensor<float> objectness = Uniform([anchors, head == YoloHead.V5 ? 1 : 0], 3), scores = Uniform([anchors, classes], 1) * Uniform([anchors, 1], 2);
        Tensor<float> rows = Tensor.Concat([Uniform([anchors, 4]) * 200, objectness, scores, Uniform([anchors, extras], 4)], axis: 1);
        Tensor<float> output = (head == YoloHead.V8 ? rows.Transpose(0, 1) : rows).ToDenseTensor(reverseStride: false).Unsqueeze(0);
        var found = Detections.FromYolo(output, head, classes, it.Get<double>("confidence"), it.Get<double>("iou"), it.Get<int>("most"), extras);
        HasDigests(it, Digest(found.Boxes), Digest(found.Scores), Digest(found.Classes), Digest(found.Extras));
    });

    [Fact]
    public void FromDetrAndFromRtDetr_AreTransformers() => Each("detrs", it =>
    {
        (int[] shape, int[] photo, double threshold) = (it.Get<int[]>("shape"), it.Get<int[]>("photo"), it.Get<double>("threshold"));
        Tensor<float> logits = (Uniform(shape) * Uniform(shape, 1) * 14) - 11, boxes = Uniform([1, shape[1], 4], 2);
        Detections found = it.Get<string>("name") == "Detr"
            ? Detections.FromDetr(logits, boxes, photo[0], photo[1], threshold)
            : Detections.FromRtDetr(logits, boxes, photo[0], photo[1], threshold);
        HasDigests(it, Digest(found.Boxes), Digest(found.Classes));
        IsNear(it.Get<float[]>("scores"), found.Scores);
        Assert.Equal([found.Scores.Dimensions[0], 0], found.Extras.Dimensions.ToArray());
    });

    [Fact]
    public void LabelsToSource_IsSegFormers() => Each("segmentations", it =>
    {
        int[] photo = it.Get<int[]>("photo");
        HasDigests(it, Digest(ImagePreprocessor.Stretch(512, 512, Resampling.TorchBilinear).LabelsToSource(Uniform(it.Get<int[]>("shape")), photo[0], photo[1])));
    });

    [Fact]
    public void MapsOfAPaddedBatch_AreSams() => Each("padded_batches", it =>
    {
        (int[] photo, int[] padded) = (it.Get<int[]>("photo"), it.Get<int[]>("padded"));
        var preprocessor = ImagePreprocessor.FromJson(it["config"]!.ToJsonString());
        IsNear(it.Get<float[]>("values"), preprocessor.MapsToSource(Uniform(padded), photo[0], photo[1], padded[0], padded[1]));
    });

    private static void Each(string kind, Action<JsonNode> check)
    {
        JsonNode[] cases = [.. Answers.Where(it => it.Get<string>("kind") == kind)];
        Assert.NotEmpty(cases);
        Assert.All(cases, check);
    }

    private static void HasDigests(JsonNode it, params string[] digests) => Assert.True(it.Get<string[]>("digests").SequenceEqual(digests), it.ToJsonString());

    private static void IsNear(float[] expected, Tensor<float> values) => Assert.Equal(expected, Values(values), (a, b) => Math.Abs(a - b) < 3e-6);
}
