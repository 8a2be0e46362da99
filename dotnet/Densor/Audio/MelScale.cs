namespace Densor.Audio;

/// <summary>How mel filters are spaced and scaled.</summary>
public enum MelScale
{
    /// <summary>Evenly in <c>log(1 + f / 700)</c>, each with a peak of 1: torchaudio's default.</summary>
    Htk,

    /// <summary>Evenly up to 1 kHz and by ratios above, each with an area of 1: librosa's default, and torchaudio's <c>mel_scale="slaney", norm="slaney"</c>.</summary>
    Slaney,
}
