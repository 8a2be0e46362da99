using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

/// <summary>The edges of warps, fits, colours and regions.</summary>
public class GeometryTests
{
    private static readonly Tensor<double> Identity = Matrix(1, 0, 0, 0, 1, 0);
    private static readonly Tensor<float> Square = Points(0, 0, 10, 0, 10, 10, 0, 10);

    [Fact]
    public void AWarpByWholePixels_MovesThemUnchanged_InEveryLayout()
    {
        for (int layout = 0; layout < Layouts * 4; layout++)
        {
            Tensor<byte> image = InLayout(Noise([21, 34, 1 + (layout / Layouts)]), layout);
            Assert.Equal(Digest(image), Digest(image.Warp(Identity, 21, 34)));
            Assert.Equal(Digest(image.Transpose(0, 1).Flip(1)), Digest(image.Warp(Matrix(0, -1, 20, 1, 0, 0), 34, 21)));
            Assert.Equal(Digest(image.Pad(0, 2, 1, 9).Pad(1, 3, 4, 9)), Digest(image.Warp(Matrix(1, 0, 3, 0, 1, 2), 24, 41, fill: 9)));
        }
    }

    [Fact]
    public void AWarp_BlendsTheEdgeWithTheFill_AndTakesAMatrixOfAnyScale()
    {
        Tensor<byte> image = Tensor.Full<byte>([1, 2, 1], 200);
        foreach (double scale in new[] { 1, -1, 1e-60, 1e60 })
        {
            Holds<byte>(image.Warp(Matrix(1, 0, 0.5, 0, 1, 0, 0, 0, 1) * scale, 1, 4, fill: 10), [1, 4, 1], 105, 200, 105, 10);
        }

        Holds<byte>(image.Warp(Matrix(1, 0, 1e300, 0, 1, 0), 1, 2, fill: 10), [1, 2, 1], 10, 10);
    }

    [Fact]
    public void APixelOnTheHorizon_IsTheFill()
    {
        Tensor<double> toImage = Matrix(0, 1, 0, 1, 0, 0, -0.5, 0, 1);
        Tensor<byte> row = Tensor.Full<byte>([3, 3, 1], 200).Warp(Geometry.Invert(toImage), 1, 4, fill: 7);
        Holds<byte>(row, [1, 4, 1], 200, 200, 7, 7);
    }

    [Fact]
    public void AWarp_IsTheSameOnAnyThreads_AndOntoItsOwnImage()
    {
        Tensor<double> matrix = Matrix(0.9, 0.3, -20, -0.2, 1.1, 15, 1e-4, 2e-4, 1);
        string expected = Digest(Noise([150, 300, 3]).Warp(matrix, 150, 300));
        AtEachThreadCount(() =>
        {
            DenseTensor<byte> image = Noise([150, 300, 3]);
            image.Warp(matrix, 0, image);
            Assert.Equal(expected, Digest(image));
        });
    }

    [Fact]
    public void AWarp_ReadsNothingPastItsImage()
    {
        using var memory = new GuardedMemory(27);
        Tensor<byte> image = memory.Tensor.Reinterpret<byte>().Reshape(6, 6, 3);
        Noise([6, 6, 3]).CopyTo(image);
        Tensor<double> enlarge = Matrix(4, 0, 4, 0, 4, 4);
        foreach (Tensor<byte> view in new[] { image, image.Flip(0), image.Flip(1).Flip(2), image.Reshape(3, 6, 6).Permute(1, 2, 0) })
        {
            Assert.Equal(Digest(view.ToDenseTensor().Warp(enlarge, 32, 32)), Digest(view.Warp(enlarge, 32, 32)));
        }
    }

