using System.Text.Json;

namespace Densor.Vision;

/// <summary>Makes of a <c>preprocessor_config.json</c> what its class in transformers 5 makes of it.</summary>
internal sealed class HuggingFace(ConfigFile file, ProcessorClass kind)
{
    /// <summary>The steps that are done here, and those that touch no pixel of a grey or RGB image.</summary>
    private static readonly string[] KnownSteps =
        ["do_resize", "do_center_crop", "do_rescale", "do_normalize", "do_pad", "do_convert_rgb", "do_convert_annotations", "do_reduce_labels"];

    public static ImagePreprocessor Load(string path, Resampling? resampling)
    {
        if (Directory.Exists(path))
        {
            // A model with several kinds of input nests the settings in another file, which transformers prefers.
            string combined = Path.Join(path, "processor_config.json");
            path = File.Exists(combined) && ConfigFile.Read(combined).Nested("image_processor") is not null ? combined : Path.Join(path, "preprocessor_config.json");
        }

        return Read(ConfigFile.Read(path), Path.Join(Path.GetDirectoryName(path), "config.json"), resampling);
    }

    public static ImagePreprocessor FromJson(string json, Resampling? resampling) => Read(ConfigFile.Parse(json, "the configuration"), null, resampling);

    private static ImagePreprocessor Read(ConfigFile file, string? modelPath, Resampling? resampling)
    {
        file = file.Nested("image_processor") ?? file;
        ProcessorClass kind = ClassNamedBy(file) ?? (File.Exists(modelPath) ? ClassOfModel(ConfigFile.Read(modelPath)) : null) ?? ProcessorClass.ViT;
        return new HuggingFace(file, kind).Build(resampling);
    }

    private static ProcessorClass? ClassNamedBy(ConfigFile file)
    {
        ConfigFile? custom = file.Nested("auto_map");
        string? name = file.Text("image_processor_type") ?? custom?["AutoImageProcessor"]?.ToString()
            ?? file.Text("feature_extractor_type") ?? custom?["AutoFeatureExtractor"]?.ToString();
        return name is null ? null : ProcessorClass.All.FirstOrDefault(it => it.IsCalled(name)) ?? throw UnknownClass(file, name);
    }

    private static ProcessorClass? ClassOfModel(ConfigFile model) => ClassNamedBy(model) ?? (model.Text("model_type") is not { } type ? null
        : ProcessorClass.All.FirstOrDefault(it => it.ModelTypes.Contains(type)) ?? throw UnknownClass(model, $"the image processor of model_type {type}"));

    private static NotSupportedException UnknownClass(ConfigFile file, string name) =>
        file.Unsupported($"{name} is not supported; the image processors of {string.Join(", ", ProcessorClass.All.Select(it => it.Name))} are");

    private ImagePreprocessor Build(Resampling? resampling)
    {
        if (file.Keys.FirstOrDefault(IsMissingStep) is { } step)
        {
            throw file.Unsupported($"the step {step} is not supported");
        }

        bool resizes = file.Flag("do_resize") ?? true;
        Framing framing = !resizes ? new(Sizing.Unchanged) : kind == ProcessorClass.ConvNext ? ConvNextResize() : new(Resize());
        if (kind != ProcessorClass.Detr && (file.Flag("do_center_crop") ?? kind.Crops))
        {
            (int height, int width) = Rectangle(file.Needed("crop_size")) ?? (kind.Crops ? (ProcessorClass.CropSize, ProcessorClass.CropSize) : throw file.Invalid("crop_size", "given for do_center_crop"));
            framing = framing with { Crops = [.. framing.Crops, new(height, width)] };
        }

        bool padsByDefault = kind == ProcessorClass.Detr && (file.Flag("pad_and_return_pixel_mask") ?? true);
        if (kind != ProcessorClass.ConvNext && (file.Flag("do_pad") ?? padsByDefault))
        {
            framing = framing with { Padded = Rectangle("pad_size") };
        }

        Resampling chosen = resampling ?? (resizes ? Resample() : kind.Resampling);
        return new(framing, Checks.Defined(chosen, nameof(resampling)), Normalize());
    }

    private bool IsMissingStep(string key) => key == "size_divisor"
        || (key.StartsWith("do_", StringComparison.Ordinal) && !KnownSteps.Contains(key) && file[key]?.ValueKind != JsonValueKind.False);

