using Densor.Native;

namespace Densor.Vision;

public sealed unsafe partial class ImagePreprocessor
{
    /// <summary>
    /// Makes a model's input, [1, 3, height, width], of an image file. It has the bits of <c>Run(ImageFile.Load(path))</c>,
    /// but the photograph never enters managed memory.
    /// </summary>
    /// <exception cref="InvalidDataException">The file is no image, is damaged or cut short, or has more than 2^28 pixels.</exception>
    /// <exception cref="NotSupportedException">It is HEIC, AVIF, JPEG XL or JPEG 2000.</exception>
    /// <exception cref="IOException">It cannot be read.</exception>
    public DenseTensor<float> RunFile(string path) => RunLent([LentFile.Reading(path)]);

    /// <inheritdoc cref="RunFile(string)"/>
    public DenseTensor<float> RunFile(Stream stream) => RunLent([LentFile.Reading(stream)]);

    /// <inheritdoc cref="RunFile(string)"/>
    public DenseTensor<float> RunFile(ReadOnlySpan<byte> bytes) => SpanStream.Read(bytes, RunFile);

    /// <summary>Makes a batch, [count, 3, height, width], of image files. Each thread decodes and holds one photograph at a time.</summary>
    /// <remarks>An error names its file. Every file's header is checked before any is decoded.</remarks>
    /// <exception cref="ArgumentException">The results would differ in size.</exception>
    /// <inheritdoc cref="RunFile(string)" path="/exception"/>
    public DenseTensor<float> RunFiles(IEnumerable<string> paths)
    {
        ArgumentNullException.ThrowIfNull(paths);
        return RunLent([.. paths.Select((path, number) => LentFile.Reading(path ?? throw Errors.Argument($"path {number} is null", nameof(paths))))]);
    }

    private DenseTensor<float> RunLent(LentFile[] files) => LentFiles.Lend(files, (list, atFault) =>
    {
        Plan plan = _plan;
        return Kernels.PreprocessFiles<float>(&plan, list, atFault);
    });
}
