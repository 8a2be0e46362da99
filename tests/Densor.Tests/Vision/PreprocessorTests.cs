using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

/// <summary>Transparency, grey, padding, colour order and bytes, on pixels that can be followed by hand.</summary>
public sealed class PreprocessorTests
{
    private static readonly ImagePreprocessor Detr =
        ImagePreprocessor.FromJson("""{"image_processor_type": "DetrImageProcessor", "size": {"shortest_edge": 8, "longest_edge": 16}, "do_pad": true}""");

    [Fact]
    public void Transparency_IsLaidOnWhite()
    {
        ImagePreprocessor pixels = Unscaled(1, 2);
        Holds(pixels.Run(new byte[,,] { { { 0, 0, 0, 0 }, { 200, 100, 0, 51 } } }.ToTensor()), [1, 3, 1, 2], 255, 244, 255, 224, 255, 204);
        Holds(pixels.Run(new byte[,,] { { { 9, 255 }, { 200, 51 } } }.ToTensor()), [1, 3, 1, 2], 9, 244, 9, 244, 9, 244);
        Holds(pixels.Run(new DenseTensor<byte>([1, 2, 4])), [1, 3, 1, 2], 255, 255, 255, 255, 255, 255);
    }

    [Fact]
    public void Pillow_WeighsColoursByAlpha()
    {
        DenseTensor<byte> image = new byte[,,] { { { 0, 255, 0, 0 }, { 200, 100, 0, 255 } } }.ToTensor();
        Holds<byte>(image.Resize(1, 1, Resampling.PillowBilinear), [1, 1, 4], 199, 99, 0, 128);
        Holds<byte>(image.Resize(1, 1, Resampling.TorchBilinear), [1, 1, 4], 100, 178, 0, 128);
        Assert.Equal(Digest(image), Digest(image.Resize(1, 2, Resampling.PillowBilinear)));
    }

    [Fact]
    public void AScreensPaddingByte_IsRefused_BeforeAnythingIsWritten()
    {
        DenseTensor<byte> screen = Noise([40, 50, 4]);
        screen[.., .., 3].Fill(0);
        var batch = new DenseTensor<float>([2, 3, 5, 5]);
        Refused<ArgumentException>("[.., .., ..3]", () => Unscaled(5, 5).Run([Noise([9, 9, 3]), screen], batch));
        Assert.Equal([0], batch.Buffer.ToArray().Distinct());
        Refused<ArgumentException>("[.., .., ..3]", () => screen.Resize(5, 5, Resampling.PillowBicubic));
        Refused<ArgumentException>("[.., .., ..1]", () => screen[.., .., 2..].Resize(5, 5, Resampling.PillowBicubic));
        Assert.Equal(Digest(screen[.., .., ..3].Resize(5, 5, Resampling.TorchBicubic)), Digest(screen.Resize(5, 5, Resampling.TorchBicubic)[.., .., ..3]));

        // One pixel that shows makes it a picture.
        screen[39, 49, 3] = 1;
        Assert.Equal(255, Unscaled(5, 5).Run(screen)[0, 0, 0, 0]);
    }

    [Fact]
    public void AModelOfOneChannel_GetsOne()
    {
        DenseTensor<byte> grey = new byte[,,] { { { 0 }, { 51 } }, { { 204 }, { 255 } } }.ToTensor();
        const string Settings = """ "size": 2, "image_mean": [0.5], "image_std": [0.5]""";
        var mnist = ImagePreprocessor.FromJson($"{{{Settings}}}");
        Holds(mnist.Run(grey), [1, 1, 2, 2], -1, -0.6f, 0.6f, 1);
        Assert.Equal(3, mnist.Run(Noise([2, 2, 3])).Dimensions[1]);
        Assert.Equal(3, ImagePreprocessor.FromJson($"{{{Settings}, \"do_convert_rgb\": true}}").Run(grey).Dimensions[1]);

        var input = new DenseTensor<float>([1, 1, 2, 2]);
        Unscaled(2, 2).Run(grey, input);
        Holds(input, [1, 1, 2, 2], 0, 51, 204, 255);
        Refused<ArgumentException>("the result has shape [1, 3, 2, 2]", () => mnist.Run(Noise([2, 2, 3]), input));
        Refused<ArgumentException>("different mean or std", () => mnist.WithNormalization([0.1f, 0.2f, 0.3f], [1]).Run(grey, input));
    }

    [Fact]
    public void ABatch_IsPaddedToItsLargest()
    {
        Tensor<byte>[] images = [Noise([20, 30, 3]), Noise([30, 20, 3])];
        (DenseTensor<float> expected, DenseTensor<long> mask) = (new([2, 3, 12, 12]), new([2, 12, 12]));
        Detr.Run(images[0], expected[..1, .., ..8]);
        Detr.Run(images[1], expected[1.., .., .., ..8]);
        mask[0, ..8].Fill(1);
        mask[1, .., ..8].Fill(1);
        Holds(Detr.Run(images), [2, 3, 12, 12], Values(expected));
        Holds(Detr.PixelMask(images), [2, 12, 12], Values(mask));

        var reversed = new DenseTensor<long>([2, 12, 12], reverseStride: true);
        reversed.Fill(7);
        Detr.PixelMask(images, reversed);
        Assert.Equal(Digest(mask), Digest(reversed));
        Holds(ImagePreprocessor.Letterbox(3, 2).PixelMask([Noise([1, 2, 3])]), [1, 3, 2], 0, 0, 1, 1, 0, 0);
    }

