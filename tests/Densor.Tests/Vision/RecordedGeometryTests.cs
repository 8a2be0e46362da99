using System.Text.Json.Nodes;
using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

/// <summary>Against the answers that tests/reference/geometry.py recorded. Each case takes the next layout.</summary>
[Trait("Platforms", "All")]
public class RecordedGeometryTests
{
    private static readonly JsonNode[] Answers = [.. File.ReadLines(InCheckout("tests/reference/geometry.jsonl")).Select(line => JsonNode.Parse(line)!)];

    [Fact]
    public void Warp_IsWithinOneOfOpenCv()
    {
        foreach ((int layout, JsonNode it) in Numbered("warp"))
        {
            (int[] size, byte fill) = (it.Get<int[]>("size"), it.Get<byte>("fill"));
            DenseTensor<byte> warped = it.Image().Warp(Rows<double>(it, "matrix", 3), size[0], size[1], fill);
            IsWithinOne(it, warped);

            Tensor<byte> destination = InLayout(new DenseTensor<byte>(warped.Dimensions), layout / 2);
            InLayout(it.Image(), layout).Warp(Rows<double>(it, "matrix", 3).ToDenseTensor(reverseStride: true), fill, destination);
            Assert.Equal(Digest(warped), Digest(destination));
        }
    }

    [Fact]
    public void Yuv_IsWithinOneOfOpenCv_OrOfTheStandard()
    {
        foreach ((int layout, JsonNode it) in Numbered("yuv"))
        {
            int[] halves = [.. it.Get<int[]>("shape").Select(side => (side + 1) / 2)];
            (Tensor<byte> y, Tensor<byte> u, Tensor<byte> v) = (it.Image(), Noise(halves, 1000), Noise(halves, 2000));
            DenseTensor<byte> rgb = Yuv.ToRgb(y, u, v, it.Choice<YuvSpace>("space"));
            IsWithinOne(it, rgb);

            Tensor<byte> pairs = InLayout(Tensor.Stack([u, v], axis: 2), layout), destination = InLayout(new DenseTensor<byte>(rgb.Dimensions), layout);
            Yuv.ToRgb(PlaneInLayout(y, layout), pairs[.., .., 0], pairs[.., .., 1], it.Choice<YuvSpace>("space"), destination);
            Assert.Equal(Digest(rgb), Digest(destination));
        }
    }

    [Fact]
    public void ToGray_IsPillows()
    {
        foreach ((int layout, JsonNode it) in Numbered("gray"))
        {
            it.Matches(it.Image().ToGray());
            Tensor<byte> image = InLayout(it.Image(), layout);
            image.ToGray(image[.., .., ^1..]);
            it.Matches(image[.., .., ^1..]);
        }
    }

    [Fact]
    public void ToHeatMap_IsMatplotlibs()
    {
        foreach ((int layout, JsonNode it) in Numbered("heat"))
        {
            Tensor<float> map = (it.Image().To<float>() * Noise(it.Get<int[]>("shape"), 1000).To<float>() / 7) - 300;
            it.Matches(map.Unsqueeze(0).ToHeatMap());
            Tensor<byte> destination = InLayout(new DenseTensor<byte>([.. map.Dimensions, 3]), layout);
            PlaneInLayout(map, layout).ToHeatMap(destination);
            it.Matches(destination);
        }
    }

    [Fact]
    public void Regions_AreSciPys()
    {
        foreach ((int layout, JsonNode it) in Numbered("regions"))
        {
            Tensor<bool> cells = it.Image().To<int>() < it.Get<int>("level");
            Tensor<int> Repeated(int axis) => Tensor.Arange(0, cells.Dimensions[axis]).FloorDivide(it.Get<int>("block"));
            Tensor<bool> mask = cells[Repeated(0)][.., Repeated(1)];
            var (labels, boxes, areas) = (mask.Length == 0 ? mask : PlaneInLayout(mask, layout)).Regions();
            Assert.Equal(it.Get<string[]>("digests"), new[] { labels, boxes, areas }.Select(part => Digest(part)));
            Assert.Equal([areas.Dimensions[0], 4], boxes.Dimensions);
        }
    }

