using Densor.Native;

namespace Densor.Vision;

/// <summary>Makes of the <c>pretrained_cfg</c> in a model's <c>config.json</c> the transform that timm evaluates it with.</summary>
internal static class Timm
{
    public const string Key = "pretrained_cfg";

    public static Plan Read(ConfigFile model, Resampling? resampling)
    {
        ConfigFile file = model.Nested(Key) is { } nested && nested.Keys.Any() ? nested : throw model.Invalid(Key, "an object of settings");
        (double channels, int height, int width) = InputSize(file);
        if (channels is not (1 or 3))
        {
            throw file.Unsupported(FormattableString.Invariant($"an input of {channels} channels is not supported"));
        }

        double share = file.Number("crop_pct") is { } given and not 0 ? given : 0.875;
        int Scaled(int side) => Math.Floor(side / share) is >= 1 and <= Checks.MaxSide and var scaled ? (int)scaled
            : throw file.Invalid("crop_pct", "a fraction above 0, such as 0.875");
        var sizing = new Sizing { Height = Scaled(height), Width = Scaled(width), ShortestEdge = Scaled(height) };
        sizing.SizeRule = file.Text("crop_mode") switch
        {
            "squash" => SizeRule.Exactly,
            "border" => SizeRule.TimmWithin,
            _ => sizing.Height == sizing.Width ? SizeRule.ShortestEdge : SizeRule.TimmCovering,
        };

        double[] mean = file.Numbers("mean") ?? ProcessorTable.ImageNet.Mean;
        Plan plan = new Plan
        {
            Sizing = sizing,
            Resampling = resampling ?? Interpolation(file),
            Crop = new() { Height = height, Width = width, CropAnchor = CropAnchor.CentreTiesToEven },
            KeepsGrey = channels == 1,
        }.Normalized(file, ("mean", mean), ("std", file.Numbers("std") ?? ProcessorTable.ImageNet.Std), Normalization.ToUnitRange);
        return sizing.SizeRule == SizeRule.TimmWithin ? plan.Filled(Array.ConvertAll(mean, it => byte.CreateSaturating(Math.Round(255 * it)))) : plan;
    }

    private static (double Channels, int Height, int Width) InputSize(ConfigFile file)
    {
        switch (file.Numbers("input_size"))
        {
            case [double channels, double height, double width]:
                return (channels, file.Side("input_size", height), file.Side("input_size", width));
            case null:
                int side = file.Has("img_size") ? file.Side("img_size") : 224;
                return (file.Number("in_chans") ?? file.Number("chans") ?? 3, side, side);
            default:
                throw file.Invalid("input_size", "channels, a height and a width");
        }
    }

    private static Resampling Interpolation(ConfigFile file) => file.Text("interpolation") switch
    {
        null or "" or "bicubic" => Resampling.PillowBicubic,
        "bilinear" => Resampling.PillowBilinear,
        "lanczos" => Resampling.PillowLanczos,
        _ => throw file.Unsupported($"the interpolation {file.Quote("interpolation")} is not supported; bilinear, bicubic and lanczos are"),
    };
}
