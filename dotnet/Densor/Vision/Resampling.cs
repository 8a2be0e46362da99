namespace Densor.Vision;

/// <summary>Whose pixels a resize gives, bit for bit.</summary>
public enum Resampling
{
    /// <summary>torchvision's <c>InterpolationMode.NEAREST_EXACT</c>.</summary>
    Nearest,

    /// <summary>torchvision's antialiased <c>InterpolationMode.BILINEAR</c> on a u8 tensor.</summary>
    TorchBilinear,

    /// <summary>torchvision's antialiased <c>InterpolationMode.BICUBIC</c> on a u8 tensor.</summary>
    TorchBicubic,

    /// <summary>torchvision's <c>InterpolationMode.LANCZOS</c> on a u8 tensor.</summary>
    TorchLanczos,

    /// <summary>Pillow's <c>Image.Resampling.BILINEAR</c>.</summary>
    PillowBilinear,

    /// <summary>Pillow's <c>Image.Resampling.BICUBIC</c>.</summary>
    PillowBicubic,

    /// <summary>Pillow's <c>Image.Resampling.LANCZOS</c>.</summary>
    PillowLanczos,

    /// <summary>OpenCV's <c>INTER_LINEAR</c>, which does not antialias.</summary>
    OpenCvLinear,
}
