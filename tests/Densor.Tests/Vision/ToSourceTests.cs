using Densor.Vision;
using static Densor.Tests.Vision.Recorded;
using static Densor.Tests.Vision.RecordedDetectionTests;

namespace Densor.Tests.Vision;

public sealed class ToSourceTests
{
    private const float NaN = float.NaN;
    private static readonly ImagePreprocessor Letterbox = ImagePreprocessor.Letterbox(640, 640);

    [Fact]
    public void Boxes_UndoEachFramingAndAreClipped()
    {
        Tensor<float> boxes = new float[,] { { 10, 150, 100, 200 }, { -5, 0, 700, NaN } }.ToTensor();
        Holds(Letterbox.ToSource(boxes, 1080, 1920), [2, 4], 30, 30, 300, 180, 0, 0, 1920, NaN);
        Holds(ImagePreprocessor.Stretch(200, 100, Resampling.Nearest).ToSource(boxes, 100, 400), [2, 4], 40, 75, 400, 100, 0, 0, 400, NaN);
        Holds(ImagePreprocessor.CenterCrop(256, 224, Resampling.Nearest).ToSource(boxes, 512, 1024), [2, 4], 308, 332, 488, 432, 278, 32, 1024, NaN);
    }

    [Fact]
    public void BoxesThatCanOnlyBeFractions_AreRefused()
    {
        var boxes = new DenseTensor<float>([100, 4]);
        Holds(Letterbox.ToSource(boxes, 640, 640), [100, 4], Values(boxes));
        (boxes[0, 0], boxes[1, 1], boxes[2, 2]) = (-1, 2, NaN);
        Refused<ArgumentException>("FromDetr", () => Letterbox.ToSource(boxes, 640, 640));
        Refused<ArgumentException>("FromDetr", () => Letterbox.ToSource(boxes, 320, 320, boxes));
        boxes[99, 3] = 2.5f;
        Holds(Letterbox.ToSource(boxes, 640, 640)[1, ..], [4], 0, 2, 0, 0);
    }

    [Fact]
    public void Points_MoveOnlyTheirXAndY_AndAreNotClipped()
    {
        DenseTensor<float> points = new[, ,] { { { 10, 150, 0.5f }, { -5, 0, 7 } }, { { NaN, 141, 1 }, { 1, 140, NaN } } }.ToTensor();
        float[] expected = [30, 30, 0.5f, -15, -420, 7, NaN, 3, 1, 3, 0, NaN];
        Holds(Letterbox.PointsToSource(points, 1080, 1920), [2, 2, 3], expected);
        Holds(Letterbox.PointsToSource(points[0, 0, ..2], 1080, 1920), [2], 30, 30);
        Holds(Letterbox.PointsToSource(points[..0], 1080, 1920), [0, 2, 3]);
        Refused<ArgumentException>("shape [2, 2, 1]", () => Letterbox.PointsToSource(points[.., .., ..1], 1080, 1920));
        Letterbox.PointsToSource(points, 1080, 1920, points);
        Holds(points, [2, 2, 3], expected);
    }

    [Fact]
    public void Maps_AreTheUnpaddedPartResized()
    {
        DenseTensor<float> maps = Uniform([2, 160, 160]);
        Assert.Equal(Digest(maps[.., 35..125].Interpolate(108, 192, Interpolation.Bilinear)), Digest(Letterbox.MapsToSource(maps, 108, 192)));
        Assert.Equal(Digest(maps[.., .., 40..120].Interpolate(200, 100, Interpolation.Bilinear)), Digest(Letterbox.MapsToSource(maps, 200, 100)));
        Holds(Letterbox.MapsToSource(maps[..0], 5, 7), [0, 5, 7]);
    }

    [Fact]
    public void MapsAndPoints_AgreeWhenThePaddingEndsInsideACell()
    {
        // Each cell holds the y of its own centre. The photograph lies from 106 to 533 of 640, in cells of 32.
        Tensor<float> heights = ((A(20, 1).To<float>() * 32) + 16).Expand(20, 20);
        Tensor<float> inInput = Letterbox.MapsToSource(heights, 200, 300)[10..^10, 150];
        Tensor<float> inPhoto = Letterbox.PointsToSource(Tensor.Stack([inInput, inInput], axis: 1), 200, 300)[.., 1];
        Assert.Equal(Enumerable.Range(10, 180).Select(row => row + 0.5f), Values(inPhoto), (a, b) => Math.Abs(a - b) < 1e-3);
    }

