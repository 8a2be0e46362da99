using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

public sealed class ImageTests
{
    private static readonly ImagePreprocessor Crop =
        ImagePreprocessor.CenterCrop(24, 30, Resampling.TorchBicubic).WithNormalization([0.485f, 0.456f, 0.406f], [0.229f, 0.224f, 0.225f]);

    [Theory]
    [InlineData(new[] { 8, 8 }, "Unsqueeze(2)")]
    [InlineData(new[] { 1, 8, 8, 3 }, "shape [1, 8, 8, 3], but an image is [height, width, channels]")]
    [InlineData(new[] { 3, 8, 8 }, "channels first")]
    [InlineData(new[] { 8, 8, 5 }, "1 to 4 channels")]
    [InlineData(new[] { 8, 8, 0 }, "1 to 4 channels")]
    [InlineData(new[] { 0, 8, 3 }, "empty")]
    [InlineData(new[] { 1, 1_048_577, 1 }, "at most 1048576")]
    public void WhatIsNoImage_IsRefused(int[] shape, string words)
    {
        var image = new DenseTensor<byte>(shape);
        Refused<ArgumentException>(words, () => image.Resize(4, 4, Resampling.Nearest));
        Refused<ArgumentException>(words, () => Noise([4, 4, 3]).Resize(Resampling.Nearest, image));
        Refused<ArgumentException>(words, () => Crop.Run(image));
    }

    [Fact]
    public void OtherBadArguments_AreRefused()
    {
        DenseTensor<byte> image = Noise([4, 4, 3]);
        Refused<ArgumentException>("height is 0", () => image.Resize(0, 4, Resampling.Nearest));
        Refused<ArgumentException>("width is 2147483647", () => image.Resize(4, int.MaxValue, Resampling.Nearest));
        Refused<ArgumentException>("elements", () => image.Resize(1 << 20, 1 << 20, Resampling.Nearest));
        Refused<ArgumentException>("8 is not a Resampling", () => image.Resize(4, 4, (Resampling)8));
        Refused<ArgumentException>("[5, 5, 3]", () => image.Resize(Resampling.Nearest, Noise([5, 5, 4])));
        Refused<ArgumentException>("[1, 3, 30, 30]", () => Crop.Run(image, new DenseTensor<float>([1, 30, 30, 3])));
        Refused<ArgumentException>("gives floats", () => Crop.Run(image, new DenseTensor<int>([1, 3, 30, 30])));
        Refused<ArgumentException>("at least one image", () => Crop.Run([]));
        Refused<ArgumentException>("std is [1, 0, 1]", () => Crop.WithNormalization([0], [1, 0, 1]));
        Refused<ArgumentException>("mean is [0, 0]", () => Crop.WithNormalization([0, 0], [1]));
        Refused<ArgumentException>("mean is [NaN]", () => Crop.WithNormalization([float.NaN], [1]));
        Refused<ArgumentException>("rescale is 0", () => Crop.WithNormalization([0], [1], 0));
        Refused<ArgumentException>("size is -1", () => ImagePreprocessor.CenterCrop(8, -1, Resampling.Nearest));
    }

    [Fact]
    public void Resize_MayOverlapItsImage()
    {
        DenseTensor<byte> image = Noise([300, 200, 3]), expected = image[..100, ..100].Resize(300, 200, Resampling.PillowBicubic);
        image[..100, ..100].Resize(Resampling.PillowBicubic, image);
        Assert.Equal(Digest(expected), Digest(image));
    }

    [Fact]
    public void Resize_TakesARepeatedRow() => Assert.Equal(
        Digest(Tensor.Stack([.. Enumerable.Repeat(Noise([50, 3]), 40)]).Resize(9, 70, Resampling.TorchLanczos)),
        Digest(Tensor.FromMemory(Noise([50, 3]).Buffer, [40, 50, 3], [0, 3, 1]).Resize(9, 70, Resampling.TorchLanczos)));

