using Densor.Native;

namespace Densor.Vision;

/// <summary>Makes of a <c>preprocessor_config.json</c> what its class in transformers 5 makes of it. A key that the class ignores is ignored.</summary>
internal sealed class ProcessorReader(ConfigFile file, ProcessorClass kind)
{
    public Plan Read(Resampling? resampling)
    {
        bool resizes = kind.Resize != ResizeStep.None && (file.Flag("do_resize") ?? true);
        bool rescales = OldFlag("rescale") ?? file.Flag("do_rescale") ?? true;
        Plan plan = resizes ? Resize() : default;
        plan.Resampling = resampling ?? (resizes ? Resample() : kind.Resampling);
        plan.ResizesFloats = kind.ResizesFloats && resizes && rescales;
        plan.Bgr = Does("do_flip_channel_order", kind.Flips);
        plan.KeepsGrey = IsForOneChannel("image_mean") && IsForOneChannel("image_std") && !(file.Flag("do_convert_rgb") ?? kind.ConvertsToRgb);
        if (Does("do_center_crop", kind.Crops))
        {
            (int height, int width) = file.Rectangle(file.Needed("crop_size")) ?? Square(kind.CropSize) ?? throw file.Invalid("crop_size", "given for do_center_crop");
            plan.SecondCrop = new() { Height = height, Width = width };
        }

        (plan.InputPadding, (plan.PaddedHeight, plan.PaddedWidth)) = Pad();
        bool normalizes = Does("do_normalize", kind.Normalizes);
        (string, double[]) Statistic(string key, double[] byDefault, double neutral) => (key, normalizes ? file.Numbers(file.Needed(key)) ?? byDefault : [neutral]);
        double rescale = rescales ? file.Number(file.Needed("rescale_factor")) ?? Normalization.ToUnitRange : 1;
        return plan.Normalized(file, Statistic("image_mean", kind.Statistics.Mean, 0), Statistic("image_std", kind.Statistics.Std, 1), rescale);
    }

    private static (int Height, int Width)? Square(int? side) => side is { } length ? (length, length) : null;

    /// <summary>Whether a step runs. Its default is null if the class lacks it.</summary>
    private bool Does(string key, bool? byDefault) => byDefault is { } usually && (file.Flag(key) ?? usually);

    private bool? OldFlag(string key) => kind.OldKeys.Contains(key) ? file.Flag(key) : null;

    /// <summary>A bare number serves any count of channels, but a list has one for each.</summary>
    private bool IsForOneChannel(string key) => file.IsList(key) && file.Numbers(key) is [_];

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

    /// <summary>A plan that only resizes, with the crop that is part of ConvNext's resize.</summary>
    private Plan Resize()
    {
        SizeSetting size = Size();
        return kind.Resize == ResizeStep.ConvNext ? ConvNextResize(size.ShortestEdge) : new()
        {
            Sizing = kind.Resize switch
            {
                ResizeStep.Sam => size.LongestEdge > 0 ? new() { SizeRule = SizeRule.LongestEdge, LongestEdge = size.LongestEdge } : throw Lacks("longest_edge"),
                ResizeStep.Dpt => DptSizing(size),
                ResizeStep.Yolos when size.LongestEdge > 0 => CommonSizing(size) with { SizeRule = SizeRule.YolosEdges, Multiple = 16, SizeRounding = SizeRounding.Down },
                ResizeStep.Mask2Former when file.Number("size_divisor") != 0 =>
                    CommonSizing(size) with { Multiple = file.SideOr("size_divisor", 32), SizeRounding = SizeRounding.Up },
                _ => CommonSizing(size),
            },
        };
    }

    private SizeSetting Size()
    {
        if (OldFlag("use_square_size") == true)
        {
            return new(kind.Size.ShortestEdge, kind.Size.ShortestEdge);
        }

        if (file.Nested("size") is { } size)
        {
            return size.Keys.Take(3).Order(StringComparer.Ordinal).ToArray() switch
            {
                ["height", "width"] => new(size.Side("height"), size.Side("width")),
                ["shortest_edge"] => new(ShortestEdge: size.Side("shortest_edge")),
                ["longest_edge"] => new(LongestEdge: size.Side("longest_edge")),
                ["longest_edge", "shortest_edge"] => new(ShortestEdge: size.Side("shortest_edge"), LongestEdge: size.Side("longest_edge")),
                ["max_height", "max_width"] => new(MaxHeight: size.Side("max_height"), MaxWidth: size.Side("max_width")),
                ["max_pixels", "min_pixels"] => throw file.Unsupported("a size of min_pixels and max_pixels is not supported"),
                _ => throw file.Invalid("size", "height and width, shortest_edge, longest_edge or both, or max_height and max_width"),
            };
        }

        return kind.OldKeys.Contains("max_size") ? SizeWithMaxSize() : file.Rectangle(file.Needed("size")) switch
        {
            null => kind.Size,
            (int height, int width) when file.IsList("size") || (file.Flag("default_to_square") ?? kind.Square) => new(height, width),
            (int edge, _) => new(ShortestEdge: edge),
        };
    }

