using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

public class DrawingTests
{
    private static readonly Tensor<float> TwoBoxes = Rows(4, 10, 40, 60, 80, 100, 40, 150, 80);

    [Fact]
    public void ALabel_StandsOnItsBox_OrMovesIntoThePicture()
    {
        Assert.Equal([9, 23, 61, 81], Extent(Drawn(image => image.DrawBoxes(TwoBoxes[..1], ["cat"]))));
        Assert.Equal([0, 0, 28, 16], Extent(Drawn(image => image.DrawBoxes(Rows(4, -50, -50, 500, 500), ["cat"]))));
        Assert.Equal([132, 23, 160, 51], Extent(Drawn(image => image.DrawBoxes(Rows(4, 150, 40, 155, 50), ["cat"]))));
        Assert.Equal([0, 23, 160, 81], Extent(Drawn(image => image.DrawBoxes(TwoBoxes[..1], [new string('W', 100_000)]))));
    }

    [Fact]
    public void Letters_GrowWithTheImage_AndStandOutFromTheirGround()
    {
        foreach ((int side, int height) in new[] { (200, 16), (1500, 48) })
        {
            var image = new DenseTensor<byte>([side, side, 1]);
            image.DrawBoxes(Rows(4, -50, -50, 5000, 5000), ["I I"]);
            Assert.Equal(height, Extent(image)[3]);
            Tensor<int> label = image[..height, ..(height * 7 / 4), 0].To<int>();
            Tensor<int> letters = ((label - label[0, 0]).Abs() > 70).Regions().Boxes;
            Assert.Equal(2, letters.Dimensions[0]);
            Assert.InRange(letters[0, 3] - letters[0, 1], height * 0.45, height * 0.65);
        }
    }

    [Theory]
    [InlineData("cat", "cat", true)]
    [InlineData("cat 0.98", "cat 0,51", true)]
    [InlineData("class 3 (98%)", "class 3", true)]
    [InlineData("cat 0.98", "dog 0.98", false)]
    [InlineData("class 3", "class 4", false)]
    public void AClass_HasOneColour_WhateverItsScore(string first, string second, bool same)
    {
        Tensor<byte> image = Drawn(image => image.DrawBoxes(TwoBoxes, [first, second]));
        Assert.Equal(same, Digest(image[80, 30, ..]) == Digest(image[80, 120, ..]));
    }

    [Fact]
    public void ManyClasses_AllDiffer()
    {
        Tensor<float> boxes = (Tensor.Arange(0f, 100).Unsqueeze(1) * Rows(4, 6, 0, 6, 0)) + Rows(4, 1, 20, 4, 30);
        var image = new DenseTensor<byte>([32, 600, 3]);
        image.DrawBoxes(boxes, [.. Enumerable.Range(0, 100).Select(number => $"{number}")]);
        Assert.Equal(100, Enumerable.Range(0, 100).Select(number => Digest(image[30, (6 * number) + 1, ..])).Distinct().Count());
    }

    [Fact]
    public void Accents_AreDrawn_HoweverTheyAreEncoded()
    {
        static string Picture(string label) => Digest(Drawn(image => image.DrawBoxes(TwoBoxes[..1], [label])));
        Assert.Equal(Picture("caf\u00e9 \u0141\u00f3d\u017a"), Picture("cafe\u0301 \u0141o\u0301dz\u0301"));
        Assert.NotEqual(Picture("caf\u00e9"), Picture("cafe"));
    }

    [Theory]
    [InlineData("\u732b", "U+732B")]
    [InlineData("\u043a\u043e\u0442", "U+043A")]
    [InlineData("\u0642\u0637", "U+0642")]
    [InlineData("cat \U0001F408", "U+1F408")]
    [InlineData("cat\0", "U+0000")]
    [InlineData(null, "label 1 is null")]
    public void ACharacterThatTheFontLacks_IsNamed(string? label, string words) => DrawsNothing(words, image => image.DrawBoxes(TwoBoxes, ["cat", label!]));

    [Fact]
    public void BoxesOutside_OrNone_LeaveThePicture_AndOthersAreCutOff()
    {
        Assert.Empty(Extent(Drawn(image => image.DrawBoxes(TwoBoxes[..0], []))));
        Assert.Empty(Extent(Drawn(image => image.DrawBoxes(Rows(4, -90, 10, -5, 50, 1e30f, 1e30f, 2e30f, 2e30f), ["a", "b"]))));
        Assert.Equal([0, 9, 51, 100], Extent(Drawn(image => image.DrawBoxes(Rows(4, float.NegativeInfinity, 10, 50, float.MaxValue)))));
        Assert.Equal([9, 39, 61, 81], Extent(Drawn(image => image.DrawBoxes(Rows(4, 60, 80, 10, 40), [""]))));
    }

