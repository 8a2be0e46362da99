using Densor.Vision;

namespace Densor.Tests.Vision;

public sealed class DetectionsTests
{
    private const float NaN = float.NaN;

    [Fact]
    public void EndToEnd_SortsAndFiltersButSuppressesNothing()
    {
        Tensor<float> rows = new[,] { { 1, 2, 30, 40, 0.5f, 7, -1 }, { 1, 2, 30, 40, 0.75f, 7, -2 }, { 0, 0, 0, 0, 0.25f, -1, -3 }, { 5, 6, 7, 8, 0.5f, 0, -4 } }.ToTensor();
        var found = Detections.FromYolo(rows.Unsqueeze(0), YoloHead.EndToEnd, classes: 8, extras: 1);
        Holds(found.Boxes, [3, 4], 1, 2, 30, 40, 1, 2, 30, 40, 5, 6, 7, 8);
        Holds(found.Scores, [3], 0.75f, 0.5f, 0.5f);
        Holds(found.Classes, [3], 7, 7, 0);
        Holds(found.Extras, [3, 1], -2, -1, -4);
        Holds(Detections.FromYolo(rows, YoloHead.EndToEnd, classes: 8, maxKept: 1, extras: 1).Scores, [1], 0.75f);
        Refused<ArgumentException>("the class 7, which is not one of the 7 classes", () => Detections.FromYolo(rows, YoloHead.EndToEnd, classes: 7, extras: 1));
        Refused<ArgumentException>("the class 0.5", () => Detections.FromYolo(Tensor.Full([9, 6], 0.5f), YoloHead.EndToEnd, classes: 1));
    }

    [Theory]
    [InlineData(new[] { 1, 300, 6 }, YoloHead.V8, "is [84, anchors]; YoloHead.EndToEnd fits it")]
    [InlineData(new[] { 1, 84, 840 }, YoloHead.V5, "is [anchors, 85]; YoloHead.V8 fits it")]
    [InlineData(new[] { 252, 85 }, YoloHead.EndToEnd, "YoloHead.V5 fits it")]
    [InlineData(new[] { 1, 840, 84 }, YoloHead.V8, "Transpose(-1, -2)")]
    [InlineData(new[] { 1, 116, 840 }, YoloHead.V8, "it fits YoloHead.V8 with extras: 32, or YoloHead.V8 with classes: 112")]
    [InlineData(new[] { 1, 300, 38 }, YoloHead.V8, "YoloHead.EndToEnd with extras: 32")]
    [InlineData(new[] { 1, 7, 840 }, YoloHead.V8, "it fits YoloHead.V8 with classes: 3")]
    [InlineData(new[] { 2, 84, 840 }, YoloHead.V8, "output[i, ..]")]
    public void AnOutputThatDoesNotFit_IsToldWhatWould(int[] shape, YoloHead head, string words) =>
        Refused<ArgumentException>(words, () => Detections.FromYolo(new DenseTensor<float>(shape), head, classes: 80));

    [Fact]
    public void NoDetections_GoAllTheWay()
    {
        Detections[] all =
        [
            Detections.FromYolo(new DenseTensor<float>([1, 9, 50]), YoloHead.V8, classes: 2, extras: 3),
            Detections.FromYolo(new DenseTensor<float>([0, 9]), YoloHead.EndToEnd, classes: 2, extras: 3),
            Detections.FromDetr(new DenseTensor<float>([1, 9, 5]), new DenseTensor<float>([1, 9, 4]), 20, 30),
            Detections.FromDetr(new DenseTensor<float>([0, 5]), new DenseTensor<float>([0, 4]), 20, 30),
            Detections.FromRtDetr(new DenseTensor<float>([9, 5]), new DenseTensor<float>([9, 4]), 20, 30),
            Detections.FromRtDetr(new DenseTensor<float>([0, 5]), new DenseTensor<float>([0, 4]), 20, 30),
        ];
        foreach ((int number, Detections found) in all.Index())
        {
            Holds(ImagePreprocessor.Letterbox(64, 64).ToSource(found.Boxes, 20, 30), [0, 4]);
            Holds(found.Scores, [0]);
            Holds(found.Classes, [0]);
            Holds(found.Extras, [0, number < 2 ? 3 : 0]);
        }
    }

    [Fact]
    public void ANaNScoreIsNoDetection_AndANaNBoxStaysOne()
    {
        Tensor<float> anchors = new[,] { { 5, 5, 4, 4, 0.9f, NaN }, { NaN, 5, 4, 4, 0.75f, 0 }, { -5, 5, 4, 4, 0.5f, 0 } }.ToTensor();
        Holds(Detections.FromYolo(anchors.Transpose(0, 1), YoloHead.V8, classes: 2).Boxes, [2, 4], NaN, 3, NaN, 7, -7, 3, -3, 7);

        Tensor<float> logits = new[,] { { 9, NaN }, { 8, -9 }, { 7, -9 } }.ToTensor(), boxes = new[,] { { 0, 0, 1, 1 }, { NaN, 0.5f, 1, 1 }, { 1, 0, 1, 1 } }.ToTensor();
        Holds(Detections.FromDetr(logits * 0.5f, boxes, 10, 20).Boxes, [2, 4], NaN, 0, NaN, 10, 10, -5, 30, 5);
    }

    [Fact]
    public void OnlyTheBest30000Anchors_Count()
    {
        var anchors = Tensor.Full([5, 30_001], 0.75f);
        anchors[.., 30_000] = new[] { 50, 50, 9, 9, 0.5f }.ToTensor();
        Holds(Detections.FromYolo(anchors[.., 1..], YoloHead.V8, classes: 1).Scores, [2], 0.75f, 0.5f);
        Holds(Detections.FromYolo(anchors, YoloHead.V8, classes: 1).Scores, [1], 0.75f);
    }

    [Fact]
    public void BadArguments_AreRefused()
    {
        Tensor<float> output = new DenseTensor<float>([6, 9]), logits = Tensor.Full([1, 3, 2], 4f), boxes = Tensor.Full([1, 3, 4], 0.5f);
        Refused<ArgumentException>("confidence is 25, but must be from 0 to 1", () => Detections.FromYolo(output, YoloHead.V8, 2, confidence: 25));
        Refused<ArgumentException>("iouThreshold is NaN", () => Detections.FromYolo(output, YoloHead.V8, 2, iouThreshold: double.NaN));
        Refused<ArgumentException>("3 is not a YoloHead", () => Detections.FromYolo(output, (YoloHead)3, 2));
        Refused<ArgumentException>("classes", () => Detections.FromYolo(output, YoloHead.V8, 0, extras: 2));
        Refused<ArgumentException>("extras", () => Detections.FromYolo(output, YoloHead.V8, 3, extras: -1));
        Refused<ArgumentException>("shapes [1, 3, 4] and [1, 3, 2]", () => Detections.FromDetr(boxes, logits, 20, 30));
        Refused<ArgumentException>("[queries, 2 or more]", () => Detections.FromDetr(logits[.., .., ..1], boxes, 20, 30));
        Refused<ArgumentException>("logits[i, ..]", () => Detections.FromDetr(logits.Tile(2, 1, 1), boxes, 20, 30));
        Refused<ArgumentException>("the boxes reach 320, so they are pixels", () => Detections.FromRtDetr(logits, boxes * 640, 20, 30));
        Refused<ArgumentException>("height is 0", () => Detections.FromRtDetr(logits, boxes, 0, 30));
        Refused<ArgumentException>("threshold is NaN", () => Detections.FromRtDetr(logits, boxes, 20, 30, double.NaN));
    }
}
