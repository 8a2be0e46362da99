using Densor.Native;

namespace Densor.Vision;

/// <summary>A centred crop, which pads where the image is smaller, with the odd pixel last.</summary>
/// <param name="Height">The height that it leaves.</param>
/// <param name="Width">The width that it leaves.</param>
/// <param name="TiesToEven">Whether half an odd excess is rounded to even, as in torchvision, or down, as in transformers.</param>
internal readonly record struct Crop(int Height, int Width, bool TiesToEven = false);

/// <summary>Where an image's pixels go: a resize, then crops, then zeros below and to the right.</summary>
internal sealed record Framing(SizeRule Size, params Crop[] Crops)
{
    /// <summary>The size that zeros make up, after normalisation.</summary>
    public (int Height, int Width)? Padded { get; init; }

    public (Placement Rows, Placement Columns) Place(int height, int width)
    {
        (double Height, double Width) resized = Size(height, width);
        if (Math.Max(resized.Height, resized.Width) > (Crops.Length == 0 ? Checks.MaxSide : int.MaxValue))
        {
            throw Errors.Argument(
                $"an image of {height} by {width} would be resized to {resized.Height} by {resized.Width}, but a side may have {Checks.MaxSide} pixels, or {int.MaxValue} before a crop");
        }

        (Placement rows, Placement columns) = (Whole(resized.Height), Whole(resized.Width));
        foreach (Crop crop in Crops)
        {
            (rows, columns) = (Cropped(rows, crop.Height, crop.TiesToEven), Cropped(columns, crop.Width, crop.TiesToEven));
        }

        if (Padded is { } padded)
        {
            if (rows.Framed > padded.Height || columns.Framed > padded.Width)
            {
                throw Errors.Argument(
                    $"an image of {height} by {width} becomes {rows.Framed} by {columns.Framed}, which is larger than the pad_size of {padded.Height} by {padded.Width}");
            }

            (rows.Output, columns.Output) = ((uint)padded.Height, (uint)padded.Width);
        }

        return (rows, columns);
    }

    private static Placement Whole(double resized)
    {
        uint size = (uint)Math.Max(resized, 1);
        return new() { Resized = size, Kept = size, Framed = size, Output = size };
    }

    private static Placement Cropped(Placement axis, int size, bool tiesToEven)
    {
        long excess = axis.Framed - size;
        long cut = tiesToEven && excess > 0 ? (long)Math.Round(excess / 2.0) : excess / 2;
        (long start, long end) = (axis.Before - cut, axis.Before - cut + axis.Kept);
        long before = Math.Max(start, 0);
        return axis with
        {
            First = (uint)(axis.First + before - start),
            Kept = (uint)(Math.Min(end, size) - before),
            Before = (uint)before,
            Framed = (uint)size,
            Output = (uint)size,
        };
    }
}
