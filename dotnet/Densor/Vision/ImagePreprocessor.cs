using Densor.Native;

namespace Densor.Vision;

/// <summary>Turns a photograph into a model's input: resizes, crops or pads, rescales, normalises and lays out, in one pass.</summary>
/// <remarks>It is immutable, so any number of threads may share one.</remarks>
public sealed partial class ImagePreprocessor
{
    private readonly Plan _plan;

    private ImagePreprocessor(Plan plan) => _plan = plan;

    /// <summary>Reads a Hugging Face model's image settings, to give what transformers 5 gives with its default back end.</summary>
    /// <param name="path">The model's folder, its <c>preprocessor_config.json</c>, or the <c>config.json</c> of a timm model.</param>
    /// <param name="resampling">Overrides the file's, as for a model that was trained with Pillow.</param>
    /// <remarks>If the file names no class, <c>config.json</c> beside it does. Failing that, it is ViT's if each of its keys is.</remarks>
    /// <exception cref="NotSupportedException">The class, or a step that it would take, is missing here.</exception>
    /// <exception cref="InvalidDataException">The file is malformed, or is not an image processor's.</exception>
    /// <exception cref="IOException">The file cannot be read.</exception>
    public static ImagePreprocessor Load(string path, Resampling? resampling = null)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        return new(HuggingFace.Load(path, resampling is { } chosen ? Checks.Defined(chosen, nameof(resampling)) : null));
    }

    /// <summary>As <see cref="Load"/>, from the file's text.</summary>
    /// <inheritdoc cref="Load" path="/exception"/>
    public static ImagePreprocessor FromJson(string json, Resampling? resampling = null)
    {
        ArgumentNullException.ThrowIfNull(json);
        return new(HuggingFace.FromJson(json, resampling is { } chosen ? Checks.Defined(chosen, nameof(resampling)) : null));
    }

    /// <summary>Resizes every image to one size, whatever its proportions.</summary>
    /// <exception cref="ArgumentException">A length is not from 1 to 1,048,576.</exception>
    public static ImagePreprocessor Stretch(int height, int width, Resampling resampling) =>
        Resizing(new() { SizeRule = SizeRule.Exactly, Height = Checks.Side(height), Width = Checks.Side(width) }, resampling);

    /// <summary>torchvision's <c>Resize(shortestEdge)</c>, then its <c>CenterCrop(size)</c>, which pads with black if it must.</summary>
    /// <inheritdoc cref="Stretch" path="/exception"/>
    public static ImagePreprocessor CenterCrop(int shortestEdge, int size, Resampling resampling) => Resizing(
        new() { SizeRule = SizeRule.ShortestEdge, ShortestEdge = Checks.Side(shortestEdge) },
        resampling,
        new() { Height = Checks.Side(size), Width = size, CropAnchor = CropAnchor.CentreTiesToEven });

    /// <summary>
    /// Scales both axes by one ratio, so that the shorter side is <paramref name="shortestEdge"/> unless the longer would then pass
    /// <paramref name="longestEdge"/>. Each side is then rounded to the nearest multiple of <paramref name="multipleOf"/>.
    /// </summary>
    /// <remarks>A tie goes to an even number of multiples, and a side has at least one. Nothing is cropped or padded.</remarks>
    /// <inheritdoc cref="Stretch" path="/exception"/>
    public static ImagePreprocessor Fit(int shortestEdge, int longestEdge, int multipleOf, Resampling resampling) => Resizing(
        new() { SizeRule = SizeRule.BetweenEdges, ShortestEdge = Checks.Side(shortestEdge), LongestEdge = Checks.Side(longestEdge), Multiple = Checks.Side(multipleOf) },
        resampling);

    /// <summary>Scales both axes by one ratio to fit a size, and pads the rest, as Ultralytics' <c>LetterBox</c> does.</summary>
    /// <param name="height">The greatest height of the result.</param>
    /// <param name="width">Its greatest width.</param>
    /// <param name="resampling">Whose pixels the resize gives.</param>
    /// <param name="fill">The grey of the padding, which is normalised like the image.</param>
    /// <param name="center">Whether the image lies in the middle, with an odd pixel of padding last, or at the top left.</param>
    /// <param name="stride">If not 0, the padding is only the remainder of a division by this, as with Ultralytics' <c>auto</c>.</param>
    /// <param name="scaleUp">Whether a smaller image is enlarged.</param>
    /// <remarks>A side is rounded to even on a tie.</remarks>
    /// <inheritdoc cref="Stretch" path="/exception"/>
    public static ImagePreprocessor Letterbox(
        int height, int width, Resampling resampling = Resampling.OpenCvLinear, byte fill = 114, bool center = true, int stride = 0, bool scaleUp = true) => Resizing(
        new() { SizeRule = scaleUp ? SizeRule.Within : SizeRule.WithinUnenlarged, Height = Checks.Side(height), Width = Checks.Side(width) },
        resampling,
        new() { Height = height, Width = width, CropAnchor = center ? CropAnchor.Centre : CropAnchor.Start, Stride = stride == 0 ? 0 : Checks.Side(stride) },
        fill);

    /// <summary>The same steps, but ending in <c>(x * rescale - mean) / std</c>. Without this they end in <c>x / 255</c>.</summary>
    /// <exception cref="ArgumentException">
    /// There are not 1 or 3 values, one is not finite, a <paramref name="std"/> or the rescale is zero, or the values are those of bytes and the rescale is not 1.
    /// </exception>
    public ImagePreprocessor WithNormalization(ReadOnlySpan<float> mean, ReadOnlySpan<float> std, double rescale = 1.0 / 255)
    {
        Plan plan = _plan.Normalized(mean, std, rescale);
        Normalization.CheckRange(mean, std, rescale);
        return new(plan with { KeepsGrey = plan.KeepsGrey && mean.Length == 1 && std.Length == 1 });
    }

    /// <summary>The same steps, for a model that takes blue, green and red. Images are still given as RGB.</summary>
    /// <remarks>The first mean and the first std are then blue's, whether they are given before this call or after it.</remarks>
    public ImagePreprocessor WithBgr() => new(_plan with { Bgr = true });

    private static ImagePreprocessor Resizing(Sizing sizing, Resampling resampling, Crop crop = default, byte fill = 0) =>
        new(new Plan { Sizing = sizing, Resampling = Checks.Defined(resampling), Crop = crop }.Filled(fill).Normalized([0], [1], Normalization.ToUnitRange));
}
