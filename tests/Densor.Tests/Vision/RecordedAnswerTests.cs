using System.Text.Json.Nodes;
using Densor.Vision;
using static Densor.Tests.Vision.Recorded;

namespace Densor.Tests.Vision;

/// <summary>Against Pillow, torchvision, OpenCV and transformers.</summary>
[Trait("Platforms", "All")]
public sealed class RecordedAnswerTests
{
    [Fact]
    [Trait("Speed", "Slow")]
    public void Resize_DiffersInNoPixel()
    {
        int turn = 0;
        foreach (JsonNode it in Cases("resizes"))
        {
            (DenseTensor<byte> image, int[] size) = (it.Image(), it.Get<int[]>("size"));
            foreach (Resampling resampling in Enum.GetValues<Resampling>())
            {
                Tensor<byte> source = InLayout(image, turn);
                Tensor<byte> result = InLayout(new DenseTensor<byte>([.. size, image.Dimensions[2]]), turn++ / Layouts);
                void Check()
                {
                    result.Fill(7);
                    source.Resize(resampling, result);
                    Assert.True(it["digests"]!.Get<string>($"{resampling}") == Digest(result), $"{resampling}, turn {turn}: {it.ToJsonString()}");
                }

                AtEachUsefulThreadCount(Math.Max(image.Length, result.Length), Check);
            }
        }
    }

    [Fact]
    public void CenterCrop_IsTorchvisions()
    {
        foreach ((int turn, JsonNode it) in Cases("center_crops").Index())
        {
            MatchesInPixels(it, ImagePreprocessor.CenterCrop(it.Get<int>("edge"), it.Get<int>("size"), it.Choice<Resampling>("resampling")), turn);
        }
    }

    [Fact]
    public void Letterbox_IsOpenCvsWithPadding()
    {
        foreach ((int turn, JsonNode it) in Cases("letterboxes").Index())
        {
            MatchesInPixels(it, ImagePreprocessor.Letterbox(it.Get<int[]>("size")[0], it.Get<int[]>("size")[1]), turn);
        }
    }

    [Fact]
    public void Interpolate_IsPyTorchs()
    {
        foreach (JsonNode it in Cases("interpolations"))
        {
            DenseTensor<float> Of<T>() => (it.Image().To<T>() / 64 - 2)
                .Interpolate(it.Get<int[]>("size")[0], it.Get<int[]>("size")[1], it.Choice<Interpolation>("mode"), it.Get<bool>("align")).To<float>();
            DenseTensor<float> result = it.Get<bool>("double") ? Of<double>() : Of<float>();
            Assert.Equal([.. it.Get<int[]>("shape")[..^2], .. it.Get<int[]>("size")], result.Dimensions.ToArray());
            float error = (result.Reshape(-1) - it.Get<float[]>("values").ToTensor()).Abs().Max(0).Item();
            Assert.True(error <= 5e-6, $"{error} in {it.ToJsonString()[..120]}");
        }
    }

    [Fact]
    public void Convert_IsTorchvisions()
    {
        foreach (JsonNode it in Cases("conversions"))
        {
            it.Matches(Boxes.Convert(SomeBoxes(it.Get<int>("count")), it.Choice<BoxFormat>("from"), it.Choice<BoxFormat>("to")));
        }
    }

    [Fact]
    public void Iou_IsTorchvisions() => AtEachThreadCount(() =>
    {
        foreach (JsonNode it in Cases("overlaps"))
        {
            it.Matches(Boxes.Iou(SomeBoxes(it.Get<int[]>("size")[0]).ToDenseTensor(reverseStride: true), SomeBoxes(it.Get<int[]>("size")[1], 99)));
        }
    });

    [Fact]
    public void Nms_IsTorchvisions()
    {
        foreach (JsonNode it in Cases("suppressions"))
        {
            (int count, int classes, double threshold) = (it.Get<int>("count"), it.Get<int>("classes"), it.Get<double>("threshold"));
            Tensor<long>? labels = classes == 1 ? null : Noise([count], 8).Select(label => (label % classes - 2L) << 40).ToArray().ToTensor();
            (Tensor<float> boxes, Tensor<float> scores) = (SomeBoxes(count), Noise([count], 7).To<float>());
            DenseTensor<long> kept = Boxes.Nms(boxes, scores, threshold, labels);
            it.Matches(kept);
            Assert.Equal(kept.Take(5), Values(Boxes.Nms(boxes.ToDenseTensor(reverseStride: true), scores, threshold, labels, maxKept: 5)));
        }
    }

    private static void MatchesInPixels(JsonNode it, ImagePreprocessor preprocessor, int layout)
    {
        Tensor<byte> image = InLayout(it.Image(), layout);
        ImagePreprocessor unscaled = preprocessor.WithNormalization([0], [1], rescale: 1);
        DenseTensor<float> pixels = unscaled.Run(image);
        Assert.True((pixels / 255).Buffer.Span.SequenceEqual(preprocessor.Run(image).Buffer.Span));
        AtEachUsefulThreadCount(Math.Max(image.Length, pixels.Length), () =>
        {
            pixels.Fill(7);
            unscaled.Run(image, pixels);
            it.Matches(pixels.To<byte>());
        });
    }

    /// <summary>A small image stays on one thread anyway, and scripts/test gives each SIMD level a thread count of its own.</summary>
    private static void AtEachUsefulThreadCount(long elements, Action check)
    {
        if (elements < 50_000 || Environment.GetEnvironmentVariable("DENSOR_THREADS") is not null)
        {
            check();
        }
        else
        {
            AtEachThreadCount(check);
        }
    }
}
