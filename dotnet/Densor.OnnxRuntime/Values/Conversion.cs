using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>The casts that are made unasked: between f32 and f16 either way, and from an integer input to another integer type.</summary>
internal static class Conversion
{
    public static bool SuitsInput(ElementKind given, ElementKind model) => SuitsOutput(model, given) || (given.Limits is not null && model.Limits is not null);

    public static bool SuitsOutput(ElementKind model, ElementKind? wanted) => model == wanted || (IsSingleOrHalf(model) && IsSingleOrHalf(wanted));

    /// <summary>Says which element a suitable cast would ruin, if any: an integer that would change, or a finite float that would overflow.</summary>
    public static string? Loss(Tensor source, ElementKind to)
    {
        ElementKind from = ElementKind.Of(source);
        if (from == to || source.Length == 0)
        {
            return null;
        }

        if (to.Limits is { } limits)
        {
            (Int128 least, Int128 greatest) = from.Range(source);
            return least < limits.Least ? Outside(least, to) : greatest > limits.Greatest ? Outside(greatest, to) : null;
        }

        if (source is not Tensor<float> singles)
        {
            return null;
        }

        // Halfway from the greatest Half to the next power of two, and so the least that rounds to infinity.
        const float Overflows = 65520;
        if (singles.MinAll() > -Overflows && singles.MaxAll() < Overflows)
        {
            return null;
        }

        Tensor<float> ruined = singles[singles.IsFinite() & (singles.Abs() >= Overflows)];
        return ruined.Length == 0 ? null : Outside(ruined.GetValue(0), to);
    }

    /// <summary>One copy of a value's tensor, in a type that suits it.</summary>
    public static DenseTensor<T> Read<T>(ElementKind kind, OrtValue value, string name) =>
        kind.Type == typeof(T) ? (DenseTensor<T>)kind.Read(value) : Copy<T>(kind.View(value), name);

    /// <summary>A copy of an output, in a type that suits it.</summary>
    /// <exception cref="ArgumentException">A finite value would overflow.</exception>
    public static DenseTensor<T> Copy<T>(Tensor output, string name)
    {
        ElementKind to = ElementKind.Find(typeof(T))!;
        if (Loss(output, to) is { } loss)
        {
            throw new ArgumentException($"Output '{name}' {loss}: ask for {ElementKind.Of(output).Name}.");
        }

        var copy = new DenseTensor<T>(output.Dimensions);
        to.Write(output, copy);
        return copy;
    }

    private static bool IsSingleOrHalf(ElementKind? kind) => kind?.Type == typeof(float) || kind?.Type == typeof(Half);

    private static string Outside<T>(T value, ElementKind to) => FormattableString.Invariant($"holds {value}, which is outside the range of {to.Name}");
}