    [Fact]
    public void ABadMatrix_IsRefused_AndTheDestinationIsKept()
    {
        DenseTensor<byte> image = Noise([4, 5, 3]), destination = Noise([2, 2, 3]);
        (string Words, Tensor<double> Matrix)[] faults =
        [
            ("singular", Matrix(1, 2, 3, 2, 4, 5)),
            ("singular", Matrix(0, 0, 0, 0, 0, 0)),
            ("singular", Matrix(1, 2, 3, 4, 5, 6, 7, 8, 9) * 0.1),
            ("NaN", Matrix(1, 0, double.NaN, 0, 1, 0)),
            ("infinity", Matrix(1, 0, 0, 0, 1, 0, 0, 0, double.PositiveInfinity)),
            ("[3, 2]", Identity.Transpose(0, 1)),
        ];
        foreach ((string words, Tensor<double> matrix) in faults)
        {
            Refused<ArgumentException>(words, () => image.Warp(matrix, 0, destination));
            Refused<ArgumentException>(words, () => Geometry.Invert(matrix));
        }

        Assert.Equal(Digest(Noise([2, 2, 3])), Digest(destination));
        Refused<ArgumentException>("NaN", () => Geometry.Transform(Square, Identity * double.NaN));
        Refused<ArgumentException>("height is 0", () => image.Warp(Identity, 0, 5));
        Refused<ArgumentException>("[2, 2, 1]", () => image.Warp(Identity, 0, destination[.., .., ..1]));
    }

    [Fact]
    public void ASmallScaleWithALargeShift_IsNotSingular() =>
        Holds(Geometry.Invert(Matrix(1.0 / (1 << 30), 0, 1e6, 0, 2, 0)), [2, 3], 1 << 30, 0, -1e6 * (1 << 30), 0, 0.5, 0);

    [Fact]
    public void ASimilarity_FitsCollinearPoints_ButNotOnePointRepeated()
    {
        Holds(Geometry.FitSimilarity(Points(0, 0, 1, 0, 2, 0), Points(5, 5, 5, 7, 5, 9)), [2, 3], 0, -2, 5, 2, 0, 5);
        Refused<ArgumentException>("two distinct points", () => Geometry.FitSimilarity(Points(0.1f, 3, 0.1f, 3, 0.1f, 3), Square[..3]));
        Refused<ArgumentException>("from has 4 points, but to has 3", () => Geometry.FitSimilarity(Square, Square[..3]));
        Refused<ArgumentException>("point 1 of to is not finite", () => Geometry.FitSimilarity(Square[..2], Points(0, 0, float.NaN, 1)));
        Refused<ArgumentException>("from is empty", () => Geometry.FitSimilarity(Square[..0], Square[..0]));
        Refused<ArgumentException>("[count, 2]", () => Geometry.FitSimilarity(Square.Flatten(), Square));
    }

    [Fact]
    public void APerspective_RefusesAnyThreeCollinearPoints_AlsoAfterRounding()
    {
        Tensor<float> flat = Points(100.1f, 0.3f, 100.2f, 0.6f, 100.3f, 0.9f, 0, 50);
        for (int turn = 0; turn < 4; turn++)
        {
            Tensor<float> turned = Tensor.Concat([flat[turn..], flat[..turn]]);
            Refused<ArgumentException>("of from are collinear", () => Geometry.FitPerspective(turned, Square));
            Refused<ArgumentException>("of to are collinear", () => Geometry.FitPerspective(Square, turned));
        }

        Refused<ArgumentException>("repeated", () => Geometry.FitPerspective(Points(0, 0, 0, 0, 1, 5, 7, 2), Square));
        Refused<ArgumentException>("exactly 4", () => Geometry.FitPerspective(Square[..3], Square[..3]));
    }

    [Fact]
    public void APerspective_FitsWhereTheOriginIsOnItsHorizon_AndFarFromTheOrigin()
    {
        Tensor<float> from = Points(1, 0, 2, 0, 2, 2, 1, 2), to = Points(1, 0, 0.5f, 0, 0.5f, 1, 1, 2), far = Square + 100_000;
        Assert.Equal(Values(to), Values(Geometry.Transform(from, Geometry.FitPerspective(from, to))));
        Assert.Equal(Values(from + 1), Values(Geometry.Transform(far, Geometry.FitPerspective(far, from + 1))));
    }

    [Fact]
    public void Transform_TakesAnyCount_InPlace_AndPassesNaNOn()
    {
        Tensor<float> points = A(1000, 2).To<float>();
        Geometry.Transform(points, Matrix(0, 1, 0, 1, 0, 0), points.Flip(0));
        Assert.Equal(Values(A(1000, 2).To<float>().Flip(0).Flip(1)), Values(points));
        Holds(Geometry.Transform(Square[..0], Identity), [0, 2]);
        Holds(Geometry.Transform(Points(float.NaN, 1, 2, 3), Identity), [2, 2], float.NaN, float.NaN, 2, 3);
    }

