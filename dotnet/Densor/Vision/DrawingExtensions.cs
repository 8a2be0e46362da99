using System.Text;
using Densor.Native;

namespace Densor.Vision;

/// <summary>Draws a model's answers on an image, in place. Lines and letters grow with the image, and what falls outside it is cut off.</summary>
/// <remarks>An image is <c>[height, width, channels]</c> in any layout: grey, grey with alpha, RGB or RGBA. A refused call draws nothing.</remarks>
public static class DrawingExtensions
{
    /// <summary>Outlines boxes, and writes a label on each. Earlier boxes lie on top.</summary>
    /// <param name="image">The image to draw on.</param>
    /// <param name="boxes"><c>[count, 4]</c>: xyxy, in the image's pixels.</param>
    /// <param name="labels">A line of text for each box. Each label has its colour, which a score at its end, as in <c>cat 0.98</c>, does not change.</param>
    /// <exception cref="ArgumentException">
    /// A box holds NaN, the counts differ, or a label has a character that the font lacks. It has the Latin ones up to U+017F.
    /// </exception>
    public static unsafe void DrawBoxes(this Tensor<byte> image, Tensor<float> boxes, IReadOnlyList<string>? labels = null)
    {
        if (labels is null)
        {
            Kernels.DrawBoxes(Checks.Image(image), Checks.Boxes(boxes));
            return;
        }

        // The font has accented letters, but no accents that combine.
        string[] texts = [.. labels.Select((label, number) => label?.Normalize() ?? throw Errors.Argument($"label {number} is null", nameof(labels)))];
        fixed (byte* text = Encoding.UTF8.GetBytes(string.Concat(texts)))
        fixed (uint* lengths = Array.ConvertAll(texts, it => (uint)Encoding.UTF8.GetByteCount(it)))
        {
            Kernels.DrawLabelledBoxes(Checks.Image(image), Checks.Boxes(boxes), text, lengths, (nuint)texts.Length);
        }
    }

    /// <summary>Tints each mask's pixels in a colour of its own. Where masks overlap, the earliest is shown.</summary>
    /// <param name="image">The image to draw on.</param>
    /// <param name="masks"><c>[count, height, width]</c>, or one mask of <c>[height, width]</c>.</param>
    /// <param name="opacity">From 0, which changes nothing, to 1, which hides the image.</param>
    /// <exception cref="ArgumentException">The masks have not the image's size, or the opacity is not from 0 to 1.</exception>
    public static void DrawMasks(this Tensor<byte> image, Tensor<bool> masks, double opacity = 0.5) =>
        Kernels.DrawMasks(Checks.Image(image), Arguments.Borrow(masks), opacity);

    /// <summary>Tints each pixel in the colour of its label. A label of 0 or less is the background, which stays as it is.</summary>
    /// <param name="image">The image to draw on.</param>
    /// <param name="labels"><c>[height, width]</c>: a class or a region for each pixel. The colours repeat after 256.</param>
    /// <param name="opacity">From 0, which changes nothing, to 1, which hides the image.</param>
    /// <exception cref="ArgumentException">The labels have not the image's size, or the opacity is not from 0 to 1.</exception>
    public static void DrawLabels(this Tensor<byte> image, Tensor<int> labels, double opacity = 0.5) =>
        Kernels.DrawLabels(Checks.Image(image), Arguments.Borrow(labels), opacity);

    /// <summary>Draws key points as dots, in a colour for each object. A point that is NaN or infinite is left out, with its lines.</summary>
    /// <param name="image">The image to draw on.</param>
    /// <param name="points"><c>[count, 2]</c> or <c>[objects, count, 2]</c>: x and y, in the image's pixels. More columns are ignored.</param>
    /// <param name="pairs">The points of an object to join by lines, counted from 0.</param>
    /// <exception cref="ArgumentException">The points have another shape, or a pair names a point that is not there.</exception>
    public static unsafe void DrawPoints(this Tensor<byte> image, Tensor<float> points, IReadOnlyList<(int From, int To)>? pairs = null)
    {
        int[] ends = [.. (pairs ?? []).SelectMany(pair => new[] { pair.From, pair.To })];
        fixed (int* pinned = ends)
        {
            Kernels.DrawPoints(Checks.Image(image), Arguments.Borrow(points), pinned, (nuint)ends.Length);
        }
    }
}
