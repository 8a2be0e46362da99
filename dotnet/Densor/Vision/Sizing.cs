namespace Densor.Vision;

/// <summary>The size that an image is resized to. The arithmetic is Python's, step by step, since a last bit can move a side by a pixel.</summary>
internal delegate (double Height, double Width) SizeRule(double height, double width);

internal static class Sizing
{
    public static SizeRule Unchanged { get; } = (height, width) => (height, width);

    public static SizeRule Exactly(int height, int width) => (_, _) => (height, width);

    public static SizeRule ShortestEdge(int edge) => (height, width) =>
        width <= height ? (Math.Floor(edge * height / width), edge) : (edge, Math.Floor(edge * width / height));

    /// <summary>DETR's rule: the shortest edge, unless the longest would then be too long.</summary>
    public static SizeRule BetweenEdges(int shortest, int longest) => (height, width) =>
    {
        (double least, double most) = (Math.Min(height, width), Math.Max(height, width));
        double exact = most / least * shortest > longest ? longest * least / most : shortest;
        (double edge, double other) = (Math.Round(exact), Math.Floor(exact * most / least));
        return edge == least ? (height, width) : width < height ? (other, edge) : (edge, other);
    };

    /// <summary>The largest size of the same proportions within a rectangle.</summary>
    public static SizeRule Within(int maxHeight, int maxWidth, Func<double, double> round) => (height, width) =>
    {
        double ratio = Math.Min(maxHeight / height, maxWidth / width);
        return (round(height * ratio), round(width * ratio));
    };
}
