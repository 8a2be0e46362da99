namespace Densor.Vision;

/// <summary>The <c>mode</c> of PyTorch's <c>interpolate</c>.</summary>
public enum Interpolation
{
    /// <summary>The element at <c>floor(i * old / new)</c>. It is not <see cref="Resampling.Nearest"/>, which looks from a pixel's centre.</summary>
    Nearest,

    /// <summary>A weighted mean of 2 by 2 elements.</summary>
    Bilinear,

    /// <summary>A cubic through 4 by 4 elements, which may overshoot them.</summary>
    Bicubic,
}
