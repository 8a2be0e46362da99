using Densor.Native;

namespace Densor.Vision;

/// <summary>Turns a photograph into a model's input: resizes, crops or pads, rescales, normalises and lays out, in one pass.</summary>
/// <remarks>It is immutable, so any number of threads may share one.</remarks>
public sealed class ImagePreprocessor
{
    private readonly Framing _framing;
    private readonly Resampling _resampling;
    private readonly byte _fill;
    private readonly Normalization _normalization;

    internal ImagePreprocessor(Framing framing, Resampling resampling, Normalization normalization, byte fill = 0) =>
        (_framing, _resampling, _normalization, _fill) = (framing, resampling, normalization, fill);

    /// <summary>Reads a Hugging Face <c>preprocessor_config.json</c>, to give what transformers 5 gives with its default back end.</summary>
    /// <param name="path">The file, or the model's folder. If the file names no class, <c>config.json</c> beside it does; else it is ViT's.</param>
    /// <param name="resampling">Overrides the file's, as for a model that was trained with Pillow.</param>
    /// <exception cref="NotSupportedException">The class is not ViT, DeiT, ConvNext, Bit, CLIP, SigLIP or DETR, or a step is missing here.</exception>
    /// <exception cref="InvalidDataException">The file is malformed.</exception>
    /// <exception cref="IOException">The file cannot be read.</exception>
    public static ImagePreprocessor Load(string path, Resampling? resampling = null)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        return HuggingFace.Load(path, resampling);
    }

    /// <summary>As <see cref="Load"/>, from the file's text. If that names no class, it is ViT's.</summary>
    /// <inheritdoc cref="Load" path="/exception"/>
    public static ImagePreprocessor FromJson(string json, Resampling? resampling = null)
    {
        ArgumentNullException.ThrowIfNull(json);
        return HuggingFace.FromJson(json, resampling);
    }

    /// <summary>Resizes every image to one size, whatever its proportions.</summary>
    /// <exception cref="ArgumentException">A side is not from 1 to 1,048,576.</exception>
    public static ImagePreprocessor Stretch(int height, int width, Resampling resampling) =>
        new(new(Sizing.Exactly(Checks.Side(height), Checks.Side(width))), Checks.Defined(resampling), Normalization.ToUnitRange);

    /// <summary>torchvision's <c>Resize(shortestEdge)</c>, then its <c>CenterCrop(size)</c>, which pads with black if it must.</summary>
    /// <inheritdoc cref="Stretch" path="/exception"/>
    public static ImagePreprocessor CenterCrop(int shortestEdge, int size, Resampling resampling) => new(
        new(Sizing.ShortestEdge(Checks.Side(shortestEdge)), new Crop(Checks.Side(size), size, TiesToEven: true)),
        Checks.Defined(resampling), Normalization.ToUnitRange);

    /// <summary>Scales both axes by one ratio to fit a size, as YOLO does, and centres the image on <paramref name="fill"/>.</summary>
    /// <remarks>A side is rounded to even on a tie, and an odd pixel of padding goes last. The padding is normalised like the image.</remarks>
    /// <inheritdoc cref="Stretch" path="/exception"/>
    public static ImagePreprocessor Letterbox(int height, int width, Resampling resampling = Resampling.OpenCvLinear, byte fill = 114) => new(
        new(Sizing.Within(Checks.Side(height), Checks.Side(width), Math.Round), new Crop(height, width)),
        Checks.Defined(resampling), Normalization.ToUnitRange, fill);

    /// <summary>The same steps, but ending in <c>(x * rescale - mean) / std</c>. Without this they end in <c>x / 255</c>.</summary>
    /// <exception cref="ArgumentException">There are not 1 or 3 values, one is not finite, or a <paramref name="std"/> or the rescale is zero.</exception>
    public ImagePreprocessor WithNormalization(ReadOnlySpan<float> mean, ReadOnlySpan<float> std, double rescale = 1.0 / 255) =>
        new(_framing, _resampling, new(mean, std, rescale), _fill);

    /// <summary>The height and width of the result for an image of this size.</summary>
    /// <exception cref="ArgumentException">A side of the image or of the result is not from 1 to 1,048,576.</exception>
    public (int Height, int Width) OutputSize(int height, int width)
    {
        (Placement rows, Placement columns) = _framing.Place(Checks.Side(height), Checks.Side(width));
        return ((int)rows.Output, (int)columns.Output);
    }

    /// <summary>A model's input, <c>[1, 3, height, width]</c>, from an image of 1 or 3 channels. Grey is repeated.</summary>
    /// <exception cref="ArgumentException">The tensor is no such image, or a side is not from 1 to 1,048,576.</exception>
    public DenseTensor<float> Run(Tensor<byte> image) => RunNew([image], nameof(image));

    /// <summary>A batch, <c>[count, 3, height, width]</c>, from images of 1 or 3 channels.</summary>
    /// <exception cref="ArgumentException">There is no image, a tensor is no such image, or the results differ in size.</exception>
    public DenseTensor<float> Run(ReadOnlySpan<Tensor<byte>> images) => RunNew(images, nameof(images));

    /// <inheritdoc cref="Run(Tensor{byte})"/>
    /// <remarks>
    /// The destination has the result's exact shape, any float type and any layout: for NHWC, pass <c>input.Permute(0, 3, 1, 2)</c>.
    /// Values are computed as <c>float</c>.
    /// </remarks>
    public void Run<T>(Tensor<byte> image, Tensor<T> destination) => RunInto([image], nameof(image), destination);

    /// <inheritdoc cref="Run(ReadOnlySpan{Tensor{byte}})"/>
    /// <inheritdoc cref="Run{T}(Tensor{byte}, Tensor{T})" path="/remarks"/>
    public void Run<T>(ReadOnlySpan<Tensor<byte>> images, Tensor<T> destination) => RunInto(images, nameof(images), destination);

    /// <summary>Maps xyxy boxes in the model's pixels back to a photograph of this size, and clips them to it. NaN stays NaN.</summary>
    /// <exception cref="ArgumentException">The shape is not <c>[count, 4]</c>, or a side is not from 1 to 1,048,576.</exception>
    public DenseTensor<float> ToSource(Tensor<float> boxes, int height, int width)
    {
        DenseTensor<float> result = DenseTensor<float>.Unwritten(Checks.Boxes(boxes).Dimensions);
        ToSource(boxes, height, width, result);
        return result;
    }

    /// <inheritdoc cref="ToSource(Tensor{float}, int, int)"/>
    /// <remarks>The destination has the shape of the boxes and any layout, and may overlap them.</remarks>
    public unsafe void ToSource(Tensor<float> boxes, int height, int width, Tensor<float> destination)
    {
        (Placement rows, Placement columns) = _framing.Place(Checks.Side(height), Checks.Side(width));
        Kernels.BoxesToSource(Checks.Boxes(boxes), &rows, &columns, (uint)height, (uint)width, Tensor.Destination(destination));
    }

    private DenseTensor<float> RunNew(ReadOnlySpan<Tensor<byte>> images, string name)
    {
        (int height, int width) = CommonSize(images, name);
        DenseTensor<float> result = DenseTensor<float>.Unwritten([images.Length, 3, height, width]);
        Write(images, result.Borrow());
        return result;
    }

    private unsafe void RunInto<T>(ReadOnlySpan<Tensor<byte>> images, string name, Tensor<T> destination)
    {
        (int height, int width) = CommonSize(images, name);
        Borrowed batch = Tensor.Destination(destination);
        if (!Checks.IsFloat<T>())
        {
            throw Errors.Argument($"Run gives floats, not {DTypes.NameOf<T>()}; give it a destination of float, Half, BF16 or double", nameof(destination));
        }

        ReadOnlySpan<int> shape = [images.Length, 3, height, width];
        if (!destination.Dimensions.SequenceEqual(shape))
        {
            throw Errors.Argument($"the destination has shape {Errors.List(destination.Dimensions)}, but the result has shape {Errors.List(shape)}", nameof(destination));
        }

        // The kernel guards one image against its own result. Here an earlier result could overwrite a later image.
        bool overlap = false;
        for (int i = 1; i < images.Length && !overlap; i++)
        {
            Kernels.Overlap(images[i].Borrow(), batch, &overlap);
        }

        if (overlap)
        {
            RunNew(images, name).CopyTo(destination);
        }
        else
        {
            Write(images, batch);
        }
    }

    private (int Height, int Width) CommonSize(ReadOnlySpan<Tensor<byte>> images, string name)
    {
        (int Height, int Width)? common = null;
        foreach (Tensor<byte> image in images)
        {
            Checks.Image(image, name);
            if (image.Dimensions[2] is not (1 or 3))
            {
                string colours = image.Dimensions[2] == 2 ? "..1" : "..3";
                throw Errors.Argument($"{name} has shape {Errors.List(image.Dimensions)}, but Run takes 1 or 3 channels; leave alpha out with [.., .., {colours}]", name);
            }

            (int Height, int Width) size = OutputSize(image.Dimensions[0], image.Dimensions[1]);
            if (common is { } first && first != size)
            {
                throw Errors.Argument(
                    $"the results of a batch must have one size, but the first is {first.Height} by {first.Width}, and the image of shape {Errors.List(image.Dimensions)} gives {size.Height} by {size.Width}", name);
            }

            common = size;
        }

        return common ?? throw Errors.Argument($"a batch needs at least one image, but this one is empty", name);
    }

    private unsafe void Write(ReadOnlySpan<Tensor<byte>> images, scoped in Borrowed batch)
    {
        fixed (float* terms = _normalization.Terms)
        {
            for (int i = 0; i < images.Length; i++)
            {
                (Placement rows, Placement columns) = _framing.Place(images[i].Dimensions[0], images[i].Dimensions[1]);
                Kernels.Preprocess(images[i].Borrow(), _resampling, &rows, &columns, _fill, terms, (uint)i, batch);
            }
        }
    }
}