    [Fact]
    public void MinAreaRect_OfFewOrCollinearPoints_HasNoArea()
    {
        Holds(Geometry.MinAreaRect(Points(3, 4, 3, 4, 3, 4)), [4, 2], 3, 4, 3, 4, 3, 4, 3, 4);
        Holds(Geometry.MinAreaRect(Points(5, 2, 1, 2, 3, 2, 5, 2)), [4, 2], 1, 2, 5, 2, 5, 2, 1, 2);
        Holds(Geometry.MinAreaRect(Points(2, 5, 2, 1, 2, 3)), [4, 2], 2, 1, 2, 1, 2, 5, 2, 5);
        Holds(Geometry.MinAreaRect(Points(2, 2, 0, 0, 1, 1)), [4, 2], 0, 0, 2, 2, 2, 2, 0, 0);
        Refused<ArgumentException>("empty", () => Geometry.MinAreaRect(Square[..0]));
        Refused<ArgumentException>("not finite", () => Geometry.MinAreaRect(Square / 0));
    }

    [Fact]
    public void MinAreaRect_OfAGridOfPixels_IsItsCorners() =>
        Holds(Geometry.MinAreaRect(Tensor.Ones<bool>(4, 9).NonZero().Flip(1).To<float>()), [4, 2], 0, 0, 8, 0, 8, 3, 0, 3);

    [Fact]
    public void ACheckerboard_IsOneRegion_AndAnEmptyMaskHasNone()
    {
        Tensor<bool> board = (Tensor.Arange(0, 401).Unsqueeze(1) + Tensor.Arange(0, 640)).Remainder(2).Equal(0);
        AtEachThreadCount(() =>
        {
            var (labels, boxes, areas) = board.Regions();
            Assert.Equal(Digest(board.To<int>()), Digest(labels));
            Holds(boxes, [1, 4], 0, 0, 640, 401);
            Holds(areas, [1], 401 * 320);
        });

        var none = Tensor.Zeros<bool>(2, 3).Regions();
        Holds(none.Labels, [2, 3], 0, 0, 0, 0, 0, 0);
        Holds(none.Boxes, [0, 4]);
        Holds(none.Areas, [0]);
        Refused<ArgumentException>("[height, width]", () => board.Unsqueeze(2).Regions());
    }

    [Fact]
    public void AHeatMap_TakesItsRangeFromTheFiniteValues()
    {
        byte[] darkest = [0, 0, 3], brightest = [252, 254, 164];
        float[] values = [float.NaN, float.NegativeInfinity, float.MinValue, 0, float.MaxValue, float.PositiveInfinity];
        Holds<byte>(values.ToTensor().Unsqueeze(0).ToHeatMap(), [1, 6, 3], [0, 0, 0, .. darkest, .. darkest, 187, 55, 84, .. brightest, .. brightest]);
        Holds(Tensor.Full([1, 1], 5f).ToHeatMap(), [1, 1, 3], darkest);
        Holds<byte>(Tensor.Full([1, 1], float.NaN).ToHeatMap(), [1, 1, 3], 0, 0, 0);
        Refused<ArgumentException>("[2, 3, 3]", () => Tensor.Zeros<float>(2, 3, 3).ToHeatMap());
        Refused<ArgumentException>("[0, 3]", () => Tensor.Zeros<float>(0, 3).ToHeatMap());
    }

    [Fact]
    public void ChromaOfAnotherSize_IsRefused()
    {
        Tensor<byte> y = Noise([5, 7]), half = Noise([3, 4]);
        Refused<ArgumentException>("u has shape [2, 3], but in 4:2:0 a y of [5, 7] needs [3, 4]", () => Yuv.ToRgb(y, half[..2, ..3], half, YuvSpace.Bt601));
        Refused<ArgumentException>("v has shape [5, 7]", () => Yuv.ToRgb(y, half, y, YuvSpace.Bt601));
        Refused<ArgumentException>("y has shape [35]", () => Yuv.ToRgb(y.Flatten(), half, half, YuvSpace.Bt601));
        Refused<ArgumentException>("YuvSpace", () => Yuv.ToRgb(y, half, half, (YuvSpace)3));
    }

    private static Tensor<double> Matrix(params double[] values) => values.ToTensor().Reshape(-1, 3);

    private static Tensor<float> Points(params float[] values) => values.ToTensor().Reshape(-1, 2);
}
