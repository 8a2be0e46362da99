using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using Densor.Native;

namespace Densor;

/// <summary>The exceptions that C# raises itself, built away from the hot paths.</summary>
internal static class Errors
{
    public static ArgumentException Argument(FormattableString message, string? parameter = null) =>
        new(FormattableString.Invariant(message), parameter);

    [DoesNotReturn]
    public static int ThrowRank(int rank) => throw Argument($"rank {rank} is above the limit of {Constants.MaxRank}");

    public static Exception Index(FormattableString message) => Library.Exception(Status.Index, FormattableString.Invariant(message));

    public static Exception OutsideAxis<TInteger>(TInteger index, int axis, int size) =>
        Index($"index {index} is outside axis {axis}, which has size {size}");

    public static NotSupportedException NotNumeric<T>() => new(
        $"This operation needs bool, integer or floating-point elements, not {DTypes.NameOf<T>()}.");

    /// <summary>Sizes or strides as messages and <c>ToString</c> show them.</summary>
    public static string List<TInteger>(ReadOnlySpan<TInteger> items)
        where TInteger : IFormattable =>
        $"[{string.Join(", ", items.ToArray().Select(item => item.ToString(null, CultureInfo.InvariantCulture)))}]";
}
