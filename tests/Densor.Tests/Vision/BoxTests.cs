using Densor.Vision;

namespace Densor.Tests.Vision;

public sealed class BoxTests
{
    private const float NaN = float.NaN;

    [Fact]
    public void Nms_DropsOnlyWhatIsStrictlyAboveTheThreshold()
    {
        Tensor<float> boxes = new float[,] { { 0, 0, 10, 1 }, { 0, 0, 5, 1 }, { 7, 0, 10, 1 } }.ToTensor(), scores = new float[] { 3, 2, 1 }.ToTensor();
        Holds(Boxes.Nms(boxes, scores, 0.5), [3], 0, 1, 2);
        Holds(Boxes.Nms(boxes, scores, 0.3f), [2], 0, 2);

        // As in torchvision, the float nearest to 0.3 is above the double.
        Holds(Boxes.Nms(boxes, scores, 0.3), [1], 0);
        Holds(Boxes.Nms(boxes, scores, 0.3, maxKept: 0), [0]);
    }

    [Fact]
    public void NaN_GivesTorchvisionsResults()
    {
        Tensor<float> boxes = new float[,] { { 0, 0, 10, 1 }, { 0, 0, 10, 1 }, { 0, NaN, 10, 1 }, { 4, 4, 4, 4 } }.ToTensor();
        Holds(Boxes.Nms(boxes, new[] { 2, NaN, 3, float.PositiveInfinity }.ToTensor(), 0.3), [3], 1, 3, 2);
        Holds(Boxes.Nms(boxes, new[] { -0f, 0, -1, -2 }.ToTensor(), 0.3), [3], 0, 2, 3);
        Holds(Boxes.Iou(boxes[1..], boxes[1..]), [3, 3], 1, NaN, 0, NaN, NaN, NaN, 0, NaN, NaN);
    }

    [Fact]
    public void BadArguments_AreRefused()
    {
        (DenseTensor<float> boxes, DenseTensor<float> scores) = (Recorded.SomeBoxes(3), new(3));
        Refused<ArgumentException>("shape [4, 3], but boxes are [count, 4]", () => Boxes.Convert(boxes.Transpose(0, 1), BoxFormat.Xyxy, BoxFormat.Xywh));
        Refused<ArgumentException>("3 is not a BoxFormat", () => Boxes.Convert(boxes, BoxFormat.Xyxy, (BoxFormat)3));
        Refused<ArgumentException>("[3, 3]", () => Boxes.Iou(boxes, boxes, boxes));
        Refused<ArgumentException>("scores has shape [2]", () => Boxes.Nms(boxes, scores[1..], 0.5));
        Refused<ArgumentException>("classes has shape [3, 1]", () => Boxes.Nms(boxes, scores, 0.5, new DenseTensor<long>([3, 1])));
        Refused<ArgumentException>("NaN", () => Boxes.Nms(boxes, scores, double.NaN));
        Refused<ArgumentException>("maxKept", () => Boxes.Nms(boxes, scores, 0.5, maxKept: -1));
    }
}
