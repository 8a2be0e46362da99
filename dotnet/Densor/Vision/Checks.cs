using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor.Vision;

/// <summary>What is checked before a result is allocated.</summary>
internal static class Checks
{
    /// <summary>The most pixels along a side of an image.</summary>
    public const int MaxSide = Constants.MaxSide;

    public static int Side(int pixels, [CallerArgumentExpression(nameof(pixels))] string? name = null) =>
        pixels is >= 1 and <= MaxSide ? pixels : throw Errors.Argument($"{name} is {pixels}, but must be from 1 to {MaxSide}", name);

    public static TEnum Defined<TEnum>(TEnum choice, [CallerArgumentExpression(nameof(choice))] string? name = null)
        where TEnum : struct, Enum =>
        Enum.IsDefined(choice) ? choice : throw Errors.Argument($"{choice} is not a {typeof(TEnum).Name}", name);

    public static Borrowed Image(Tensor<byte> image, [CallerArgumentExpression(nameof(image))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(image, name);
        string? fault = image.Dimensions switch
        {
            [_, _] => "; give a grey image its channel axis with Unsqueeze(2)",
            not [_, _, _] => "",
            [>= 1 and <= 4, _, > 4] => " with 1 to 4 channels; if it is channels first, call Permute(1, 2, 0)",
            [_, _, < 1 or > 4] => " with 1 to 4 channels",
            [0, _, _] or [_, 0, _] => " with at least one pixel; this one is empty",
            [> MaxSide, _, _] or [_, > MaxSide, _] => FormattableString.Invariant($" with sides of at most {MaxSide}"),
            _ => null,
        };
        return fault is null ? image.Borrow()
            : throw Errors.Argument($"{name} has shape {Errors.List(image.Dimensions)}, but an image is [height, width, channels]{fault}", name);
    }

    public static Borrowed Boxes(Tensor<float> boxes, [CallerArgumentExpression(nameof(boxes))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(boxes, name);
        return boxes.Dimensions is [_, 4] ? boxes.Borrow()
            : throw Errors.Argument($"{name} has shape {Errors.List(boxes.Dimensions)}, but boxes are [count, 4]", name);
    }
}