    [Fact]
    public void Run_WritesEveryFloatTypeAndLayout()
    {
        DenseTensor<byte> image = Noise([40, 70, 3]);
        DenseTensor<float> expected = Crop.Run(image);
        void Check<T>()
            where T : struct
        {
            for (int layout = 0; layout < Layouts; layout++)
            {
                Tensor<T> destination = InLayout(new DenseTensor<T>([30, 30, 3]), layout).Permute(2, 0, 1)[None];
                Crop.Run(image, destination);
                Assert.Equal(Digest(expected.To<T>()), Digest(destination));
            }
        }

        Check<float>();
        Check<double>();
        Check<Half>();
        Check<BF16>();
    }

    [Fact]
    public void ABatch_IsItsImagesOneByOne()
    {
        Tensor<byte>[] images = [Noise([40, 70, 3]), Noise([9, 5, 1]), Noise([33, 33, 3])];
        string expected = Digest(Tensor.Concat([.. images.Select(image => Crop.Run(image))]));
        Assert.Equal(expected, Digest(Crop.Run(images)));

        // The last image lies where the first result goes.
        var batch = new DenseTensor<float>([3, 3, 30, 30]);
        Tensor<byte> inside = batch.Reinterpret<byte>().Reshape(-1)[..(33 * 33 * 3)].Reshape(33, 33, 3);
        images[2].CopyTo(inside);
        Crop.Run([images[0], images[1], inside], batch);
        Assert.Equal(expected, Digest(batch));

        var unpadded = ImagePreprocessor.FromJson("""{"image_processor_type": "DetrImageProcessor", "do_pad": false}""");
        Refused<ArgumentException>("must have one size", () => unpadded.Run(images));
    }

    [Fact]
    public void IntoADestination_NothingIsAllocated()
    {
        (Tensor<byte> image, Tensor<byte> small) = (Noise([400, 700, 3]), Noise([40, 70, 3]));
        (DenseTensor<float> input, DenseTensor<float> boxes) = (new([1, 3, 30, 30]), SomeBoxes(4));
        var pair = new DenseTensor<float>([2, 3, 30, 30]);
        void Work()
        {
            Crop.Run(image, input);
            Crop.Run([image, small], pair);
            Crop.ToSource(boxes, 400, 700, boxes);
            image.Resize(Resampling.OpenCvLinear, small);
            input.Interpolate(Interpolation.Bilinear, alignCorners: false, input);
            Boxes.Convert(boxes, BoxFormat.Xyxy, BoxFormat.Xywh, boxes);
            Boxes.Iou(boxes, boxes, boxes);
            boxes.Fill(9);
        }

        AllocatesNothing(Work);
    }

    [Theory]
    [InlineData(1, 50_000)]
    [InlineData(1_048_576, 1)]
    public void AThinImage_IsResizedOnlyWhereTheCropKeepsIt(int height, int width)
    {
        // In full, the resized image would have gigabytes.
        var image = new DenseTensor<byte>([height, width, 3]);
        image[Slice(height / 2 - Math.Min(height / 2, 5), height / 2 + 5), Slice(width / 2 - Math.Min(width / 2, 5), width / 2 + 5)].Fill(51);
        foreach (Resampling resampling in Enum.GetValues<Resampling>())
        {
            Assert.Equal([0.2f], ImagePreprocessor.CenterCrop(256, 224, resampling).Run(image).Buffer.ToArray().Distinct());
        }

        Refused<ArgumentException>("would be resized to", () => ImagePreprocessor.FromJson("""{"size": {"shortest_edge": 224}}""").Run(image));
        Assert.Equal(3 * 1333, ImagePreprocessor.FromJson("""{"image_processor_type": "DetrImageProcessor"}""").Run(image).Length, 3.0);
    }

    [Fact]
    public void ThreadsMayShareAPreprocessor()
    {
        Tensor<byte>[] images = [.. Enumerable.Range(0, 8).Select(i => Noise([300 + i, 500, 3]))];
        Assert.Equal(images.Select(image => Digest(Crop.Run(image))), images.AsParallel().AsOrdered().Select(image => Digest(Crop.Run(image))));
    }
}