    [Fact]
    public void Labels_AreTheArgMaxOfTheMaps()
    {
        // Smooth maps with two equal classes, a masked one and a NaN; and noise with its classes last.
        DenseTensor<float> smooth = Uniform([2, 12, 3, 3]).Interpolate(40, 40, Interpolation.Bicubic);
        smooth[.., 7] = smooth[.., 2];
        smooth[1, 5, ..20].Fill(float.NegativeInfinity);
        smooth[0, 9, 20, 20] = NaN;
        foreach (Tensor<float> logits in new[] { smooth, Uniform([33, 31, 5]).Permute(2, 0, 1) })
        {
            foreach ((int height, int width) in new[] { (270, 150), (7, 19), (1, 1) })
            {
                DenseTensor<int> expected = Letterbox.MapsToSource(logits, height, width).ArgMax(-3).To<int>();
                AtEachThreadCount(() => Holds(Letterbox.LabelsToSource(logits, height, width), expected.Dimensions.ToArray(), expected.ToArray()));
            }
        }
    }

    [Fact]
    public void APaddedBatch_LeavesItsPaddingOut()
    {
        var preprocessor = ImagePreprocessor.FromJson("""{"image_processor_type": "DetrImageProcessor", "size": {"shortest_edge": 8, "longest_edge": 16}}""");
        DenseTensor<float> logits = Uniform([3, 6, 6]), expected = logits[.., ..4].Interpolate(20, 30, Interpolation.Bilinear);
        Assert.Equal(Digest(expected), Digest(preprocessor.MapsToSource(logits, 20, 30, 12, 12)));
        Assert.Equal(Digest(expected.ArgMax(0).To<int>()), Digest(preprocessor.LabelsToSource(logits, 20, 30, 12, 12)));
        Refused<ArgumentException>("8 by 12", () => preprocessor.MapsToSource(logits, 20, 30, 12, 11));

        (DenseTensor<float> maps, DenseTensor<int> labels) = (new([3, 20, 30], reverseStride: true), new([20, 30], reverseStride: true));
        AllocatesNothing(() =>
        {
            preprocessor.MapsToSource(logits, 20, 30, 12, 12, maps);
            preprocessor.LabelsToSource(logits, 20, 30, 12, 12, labels);
        });
        Assert.Equal((Digest(expected), Digest(expected.ArgMax(0).To<int>())), (Digest(maps), Digest(labels)));
    }

    [Fact]
    public void MapsThatCannotCoverThePhotograph_AreRefused()
    {
        (ImagePreprocessor crop, DenseTensor<float> maps) = (ImagePreprocessor.CenterCrop(256, 224, Resampling.Nearest), new([2, 7, 7]));
        Refused<ArgumentException>("crops", () => crop.MapsToSource(maps, 300, 400));
        Refused<ArgumentException>("crops", () => crop.LabelsToSource(maps, 300, 400));
        Refused<ArgumentException>("shape [7, 7]", () => Letterbox.LabelsToSource(maps[0, ..], 300, 400));
        Refused<ArgumentException>("shape [0, 7, 7]", () => Letterbox.LabelsToSource(maps[..0], 300, 400));
        Refused<ArgumentException>("shape [2, 7, 0]", () => Letterbox.MapsToSource(maps[.., .., ..0], 300, 400));
        Refused<ArgumentException>("width is 0", () => Letterbox.MapsToSource(maps, 300, 0));
        Refused<ArgumentException>("[2, 3, 4]", () => Letterbox.MapsToSource(maps, 3, 4, maps));
        Refused<ArgumentException>("Permute(0, 3, 1, 2)", () => Letterbox.LabelsToSource(new DenseTensor<float>([1, 64, 64, 2]), 300, 400));
        Refused<ArgumentException>("Permute(2, 0, 1)", () => Letterbox.MapsToSource(new DenseTensor<float>([64, 64, 1]), 300, 400));
        Holds(ImagePreprocessor.Stretch(128, 16, Resampling.Nearest).LabelsToSource(new DenseTensor<float>([150, 32, 4]), 2, 1), [2, 1], 0, 0);
    }
}