    [Fact]
    public void BadArguments_AreNamed_AndNothingIsDrawn()
    {
        DrawsNothing("box 1 holds NaN", image => image.DrawBoxes(Rows(4, 1, 1, 9, 9, 1, float.NaN, 9, 9)));
        DrawsNothing("1 labels for 2 boxes", image => image.DrawBoxes(TwoBoxes, ["cat"]));
        DrawsNothing("masks has shape [160, 100]", image => image.DrawMasks(Tensor.Ones<bool>(160, 100)));
        DrawsNothing("labels has shape [2, 100, 160]", image => image.DrawLabels(Tensor.Ones<int>(2, 100, 160)));
        DrawsNothing("opacity is 50", image => image.DrawMasks(Tensor.Ones<bool>(100, 160), 50));
        DrawsNothing("opacity is NaN", image => image.DrawLabels(Tensor.Ones<int>(100, 160), double.NaN));
        DrawsNothing("the pair (1, 2) is outside the 2 points", image => image.DrawPoints(TwoBoxes, [(0, 1), (1, 2)]));
        DrawsNothing("the pair (-1, 0)", image => image.DrawPoints(TwoBoxes, [(-1, 0)]));
        DrawsNothing("points has shape [8]", image => image.DrawPoints(TwoBoxes.Flatten()));
        Refused<ArgumentException>("overlap", () => new DenseTensor<byte>([1, 1, 3]).Expand(100, 160, 3).DrawBoxes(TwoBoxes));
    }

    [Fact]
    public void Masks_AreBlendedByTheOpacity_WithTheEarliestOnTop_AsLabelsAre()
    {
        Tensor<int> labels = Noise([250, 301], 5).To<int>().Remainder(5) - 1;
        Tensor<bool> masks = (labels > 0) & (labels <= Tensor.Arange(1, 4).Reshape(3, 1, 1));
        Tensor<byte> photo = Noise([250, 301, 3]), opaque = photo.ToDenseTensor();
        opaque.DrawLabels(labels, opacity: 1);
        Assert.Equal(Digest(photo[labels <= 0]), Digest(opaque[labels <= 0]));
        Assert.Equal(3, Values(opaque[labels > 0].To<long>().Sum(1)).Distinct().Count());

        AtEachThreadCount(() =>
        {
            Tensor<byte> image = photo.ToDenseTensor();
            image.DrawMasks(masks, opacity: 0.2);
            Assert.Equal(Digest(((photo.To<float>() * 0.8) + (opaque.To<float>() * 0.2)).Round().To<byte>()), Digest(image));
        });
        Assert.Empty(Extent(Drawn(image => image.DrawMasks(Tensor.Ones<bool>(0, 100, 160)))));
        Assert.Empty(Extent(Drawn(image => image.DrawMasks(Tensor.Zeros<bool>(100, 160)))));
    }

    [Fact]
    public void Points_AreDotsThatLinesJoin_UnlessTheyAreMissing()
    {
        Tensor<float> points = Rows(3, 20, 30, 0.9f, 120, 80, 0.8f, float.NaN, 5, 0.1f);
        Tensor<byte> dots = Drawn(image => image.DrawPoints(points, [(0, 2)])), joined = Drawn(image => image.DrawPoints(points, [(0, 1), (1, 1)]));
        Holds((dots.Max(2) > 0).Regions().Boxes, [2, 4], 17, 27, 24, 34, 117, 77, 124, 84);
        Holds((joined.Max(2) > 0).Regions().Boxes, [1, 4], 17, 27, 124, 84);
        Assert.Equal(Values(dots[30, 20, ..]), Values(joined[55, 70, ..]));
        Assert.Equal([0, 0, 0], Values(joined[58, 70, ..]));

        Tensor<byte> objects = Drawn(image => image.DrawPoints(points.Unsqueeze(1)));
        Assert.NotEqual(Values(objects[30, 20, ..]), Values(objects[80, 120, ..]));
        Assert.Equal([0, 27, 24, 34], Extent(Drawn(image => image.DrawPoints(Rows(2, -1e30f, 30, 20, 30), [(0, 1)]))));
        Assert.Empty(Extent(Drawn(image => image.DrawPoints(points[..0]))));
    }

    [Fact]
    public void EveryLayout_AndEveryNumberOfChannels_GetsTheSamePicture()
    {
        static void DrawAll(Tensor<byte> image)
        {
            image.DrawBoxes(TwoBoxes, ["cat", "dog"]);
            image.DrawPoints(TwoBoxes.Reshape(-1, 2), [(0, 3)]);
            image.DrawMasks(Noise([2, 100, 160]) > 200);
        }

        Tensor<byte> rgb = Drawn(DrawAll);
        for (int layout = 0; layout < Layouts; layout++)
        {
            int channels = 1 + (layout % 4);
            Tensor<byte> image = InLayout(new DenseTensor<byte>([100, 160, channels]), layout);
            DrawAll(image);
            Tensor<int> differences = channels < 3 ? image[.., .., ..1].To<int>() - rgb.ToGray() : image[.., .., ..3].To<int>() - rgb;
            Assert.InRange(differences.Abs().MaxAll(), 0, channels < 3 ? 2 : 0);
            if (channels % 2 == 0)
            {
                Assert.Equal(255, image[80, 30, channels - 1]);
                Assert.Equal(0, image[.., .., ^1].MinAll());
            }
        }
    }

    private static Tensor<float> Rows(int columns, params float[] values) => values.ToTensor().Reshape(-1, columns);

    private static DenseTensor<byte> Drawn(Action<Tensor<byte>> draw)
    {
        var image = new DenseTensor<byte>([100, 160, 3]);
        draw(image);
        return image;
    }

    /// <summary>The xyxy box of all that is not black, or nothing.</summary>
    private static long[] Extent(Tensor<byte> image)
    {
        Tensor<long> places = (image.Max(2) > 0).NonZero().Flip(1);
        return places.Length == 0 ? [] : [.. Values(places.Min(0)), .. Values(places.Max(0) + 1)];
    }

    private static void DrawsNothing(string words, Action<Tensor<byte>> draw) =>
        Assert.Empty(Extent(Drawn(image => Refused<ArgumentException>(words, () => draw(image)))));
}
