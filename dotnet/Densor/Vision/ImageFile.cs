using Densor.Native;

namespace Densor.Vision;

/// <summary>Reads JPEG, PNG, WebP, BMP, GIF and TIFF files with Pillow's pixels, and writes the first three.</summary>
/// <remarks>A stream need not seek. It is read from its position, may be read past the image's end, and stays open.</remarks>
public static unsafe class ImageFile
{
    /// <summary>Reads an image, or the first of several, as [height, width, 3, 4 or 1], turned upright as its EXIF data says.</summary>
    /// <remarks>The format is told by the contents. A 16-bit sample gives its high byte. No colour profile or gamma is applied.</remarks>
    /// <param name="path">The file.</param>
    /// <param name="mode">The result's channels. Without <see cref="ColorMode.Rgba"/>, transparency is laid on white.</param>
    /// <param name="maxPixels">An image with more pixels is refused from its header.</param>
    /// <exception cref="InvalidDataException">The file is no image, is damaged or cut short, or has too many pixels.</exception>
    /// <exception cref="NotSupportedException">It is HEIC, AVIF, JPEG XL or JPEG 2000.</exception>
    /// <exception cref="IOException">It cannot be read.</exception>
    public static DenseTensor<byte> Load(string path, ColorMode mode = ColorMode.Rgb, long maxPixels = Constants.MaxPixels) =>
        LentFiles.Lend([LentFile.Reading(path)], Pixels(mode, maxPixels));

    /// <inheritdoc cref="Load(string, ColorMode, long)"/>
    public static DenseTensor<byte> Load(Stream stream, ColorMode mode = ColorMode.Rgb, long maxPixels = Constants.MaxPixels) =>
        LentFiles.Lend([LentFile.Reading(stream)], Pixels(mode, maxPixels));

    /// <inheritdoc cref="Load(string, ColorMode, long)"/>
    public static DenseTensor<byte> Load(ReadOnlySpan<byte> bytes, ColorMode mode = ColorMode.Rgb, long maxPixels = Constants.MaxPixels) =>
        SpanStream.Read(bytes, stream => Load(stream, mode, maxPixels));

    /// <summary>
    /// Reads the numbers that a PNG or TIFF file stores, such as 16-bit depths or a palette's indices, unscaled and turned
    /// upright, as [height, width, the stored channels].
    /// </summary>
    /// <exception cref="InvalidDataException">The file is no image, is damaged or cut short, or has more than 2^28 pixels.</exception>
    /// <exception cref="NotSupportedException">It is an image of another format.</exception>
    /// <exception cref="IOException">It cannot be read.</exception>
    public static DenseTensor<ushort> LoadRaw(string path) => LentFiles.Lend([LentFile.Reading(path)], Numbers);

    /// <inheritdoc cref="LoadRaw(string)"/>
    public static DenseTensor<ushort> LoadRaw(Stream stream) => LentFiles.Lend([LentFile.Reading(stream)], Numbers);

    /// <inheritdoc cref="LoadRaw(string)"/>
    public static DenseTensor<ushort> LoadRaw(ReadOnlySpan<byte> bytes) => SpanStream.Read(bytes, LoadRaw);

    /// <summary>The size of what <see cref="Load(string, ColorMode, long)"/> gives, from the file's header. No pixel is decoded.</summary>
    /// <exception cref="InvalidDataException">The file is no image, or its header is damaged.</exception>
    /// <exception cref="NotSupportedException">It is HEIC, AVIF, JPEG XL or JPEG 2000.</exception>
    /// <exception cref="IOException">It cannot be read.</exception>
    public static (int Height, int Width) Size(string path) => LentFiles.Lend([LentFile.Reading(path)], Sides);

    /// <inheritdoc cref="Size(string)"/>
    public static (int Height, int Width) Size(Stream stream) => LentFiles.Lend([LentFile.Reading(stream)], Sides);

    /// <inheritdoc cref="Size(string)"/>
    public static (int Height, int Width) Size(ReadOnlySpan<byte> bytes) => SpanStream.Read(bytes, Size);

    /// <summary>Writes an image in the format that the path's extension names. If that fails, a regular file that was there stays as it was.</summary>
    /// <param name="path">It ends in .png, .jpg, .jpeg or .webp, in any case.</param>
    /// <param name="image">[height, width], or [height, width, 1, 3 or 4], in any layout.</param>
    /// <param name="quality">JPEG's, from 1 to 100. PNG and WebP are lossless.</param>
    /// <exception cref="ArgumentException">The extension is another, or the format cannot hold the image: JPEG has no alpha.</exception>
    /// <exception cref="UnauthorizedAccessException">The file may not be written.</exception>
    public static void Save(string path, Tensor<byte> image, int quality = 90)
    {
        ArgumentNullException.ThrowIfNull(path);
        ArgumentNullException.ThrowIfNull(image);
        ImageFileFormat format = Path.GetExtension(path).ToUpperInvariant() switch
        {
            ".PNG" => ImageFileFormat.Png,
            ".JPG" or ".JPEG" => ImageFileFormat.Jpeg,
            ".WEBP" => ImageFileFormat.WebP,
            _ => throw Errors.Argument($"the extension of '{path}' names no format that can be saved; use .png, .jpg, .jpeg or .webp", nameof(path)),
        };
        SafeFile.Write(path, stream => Save(stream, image, format, quality));
    }

    /// <summary>Writes an image to a stream, which stays open.</summary>
    /// <param name="stream">Where the file goes.</param>
    /// <param name="image">[height, width], or [height, width, 1, 3 or 4], in any layout.</param>
    /// <param name="format">The file's format.</param>
    /// <param name="quality">JPEG's, from 1 to 100. PNG and WebP are lossless.</param>
    /// <exception cref="ArgumentException">The format cannot hold the image: JPEG has no alpha. Nothing has been written.</exception>
    public static void Save(Stream stream, Tensor<byte> image, ImageFileFormat format, int quality = 90)
    {
        ArgumentNullException.ThrowIfNull(image);
        Checks.Defined(format);
        Tensor<byte> withChannels = image.Rank == 2 ? image.Unsqueeze(2) : image;
        LentFiles.Lend([LentFile.Writing(stream)], (file, _) =>
        {
            Kernels.ImageSave(Checks.Image(withChannels, nameof(image)), format, quality, file);
            return stream;
        });
    }

    private static LentFiles.NativeCall<DenseTensor<byte>> Pixels(ColorMode mode, long maxPixels)
    {
        Checks.Defined(mode);
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(maxPixels);
        return (file, _) => Kernels.ImageLoad<byte>(file, mode, (ulong)maxPixels);
    }

    private static DenseTensor<ushort> Numbers(FileList* file, nuint* atFault) => Kernels.ImageLoadRaw<ushort>(file);

    private static (int Height, int Width) Sides(FileList* file, nuint* atFault)
    {
        int* size = stackalloc int[2];
        Kernels.ImageSize(file, size);
        return (size[0], size[1]);
    }
}
