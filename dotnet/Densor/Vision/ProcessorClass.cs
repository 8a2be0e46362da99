namespace Densor.Vision;

/// <summary>An image processor class of transformers 5: its defaults, and the model types that use it.</summary>
/// <param name="Name">What comes before <c>ImageProcessor</c> or <c>FeatureExtractor</c>.</param>
/// <param name="Size">The default <c>size</c>, as a number.</param>
/// <param name="Square">Whether a <c>size</c> that is a number gives both sides, or only the shortest.</param>
/// <param name="Resampling">The default <c>resample</c>.</param>
/// <param name="ModelTypes">The values of <c>model_type</c> in <c>config.json</c> that choose it.</param>
internal sealed record ProcessorClass(string Name, int Size, bool Square, Resampling Resampling, params string[] ModelTypes)
{
    public const int CropSize = 224;

    private static readonly double[] ClipMean = [0.48145466, 0.4578275, 0.40821073], ClipStd = [0.26862954, 0.26130258, 0.27577711];

    public static ProcessorClass ViT { get; } = new(
        "ViT", 224, Square: true, Resampling.TorchBilinear,
        "vit", "clipseg", "dinat", "ijepa", "mgp-str", "swiftformer", "swin", "swinv2", "trocr", "vit_mae", "vit_msn");

    public static ProcessorClass ConvNext { get; } = new(
        "ConvNext", 384, Square: false, Resampling.TorchBicubic, "convnext", "convnextv2", "cvt", "regnet", "resnet");

    public static ProcessorClass Clip { get; } = new(
        "CLIP", 224, Square: false, Resampling.TorchBicubic,
        "clip", "aimv2", "aimv2_vision_model", "altclip", "florence2", "git", "groupvit", "kosmos-2", "metaclip_2", "mlcd", "vipllava", "xclip")
    { Crops = true, Mean = ClipMean, Std = ClipStd };

    public static ProcessorClass Detr { get; } = new("Detr", 800, Square: false, Resampling.TorchBilinear, "detr", "omdet-turbo", "table-transformer")
    { LongestEdge = 1333, Mean = [0.485, 0.456, 0.406], Std = [0.229, 0.224, 0.225] };

    public static ProcessorClass[] All { get; } =
    [
        ViT,
        new("DeiT", 256, Square: true, Resampling.TorchBicubic, "deit") { Crops = true },
        ConvNext,
        Clip with { Name = "Bit", ModelTypes = ["bit", "dinov2", "focalnet", "hiera", "pixio"] },
        Clip,
        new("Siglip", 224, Square: true, Resampling.TorchBicubic, "siglip", "colpali", "gemma3n", "paligemma") { SquareOnlyByDefault = true },
        Detr,
    ];

    /// <summary>Whether it crops the centre by default, to <see cref="CropSize"/>.</summary>
    public bool Crops { get; private init; }

    /// <summary>Whether the default size is a square, although a number in a file gives the shortest edge.</summary>
    public bool SquareOnlyByDefault { get; private init; }

    public int? LongestEdge { get; private init; }

    public double[] Mean { get; private init; } = [0.5];

    public double[] Std { get; private init; } = [0.5];

    public bool IsCalled(string name) => name == Name + "ImageProcessor" || name == Name + "ImageProcessorFast" || name == Name + "FeatureExtractor";
}