    [Fact]
    public void ALargeBatch_IsTheSameOnAnyThreads()
    {
        Tensor<byte>[] images = [.. Enumerable.Range(0, 17).Select(i => InLayout(Noise([60 + i, 90 - i, 1 + (i % 4)]), i))];
        var letterbox = ImagePreprocessor.Letterbox(48, 64);
        string expected = Digest(Tensor.Concat([.. images.Select(image => letterbox.Run(image))]));
        AtEachThreadCount(() => Assert.Equal(expected, Digest(letterbox.Run(images))));
    }

    [Fact]
    public void StatisticsOfBytes_NeedARescaleOfOne()
    {
        ImagePreprocessor plain = ImagePreprocessor.Stretch(1, 1, Resampling.Nearest);
        Refused<ArgumentException>("rescale: 1", () => plain.WithNormalization([123.675f, 116.28f, 103.53f], [58.395f, 57.12f, 57.375f]));
        Refused<ArgumentException>("std is [255]", () => plain.WithNormalization([0], [255]));
        DenseTensor<byte> white = new byte[,,] { { { 255 } } }.ToTensor();
        Holds(plain.WithNormalization([127.5f], [127.5f], rescale: 1).Run(white), [1, 3, 1, 1], 1, 1, 1);
        Holds(plain.WithNormalization([1], [2]).Run(white), [1, 3, 1, 1], 0, 0, 0);
    }

    [Fact]
    public void WithBgr_TakesTheStatisticsInThatOrder()
    {
        DenseTensor<byte> rgb = new byte[,,] { { { 10, 20, 30 } } }.ToTensor();
        ImagePreprocessor plain = ImagePreprocessor.Stretch(1, 1, Resampling.Nearest);
        Holds(plain.WithBgr().WithNormalization([1, 2, 3], [1], rescale: 1).Run(rgb), [1, 3, 1, 1], 29, 18, 7);
        Holds(plain.WithNormalization([1, 2, 3], [1], rescale: 1).WithBgr().WithBgr().Run(rgb), [1, 3, 1, 1], 29, 18, 7);
    }

    [Fact]
    public void Bytes_AreThePixelsThemselves()
    {
        DenseTensor<byte> image = Noise([30, 50, 3]), nhwc = new([1, 8, 10, 3]);
        var letterbox = ImagePreprocessor.Letterbox(8, 10, center: false);
        letterbox.Run(image, nhwc.Permute(0, 3, 1, 2));
        Assert.Equal(Digest(image.Resize(6, 10, Resampling.OpenCvLinear)), Digest(nhwc[0, ..6]));
        Assert.Equal([114], Values(nhwc[0, 6..]).Distinct());
        Refused<ArgumentException>("normalises", () => letterbox.WithNormalization([0.5f], [0.5f]).Run(image, nhwc.Permute(0, 3, 1, 2)));
    }

    [Theory]
    [InlineData(480, 640, 736, 992)]
    [InlineData(640, 480, 992, 736)]
    [InlineData(100, 1000, 128, 1280)]
    [InlineData(1, 1000, 32, 1280)]
    [InlineData(1, 1, 736, 736)]
    [InlineData(736, 784, 736, 768)]
    public void Fit_KeepsTheProportions_ThenRounds(int height, int width, int rows, int columns) =>
        Assert.Equal((rows, columns), ImagePreprocessor.Fit(736, 1280, 32, Resampling.OpenCvLinear).OutputSize(height, width));

    [Fact]
    public void Fit_OnlyResizes()
    {
        DenseTensor<byte> image = Noise([30, 50, 3]), pixels = new([1, 16, 24, 3]);
        ImagePreprocessor.Fit(15, 99, 8, Resampling.PillowBicubic).Run(image, pixels.Permute(0, 3, 1, 2));
        Assert.Equal(Digest(image.Resize(16, 24, Resampling.PillowBicubic)), Digest(pixels));
        Refused<ArgumentException>("multipleOf is 0", () => ImagePreprocessor.Fit(8, 8, 0, Resampling.Nearest));
        Refused<ArgumentException>("stride is -1", () => ImagePreprocessor.Letterbox(8, 8, stride: -1));
    }

    [Fact]
    public void AColumnMadeARow_TakesLinearTime()
    {
        // In quadratic time each of these would take over ten seconds.
        const int Length = 1 << 16;
        var column = new DenseTensor<byte>([Length, 1, 1]);
        column.Fill(51);
        foreach (Resampling resampling in new[] { Resampling.TorchBilinear, Resampling.PillowBilinear, Resampling.OpenCvLinear, Resampling.Nearest })
        {
            byte expected = column.Resize(1, 1, resampling)[0, 0, 0];
            Assert.Equal([expected], column.Resize(1, Length, resampling).Buffer.ToArray().Distinct());
        }

        Refused<ArgumentException>("the limit is", () => Noise([Length, 2, 1]).Resize(2, Length, Resampling.TorchBilinear));
        Refused<ArgumentException>("the limit is", () => ImagePreprocessor.Stretch(2, Length, Resampling.TorchBilinear).Run(Noise([Length, 2, 1])));
    }

    private static ImagePreprocessor Unscaled(int height, int width) =>
        ImagePreprocessor.Stretch(height, width, Resampling.Nearest).WithNormalization([0], [1], rescale: 1);
}
