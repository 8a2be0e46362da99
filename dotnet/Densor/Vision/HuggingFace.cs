using Densor.Native;

namespace Densor.Vision;

/// <summary>Finds a model's image settings, and the class that reads them, as <c>AutoImageProcessor</c> does.</summary>
internal static class HuggingFace
{
    /// <summary>The keys of ViT's class that only an image processor has.</summary>
    private static readonly string[] ImageKeys =
    [
        "do_resize", "size", "default_to_square", "resample", "do_center_crop", "crop_size", "do_rescale", "rescale_factor", "image_mean", "image_std",
        "do_convert_rgb", "pad_size",
    ];

    /// <summary>Its other keys.</summary>
    private static readonly string[] OtherKeys =
    [
        "do_normalize", "do_pad", "data_format", "input_data_format", "device", "return_tensors", "disable_grouping", "image_seq_length",
        "processor_class", "_processor_class", "_valid_processor_keys",
    ];

    public static Plan Load(string path, Resampling? resampling)
    {
        bool isFolder = Directory.Exists(path);
        string modelPath = Path.Join(isFolder ? path : Path.GetDirectoryName(path), "config.json");
        return Read(isFolder ? SettingsIn(path, modelPath) : ConfigFile.Read(path), modelPath, resampling);
    }

    public static Plan FromJson(string json, Resampling? resampling) => Read(ConfigFile.Parse(json, "the configuration"), null, resampling);

    /// <summary>A model with several kinds of input nests them in a file of its own, and timm's are in the model's.</summary>
    private static ConfigFile SettingsIn(string folder, string modelPath) =>
        ConfigFile.ReadIfPresent(Path.Join(folder, "processor_config.json"))?.Nested("image_processor")
        ?? (ConfigFile.ReadIfPresent(modelPath) is { } model && model.Has(Timm.Key) ? model : ConfigFile.Read(Path.Join(folder, "preprocessor_config.json")));

    private static Plan Read(ConfigFile file, string? modelPath, Resampling? resampling)
    {
        file = file.Nested("image_processor") ?? file;
        if (file.Has(Timm.Key))
        {
            return Timm.Read(file, resampling);
        }

        CheckIsForImages(file);
        return new ProcessorReader(file, ClassNamedBy(file) ?? UnnamedClass(file, modelPath)).Read(resampling);
    }

    private static void CheckIsForImages(ConfigFile file)
    {
        bool hasImageKey = ImageKeys.Any(file.Has);
        if (!hasImageKey && file.Has("sampling_rate"))
        {
            throw file.Invalid("it has a sampling_rate, so it describes sound, and not an image processor");
        }

        if (!hasImageKey && (file.Has("model_type") || file.Has("architectures")))
        {
            throw file.Invalid("it describes a model, and not an image processor; load the model's folder, or its preprocessor_config.json");
        }
    }

    private static ProcessorClass UnnamedClass(ConfigFile file, string? modelPath)
    {
        if (!ImageKeys.Any(key => file.Has(key) || file.IsNull(key)))
        {
            throw file.Invalid("it names no image_processor_type, and has no key of an image processor, such as size or image_mean");
        }

        if (ConfigFile.ReadIfPresent(modelPath) is { } model && ClassOfModel(model) is { } kind)
        {
            return kind;
        }

        return file.Keys.Except(ImageKeys).Except(OtherKeys).FirstOrDefault() is not { } foreign ? ProcessorTable.ViT
            : throw file.Invalid($"it names no image_processor_type, and {ConfigFile.Short(foreign)} is no key of ViT's; add that, or load the model's folder");
    }

    private static ProcessorClass? ClassNamedBy(ConfigFile file)
    {
        ProcessorClass? Named(string key, string customKey)
        {
            if (file.Text(key) is { } name)
            {
                return ProcessorTable.All.FirstOrDefault(it => it.IsCalled(name)) ?? throw UnknownClass(file, ConfigFile.Short(name));
            }

            return file.Nested("auto_map") is { } custom && custom.Has(customKey) ? throw UnknownClass(file, custom.Quote(customKey)) : null;
        }

        return Named("image_processor_type", "AutoImageProcessor") ?? Named("feature_extractor_type", "AutoFeatureExtractor");
    }

    private static ProcessorClass? ClassOfModel(ConfigFile model) => ClassNamedBy(model) ?? (model.Text("model_type") is not { } type ? null
        : ProcessorTable.All.FirstOrDefault(it => it.Serves(type)) ?? throw UnknownClass(model, $"the image processor of model_type {ConfigFile.Short(type)}"));

    private static NotSupportedException UnknownClass(ConfigFile file, string name) =>
        file.Unsupported($"{name} is not supported; the image processors of {string.Join(", ", ProcessorTable.All.Select(it => it.Name))} and timm are");
}
