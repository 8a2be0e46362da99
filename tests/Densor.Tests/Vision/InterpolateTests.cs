using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

public sealed class InterpolateTests
{
    [Fact]
    public void APhotographWithItsChannelsLast_IsRefused()
    {
        var photo = new DenseTensor<float>([300, 451, 3]);
        Refused<ArgumentException>("Permute(2, 0, 1)", () => photo.Interpolate(100, 150, Interpolation.Bilinear));
        Refused<ArgumentException>("Unsqueeze(-3)", () => photo.Interpolate(Interpolation.Bicubic, false, new DenseTensor<float>([300, 2, 2])));
        Refused<ArgumentException>("Resize", () => new DenseTensor<byte>([32, 32, 4]).Interpolate(9, 9, Interpolation.Nearest));
        Refused<ArgumentException>("Permute(0, 3, 1, 2)", () => new DenseTensor<float>([2, 32, 32, 1]).Interpolate(9, 9, Interpolation.Nearest));

        Assert.Equal([3, 10, 15], photo.Permute(2, 0, 1).Interpolate(10, 15, Interpolation.Bilinear).Dimensions.ToArray());
        Assert.Equal([300, 1, 2, 2], photo.Unsqueeze(-3).Interpolate(2, 2, Interpolation.Bilinear).Dimensions.ToArray());
        foreach (int[] shape in new int[][] { [31, 32, 4], [32, 31, 4], [32, 32, 5] })
        {
            Assert.Equal([shape[0], 2, 2], new DenseTensor<float>(shape).Interpolate(2, 2, Interpolation.Nearest).Dimensions.ToArray());
        }
    }

    [Fact]
    public void Nearest_TakesEveryDType()
    {
        static void Check<T>(T a, T b, T c) => Holds(new[,] { { a, b, c } }.ToTensor().Interpolate(2, 4, Interpolation.Nearest), [2, 4], a, a, b, c, a, a, b, c);
        Check<byte>(1, 2, 3);
        Check<long>(1, 2, 3);
        Check(true, false, true);
        Check<sbyte>(-128, -1, 127);
        Check<ushort>(0, 65535, 2049);
        Check(Half.MinValue, Half.Epsilon, Half.NaN);

        // As floats, these would be rounded, or be signalling NaNs.
        Check(16_777_217, 0x7F80_0001, -1);
        Check(long.MaxValue, 0x7FF0_0000_0000_0001, long.MinValue + 1);
    }

    [Fact]
    public void Interpolate_IsTheSameInEveryLayoutAndThreadCount()
    {
        DenseTensor<float> maps = Noise([5, 70, 90]).To<float>();
        foreach (Interpolation mode in Enum.GetValues<Interpolation>())
        {
            foreach ((int height, int width) in new[] { (301, 250), (9, 11), (3, 5000) })
            {
                string expected = Digest(Tensor.Stack([.. Enumerable.Range(0, 5).Select(map => maps[map, ..].Interpolate(height, width, mode))]));
                AtEachThreadCount(() =>
                {
                    foreach (int layout in new[] { 0, 1, 3, 4, 6 })
                    {
                        Tensor<float> result = InLayout(new DenseTensor<float>([5, height, width]), layout);
                        InLayout(maps, layout).Interpolate(mode, alignCorners: false, result);
                        Assert.Equal(expected, Digest(result));
                    }
                });
            }

            Assert.Equal(Digest(maps.Interpolate(33, 100, mode).To<Half>()), Digest(maps.To<Half>().Interpolate(33, 100, mode)));
        }
    }

    [Fact]
    public void NearestAmongDoubles_RoundsItsPositionsAsPyTorchDoes()
    {
        // 23 * 14 / 46 is 7, but a little less in f32, which PyTorch uses for a small result.
        DenseTensor<double> row = A(1, 14).To<double>();
        Assert.Equal(6, row.Interpolate(82, 46, Interpolation.Nearest)[0, 23]);
        Assert.Equal(7, row.Interpolate(83, 46, Interpolation.Nearest)[0, 23]);
    }

    [Fact]
    public void Interpolate_AtItsEdges()
    {
        Tensor<float> row = new[,] { { 1, float.PositiveInfinity, 1, 1 } }.ToTensor();
        Holds(row.Interpolate(1, 4, Interpolation.Nearest), [1, 4], 1, float.PositiveInfinity, 1, 1);
        Holds(row.Interpolate(1, 4, Interpolation.Bilinear), [1, 4], 1, float.NaN, 1, 1);
        Holds(new DenseTensor<float>([0, 2, 2]).Interpolate(3, 3, Interpolation.Bicubic), [0, 3, 3]);
        Refused<ArgumentException>("To<float>()", () => A(2, 2).Interpolate(3, 3, Interpolation.Bilinear));
        Refused<NotSupportedException>("needs bool, integer or floating-point", () => new DenseTensor<string>([2, 2]).Interpolate(3, 3, Interpolation.Nearest));
        Refused<ArgumentException>("shape [4]", () => row[0, ..].Interpolate(3, 3, Interpolation.Nearest));
        Refused<ArgumentException>("shape [1, 0]", () => row[.., ..0].Interpolate(3, 3, Interpolation.Nearest));
        Refused<ArgumentException>("height", () => row.Interpolate(0, 3, Interpolation.Nearest));
        Refused<ArgumentException>("alignCorners", () => row.Interpolate(3, 3, Interpolation.Nearest, alignCorners: true));
        Refused<ArgumentException>("shape [3]", () => row.Interpolate(Interpolation.Nearest, false, new DenseTensor<float>([3])));
        Refused<ArgumentException>("[3, 0]", () => row.Interpolate(Interpolation.Nearest, false, new DenseTensor<float>([3, 0])));
        Refused<ArgumentException>("[2, 3, 3]", () => row.Interpolate(Interpolation.Nearest, false, new DenseTensor<float>([2, 3, 3])));
    }
}