    private Resampling Resample() => file.Number(file.Needed("resample")) switch
    {
        null => kind.Resampling,
        0 => Resampling.Nearest,
        1 => Resampling.TorchLanczos,
        2 => Resampling.TorchBilinear,
        3 => Resampling.TorchBicubic,
        4 => throw file.Unsupported("resample 4, Pillow's BOX, is not supported"),
        5 => throw file.Unsupported("resample 5, Pillow's HAMMING, is not supported"),
        _ => throw file.Invalid("resample", "one of Pillow's codes, from 0 to 5"),
    };

    private SizeRule Resize()
    {
        if (kind == ProcessorClass.Clip && file.Flag("use_square_size") == true)
        {
            return Sizing.Exactly(kind.Size, kind.Size);
        }

        if (file.Nested("size") is { } size)
        {
            return size.Keys.Order(StringComparer.Ordinal).ToArray() switch
            {
                ["height", "width"] => Sizing.Exactly(size.Side("height"), size.Side("width")),
                ["shortest_edge"] => Sizing.ShortestEdge(size.Side("shortest_edge")),
                ["longest_edge", "shortest_edge"] => Sizing.BetweenEdges(size.Side("shortest_edge"), size.Side("longest_edge")),
                ["max_height", "max_width"] => Sizing.Within(size.Side("max_height"), size.Side("max_width"), Math.Floor),
                ["longest_edge"] or ["max_pixels", "min_pixels"] => throw file.Unsupported($"a size of {string.Join(" and ", size.Keys)} alone is not supported"),
                _ => throw file.Invalid("size", "height and width, shortest_edge with or without longest_edge, or max_height and max_width"),
            };
        }

        if (Rectangle(kind == ProcessorClass.Detr ? "size" : file.Needed("size")) is not (int height, int width))
        {
            return kind.Square ? Sizing.Exactly(kind.Size, kind.Size) : Edges(kind.Size, kind.LongestEdge);
        }

        bool square = kind != ProcessorClass.Detr && (file.Flag("default_to_square") ?? (kind.Square && !kind.SquareOnlyByDefault));
        return square || file["size"]?.ValueKind == JsonValueKind.Array ? Sizing.Exactly(height, width)
            : Edges(height, kind == ProcessorClass.Detr && file[file.Needed("max_size")] is not null ? file.Side("max_size") : kind.LongestEdge);
    }

    private static SizeRule Edges(int shortest, int? longest) => longest is null ? Sizing.ShortestEdge(shortest) : Sizing.BetweenEdges(shortest, longest.Value);

    /// <summary>Below its default size, ConvNext keeps <c>crop_pct</c> of the shortest edge. From there on it stretches.</summary>
    private Framing ConvNextResize()
    {
        int edge = file[file.Needed("size")] is null ? kind.Size : file.Nested("size")?.Side("shortest_edge") ?? file.Side("size");
        if (edge >= kind.Size)
        {
            return new(Sizing.Exactly(edge, edge));
        }

        double resized = Math.Floor(edge / (file.Number(file.Needed("crop_pct")) ?? 0.875));
        return resized is >= 1 and <= Checks.MaxSide ? new(Sizing.ShortestEdge((int)resized), new Crop(edge, edge))
            : throw file.Invalid("crop_pct", "a fraction above 0, such as 0.875");
    }

    private (int Height, int Width)? Rectangle(string key) => file.Nested(key) is { } size ? (size.Side("height"), size.Side("width")) : file.Numbers(key) switch
    {
        null => null,
        [double side] => (file.Side(key, side), (int)side),
        [double height, double width] => (file.Side(key, height), file.Side(key, width)),
        _ => throw file.Invalid(key, "a number, a height and a width, or an object"),
    };

    private Normalization Normalize()
    {
        bool normalizes = file.Flag("do_normalize") ?? true;
        float[] Terms(string key, double[] byDefault, float neutral) => normalizes ? [.. (file.Numbers(file.Needed(key)) ?? byDefault).Select(it => (float)it)] : [neutral];
        double rescale = file.Flag("do_rescale") ?? true ? file.Number(file.Needed("rescale_factor")) ?? 1.0 / 255 : 1;
        try
        {
            return new(Terms("image_mean", kind.Mean, 0), Terms("image_std", kind.Std, 1), rescale);
        }
        catch (ArgumentException failure)
        {
            throw failure.ParamName switch
            {
                "mean" => file.Invalid("image_mean", "1 or 3 finite numbers"),
                "std" => file.Invalid("image_std", "1 or 3 finite numbers that are not zero"),
                _ => file.Invalid("rescale_factor", "finite and not zero"),
            };
        }
    }
}
