namespace Densor.Vision;

/// <summary><c>(x - offset) / divisor</c> for each channel. The rescale is folded into both, as transformers does.</summary>
internal sealed class Normalization
{
    private const int Channels = 3;

    private readonly float[] _terms = new float[2 * Channels];

    public Normalization(ReadOnlySpan<float> mean, ReadOnlySpan<float> std, double rescale)
    {
        float range = (float)(1 / rescale);
        if (!float.IsFinite(range) || range == 0)
        {
            throw Errors.Argument($"rescale is {rescale}, but must be finite and not zero", nameof(rescale));
        }

        if (!Scale(mean, range, _terms.AsSpan(..Channels)))
        {
            throw Errors.Argument($"mean is {Errors.List(mean)}, but must be 1 or 3 finite numbers", nameof(mean));
        }

        if (!Scale(std, range, _terms.AsSpan(Channels..)) || _terms.AsSpan(Channels..).Contains(0))
        {
            throw Errors.Argument($"std is {Errors.List(std)}, but must be 1 or 3 finite numbers that are not zero", nameof(std));
        }
    }

    public static Normalization ToUnitRange { get; } = new([0], [1], 1.0 / 255);

    /// <summary>The three offsets, then the three divisors.</summary>
    public ReadOnlySpan<float> Terms => _terms;

    private static bool Scale(ReadOnlySpan<float> values, float range, Span<float> terms)
    {
        bool usable = values.Length is 1 or Channels;
        for (int channel = 0; usable && channel < Channels; channel++)
        {
            usable = float.IsFinite(terms[channel] = values[channel % values.Length] * range);
        }

        return usable;
    }
}
