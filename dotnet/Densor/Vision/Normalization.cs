using Densor.Native;

namespace Densor.Vision;

/// <summary><c>(x - offset) / divisor</c> for each channel. The rescale is folded into both, as transformers does.</summary>
internal static class Normalization
{
    public const double ToUnitRange = 1.0 / 255;

    /// <summary>The plan with these statistics in place of its own.</summary>
    /// <exception cref="ArgumentException">It names the parameter that cannot be used.</exception>
    public static Plan Normalized(this Plan plan, ReadOnlySpan<float> mean, ReadOnlySpan<float> std, double rescale)
    {
        float range = (float)(1 / rescale);
        if (!float.IsFinite(range) || range == 0)
        {
            throw Errors.Argument($"rescale is {rescale}, but must be finite and not zero", nameof(rescale));
        }

        if (Scaled(mean, range) is not { } offsets)
        {
            throw Errors.Argument($"mean is {Shown(mean)}, but must be 1 or 3 finite numbers", nameof(mean));
        }

        if (Scaled(std, range) is not { } divisors || divisors.Contains(0))
        {
            throw Errors.Argument($"std is {Shown(std)}, but must be 1 or 3 finite numbers that are not zero", nameof(std));
        }

        ChannelTerms Terms(ChannelTerms old, int channel) => old with { Offset = offsets[channel], Divisor = divisors[channel] };
        return plan with { First = Terms(plan.First, 0), Second = Terms(plan.Second, 1), Third = Terms(plan.Third, 2) };
    }

    /// <summary>The same for statistics from a file. Its errors name these keys.</summary>
    public static Plan Normalized(this Plan plan, ConfigFile file, (string Key, double[] Values) mean, (string Key, double[] Values) std, double rescale)
    {
        try
        {
            return plan.Normalized(Array.ConvertAll(mean.Values, it => (float)it), Array.ConvertAll(std.Values, it => (float)it), rescale);
        }
        catch (ArgumentException failure)
        {
            throw failure.ParamName switch
            {
                nameof(mean) => file.Invalid(mean.Key, "1 or 3 finite numbers"),
                nameof(std) => file.Invalid(std.Key, "1 or 3 finite numbers that are not zero"),
                _ => file.Invalid("rescale_factor", "finite and not zero"),
            };
        }
    }

    /// <summary>The plan with this colour, or this grey, for its crops to pad with.</summary>
    public static Plan Filled(this Plan plan, params ReadOnlySpan<byte> fill)
    {
        plan.First.Fill = fill[0];
        plan.Second.Fill = fill[1 % fill.Length];
        plan.Third.Fill = fill[^1];
        return plan;
    }

    /// <summary>Refuses statistics of bytes beside a rescale to a smaller range: every input would be nearly constant.</summary>
    public static void CheckRange(ReadOnlySpan<float> mean, ReadOnlySpan<float> std, double rescale)
    {
        // A std may well pass the range a little. Those of bytes are 50 or more.
        const float WidestStd = 16;
        float white = (float)Math.Abs(255 * rescale);
        void Check(ReadOnlySpan<float> values, float most, string name)
        {
            if (values.ToArray().Max() > most)
            {
                throw Errors.Argument(
                    $"{name} is {Shown(values)}, but the rescale brings white to {white}; for statistics of bytes from 0 to 255, pass rescale: 1", name);
            }
        }

        Check(mean, white, nameof(mean));
        Check(std, WidestStd * Math.Max(white, 1), nameof(std));
    }

    private static float[]? Scaled(ReadOnlySpan<float> values, float range)
    {
        float[]? terms = values switch
        {
            [float all] => [all * range, all * range, all * range],
            [float first, float second, float third] => [first * range, second * range, third * range],
            _ => null,
        };
        return terms is not null && terms.All(float.IsFinite) ? terms : null;
    }

    private static string Shown(ReadOnlySpan<float> values) =>
        values.Length <= 8 ? Errors.List(values) : FormattableString.Invariant($"{values.Length} numbers");
}