    [Theory]
    [InlineData("similarity")]
    [InlineData("perspective")]
    public void AFit_ItsInverse_AndItsPoints_AreSciPysAndOpenCvs(string kind)
    {
        foreach ((_, JsonNode it) in Numbered(kind))
        {
            (Tensor<float> from, Tensor<float> to) = (Rows<float>(it, "from", 2), Rows<float>(it, "to", 2).ToDenseTensor(reverseStride: true));
            Tensor<double> matrix = Rows<double>(it, "matrix", 3);
            // OpenCV rounds the products in a perspective's equations to floats.
            IsClose(matrix, kind == "similarity" ? Geometry.FitSimilarity(from, to) : Geometry.FitPerspective(from, to), kind == "similarity" ? 1e-9 : 1e-3);
            IsClose(Rows<double>(it, "inverse", 3), Geometry.Invert(matrix), 1e-9);
            IsClose(Rows<double>(it, "movedHalves", 2), Geometry.Transform(from / 2, matrix).To<double>(), 1e-4);
            if (kind == "perspective")
            {
                IsClose(to.To<double>(), Geometry.Transform(from, Geometry.FitPerspective(from, to)).To<double>(), 2e-7);
            }
        }
    }

    [Fact]
    public void MinAreaRect_HasOpenCvsArea_AndHoldsThePoints_FromTheTopLeftClockwise()
    {
        foreach ((_, JsonNode it) in Numbered("rectangle"))
        {
            Tensor<float> points = Rows<float>(it, "points", 2), corners = Geometry.MinAreaRect(points);
            Tensor<float> sides = Tensor.Concat([corners[1..], corners[..1]]) - corners;
            Assert.Equal(1, (sides[0, ..].Norm(0) * sides[1, ..].Norm(0)).Item() / it.Get<double>("area"), 1e-4);
            Assert.Equal(0, corners.Sum(1).ArgMin(0).Item());
            for (int side = 0; side < 4; side++)
            {
                Tensor<float> along = sides[side, ..].L2Normalize(), offsets = points - corners[side, ..];
                Assert.Equal(0, (along * sides[(side + 1) % 4, ..]).Sum(0).Item(), 1e-2);
                Assert.Equal(0, ((offsets[.., 1] * along[0]) - (offsets[.., 0] * along[1])).Min(0).Item(), 1e-3);
            }
        }
    }

    [Fact]
    public void DrawBoxes_CoversPillowsPixels()
    {
        foreach ((int layout, JsonNode it) in Numbered("outlines"))
        {
            Tensor<byte> image = InLayout(new DenseTensor<byte>(it.Get<int[]>("shape")), layout);
            image.DrawBoxes(Rows<float>(it, "boxes", 4));
            it.Matches(image.Max(2) > 0);
        }
    }

    private static IEnumerable<(int Index, JsonNode Item)> Numbered(string kind)
    {
        JsonNode[] cases = [.. Answers.Where(it => it.Get<string>("kind") == kind)];
        Assert.NotEmpty(cases);
        return cases.Index();
    }

    private static Tensor<T> Rows<T>(JsonNode node, string key, int columns) => node.Get<T[]>(key).ToTensor().Reshape(-1, columns);

    private static Tensor<T> PlaneInLayout<T>(Tensor<T> plane, int layout) => InLayout(plane.Unsqueeze(2), layout).Squeeze(2);

    private static void IsWithinOne(JsonNode node, Tensor<byte> image)
    {
        Tensor<int> differences = image.Flatten()[Slice(step: node.Get<int>("step"))].To<int>() - node.Get<byte[]>("samples").ToTensor().To<int>();
        Assert.True(differences.Abs().Max(0).Item() <= 1, node.ToJsonString());
    }

    private static void IsClose(Tensor<double> expected, Tensor<double> actual, double share)
    {
        Assert.Equal(expected.Dimensions, actual.Dimensions);
        Assert.True(((expected - actual).Abs() <= expected.Abs() * share).AllTrue(), $"{expected}\n{actual}");
    }
}