    /// <summary>DETR reads <c>max_size</c> only beside a <c>size</c>. Mask2Former reads it alone too, but beside one it has no default.</summary>
    private SizeSetting SizeWithMaxSize()
    {
        bool mask2Former = kind.Resize == ResizeStep.Mask2Former;
        return file.Rectangle("size") switch
        {
            null => mask2Former && file.Has("max_size") ? kind.Size with { LongestEdge = file.Side("max_size") } : kind.Size,
            (int height, int width) when file.IsList("size") => new(height, width),
            (int edge, _) => new(ShortestEdge: edge, LongestEdge: file.SideOr("max_size", mask2Former ? null : kind.Size.LongestEdge)),
        };
    }

    private Sizing CommonSizing(SizeSetting size) => size switch
    {
        { Height: > 0 } => new() { SizeRule = SizeRule.Exactly, Height = size.Height, Width = size.Width },
        { MaxHeight: > 0 } => new() { SizeRule = SizeRule.WithinTruncated, Height = size.MaxHeight, Width = size.MaxWidth },
        { ShortestEdge: 0 } => throw file.Unsupported($"a size of longest_edge alone is not supported for {kind.Name}"),
        { LongestEdge: > 0 } => new() { SizeRule = SizeRule.DetrEdges, ShortestEdge = size.ShortestEdge, LongestEdge = size.LongestEdge },
        _ => kind.Resize == ResizeStep.Common ? new() { SizeRule = SizeRule.ShortestEdge, ShortestEdge = size.ShortestEdge } : throw Lacks("longest_edge"),
    };

    private Sizing DptSizing(SizeSetting size) => size.Height == 0 ? throw Lacks("height") : new()
    {
        SizeRule = file.Flag("keep_aspect_ratio") == true ? SizeRule.DptProportional : SizeRule.DptStretched,
        Height = size.Height,
        Width = size.Width,
        Multiple = file.SideOr("ensure_multiple_of", 1),
    };

    /// <summary>Below its default size, ConvNext keeps <c>crop_pct</c> of the shortest edge. From there on it stretches.</summary>
    private Plan ConvNextResize(int edge)
    {
        if (edge == 0)
        {
            throw Lacks("shortest_edge");
        }

        if (edge >= kind.Size.ShortestEdge)
        {
            return new() { Sizing = CommonSizing(new(edge, edge)) };
        }

        double resized = Math.Floor(edge / (file.Number(file.Needed("crop_pct")) ?? 0.875));
        return resized is >= 1 and <= Checks.MaxSide
            ? new() { Sizing = new() { SizeRule = SizeRule.ShortestEdge, ShortestEdge = (int)resized }, Crop = new() { Height = edge, Width = edge } }
            : throw file.Invalid("crop_pct", "a fraction above 0, such as 0.875");
    }

    private InvalidDataException Lacks(string length) => file.Invalid($"size.{length} is missing, but {kind.Name} needs it; size is {file.Quote("size")}");

    private (InputPadding Padding, (int Height, int Width) Size) Pad()
    {
        bool pads = kind.Pad == PadStep.Always || (kind.Pad != PadStep.None && (file.Flag("do_pad") ?? OldFlag("pad_and_return_pixel_mask") ?? kind.Pads));
        switch (pads ? kind.Pad : PadStep.None)
        {
            case PadStep.None:
                return default;
            case PadStep.Llava:
                throw file.Unsupported("Llava's do_pad, which pads to a square before the resize, is not supported");
            case PadStep.Dpt:
                int multiple = file.Side("size_divisor");
                return (InputPadding.CentredToMultiple, (multiple, multiple));
            case PadStep.Swin2SR:
                int window = file.Has("pad_size") && !file.Has("size_divisor") ? file.Side("pad_size") : file.SideOr("size_divisor", 8);
                return (InputPadding.MirroredPastMultiple, (window, window));
            default:
                (int, int)? size = file.IsNull("pad_size") ? null : file.Rectangle("pad_size") ?? Square(kind.PadSize);
                return (size is null ? InputPadding.ToLargest : InputPadding.ToSize, size ?? default);
        }
    }
}
