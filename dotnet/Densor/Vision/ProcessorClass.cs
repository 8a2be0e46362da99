namespace Densor.Vision;

/// <summary>A <c>size</c> of transformers. One of its forms has values, and the other lengths are 0.</summary>
internal readonly record struct SizeSetting(int Height = 0, int Width = 0, int ShortestEdge = 0, int LongestEdge = 0, int MaxHeight = 0, int MaxWidth = 0);

/// <summary>What a class makes of its <c>size</c>.</summary>
internal enum ResizeStep
{
    /// <summary>It never resizes.</summary>
    None,

    /// <summary>The base class's: any form of size but a <c>longest_edge</c> alone.</summary>
    Common,

    /// <summary>A shortest edge and <c>crop_pct</c>.</summary>
    ConvNext,

    /// <summary>As <see cref="Common"/>, but for a <c>shortest_edge</c> alone.</summary>
    Detr,

    /// <summary>As <see cref="Detr"/>, with edges rounded down to a multiple of 16.</summary>
    Yolos,

    /// <summary>As <see cref="Detr"/>, rounded up to a multiple of <c>size_divisor</c>.</summary>
    Mask2Former,

    /// <summary>A height and a width, with <c>keep_aspect_ratio</c> and <c>ensure_multiple_of</c>.</summary>
    Dpt,

    /// <summary>A longest edge.</summary>
    Sam,
}

/// <summary>What a class makes of <c>do_pad</c>.</summary>
internal enum PadStep
{
    /// <summary>It never pads.</summary>
    None,

    /// <summary>Zeros up to <c>pad_size</c>, or else to the largest of the batch.</summary>
    Common,

    /// <summary>The same, whatever <c>do_pad</c> says.</summary>
    Always,

    /// <summary>Zeros all around, to a multiple of <c>size_divisor</c>.</summary>
    Dpt,

    /// <summary>The mirror image, past a multiple of <c>size_divisor</c>.</summary>
    Swin2SR,

    /// <summary>To a square before the resize, which is not supported.</summary>
    Llava,
}

/// <summary>An image processor class of transformers 5: its defaults, and the keys that it reads. Its own are those of ViT.</summary>
/// <param name="Name">What comes before <c>ImageProcessor</c> or <c>FeatureExtractor</c>.</param>
/// <param name="ModelTypes">The values of <c>model_type</c> in <c>config.json</c> that choose it, with spaces between.</param>
internal sealed record ProcessorClass(string Name, string ModelTypes)
{
    public SizeSetting Size { get; init; } = new(224, 224);

    /// <summary>The default <c>default_to_square</c>: whether a <c>size</c> that is a number gives both sides, or only the shortest.</summary>
    public bool Square { get; init; } = true;

    public Resampling Resampling { get; init; } = Resampling.TorchBilinear;

    public ResizeStep Resize { get; init; } = ResizeStep.Common;

    /// <summary>Whether it resizes after the rescale.</summary>
    public bool ResizesFloats { get; init; }

    /// <summary>The default <c>do_center_crop</c>, or null if it does not read that key.</summary>
    public bool? Crops { get; init; } = false;

    public int? CropSize { get; init; }

    /// <summary>The default <c>do_normalize</c>, or null if it does not read that key.</summary>
    public bool? Normalizes { get; init; } = true;

    public (double[] Mean, double[] Std) Statistics { get; init; } = ([0.5], [0.5]);

    /// <summary>The default <c>do_flip_channel_order</c>, or null if it does not read that key.</summary>
    public bool? Flips { get; init; }

    /// <summary>The default <c>do_convert_rgb</c>.</summary>
    public bool ConvertsToRgb { get; init; }

    public PadStep Pad { get; init; } = PadStep.Common;

    /// <summary>The default <c>do_pad</c>.</summary>
    public bool Pads { get; init; }

    public int? PadSize { get; init; }

    /// <summary>The keys of older files that it still reads: <c>max_size</c>, <c>pad_and_return_pixel_mask</c>, <c>rescale</c> or <c>use_square_size</c>.</summary>
    public string[] OldKeys { get; init; } = [];

    public bool IsCalled(string name) => name == Name + "ImageProcessor" || name == Name + "ImageProcessorFast" || name == Name + "FeatureExtractor";

    public bool Serves(string modelType) => ModelTypes.Split(' ').Contains(modelType);

    /// <summary>Another class with the same defaults.</summary>
    public ProcessorClass As(string name, string modelTypes) => this with { Name = name, ModelTypes = modelTypes };
}
