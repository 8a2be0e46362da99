using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor.Vision;

/// <summary>The objects that a model found in one image, by falling score. Each tensor has a row for each, and may have none.</summary>
/// <param name="Boxes">Left, top, right and bottom: <c>[count, 4]</c>.</param>
/// <param name="Scores">From 0 to 1: <c>[count]</c>.</param>
/// <param name="Classes">The number of each object's class: <c>[count]</c>.</param>
/// <param name="Extras">A YOLO model's mask weights or key points: <c>[count, extras]</c>.</param>
public sealed record Detections(DenseTensor<float> Boxes, DenseTensor<float> Scores, DenseTensor<long> Classes, DenseTensor<float> Extras)
{
    /// <summary>A DETR's box may reach past the image, but never by so many times its size.</summary>
    private const float LargestFraction = 8;

    /// <summary>Ultralytics' <c>non_max_suppression</c>. The boxes are in the model's pixels, for <see cref="ImagePreprocessor.ToSource(Tensor{float}, int, int)"/>.</summary>
    /// <param name="output">One image's output, with or without a leading axis of size 1.</param>
    /// <param name="head">How the output is laid out.</param>
    /// <param name="classes">How many classes the model knows.</param>
    /// <param name="confidence">An anchor counts if its best class scores above this, which NaN does not. At most the best 30,000 count.</param>
    /// <param name="iouThreshold">A box is dropped if its IoU with a better one of its class is above this. <see cref="YoloHead.EndToEnd"/> drops none.</param>
    /// <param name="maxKept">The most detections.</param>
    /// <param name="extras">How many numbers follow each anchor's own: 32 for masks, or 51 for 17 key points.</param>
    /// <exception cref="ArgumentException">
    /// The shape does not fit the head, classes and extras, a threshold is not from 0 to 1, a count is negative,
    /// or a confident row of <see cref="YoloHead.EndToEnd"/> names no class.
    /// </exception>
    public static unsafe Detections FromYolo(
        Tensor<float> output, YoloHead head, int classes, double confidence = 0.25, double iouThreshold = 0.7, int maxKept = 300, int extras = 0)
    {
        ArgumentNullException.ThrowIfNull(output);
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(classes);
        ArgumentOutOfRangeException.ThrowIfNegative(maxKept);
        ArgumentOutOfRangeException.ThrowIfNegative(extras);
        var settings = new YoloSettings { Classes = (uint)classes, Extras = (uint)extras, MaxKept = (uint)maxKept, Confidence = confidence, IouThreshold = iouThreshold };
        var (boxes, scores, numbers, rest) = Kernels.FromYolo<float, float, long, float>(output.Borrow(), head, &settings);
        return new(boxes, scores, numbers, rest);
    }

    /// <summary>
    /// transformers' <c>post_process_object_detection</c> for DETR, whose last class means no object.
    /// The boxes are in the photograph's pixels, and may reach past it.
    /// </summary>
    /// <param name="logits">One image's <c>[queries, classes]</c>, with or without a leading axis of size 1.</param>
    /// <param name="boxes">Its <c>pred_boxes</c>, <c>[queries, 4]</c>: centres and sizes, as fractions of the photograph.</param>
    /// <param name="height">The photograph's height.</param>
    /// <param name="width">The photograph's width.</param>
    /// <param name="threshold">A detection must score above this, which NaN does not.</param>
    /// <exception cref="ArgumentException">
    /// The shapes do not agree, the boxes are in pixels, a side is not from 1 to 1,048,576, or the threshold is NaN.
    /// </exception>
    public static Detections FromDetr(Tensor<float> logits, Tensor<float> boxes, int height, int width, double threshold = 0.5)
    {
        (logits, boxes) = OfOneImage(logits, boxes, leastClasses: 2);
        Tensor<float> probabilities = logits.Softmax()[.., ..^1];
        (DenseTensor<float> scores, DenseTensor<long> queries) = probabilities.Max(axis: 1).Sort(descending: true);
        return Confident(boxes[queries], scores, probabilities.ArgMax(axis: 1)[queries], height, width, threshold);
    }

    /// <summary>
    /// transformers' <c>post_process_object_detection</c> for RT-DETR, which scores each class on its own, so a box may come once for each.
    /// The boxes are in the photograph's pixels, and may reach past it. There are no more of them than queries.
    /// </summary>
    /// <inheritdoc cref="FromDetr" path="/*[not(self::summary)]"/>
    public static Detections FromRtDetr(Tensor<float> logits, Tensor<float> boxes, int height, int width, double threshold = 0.5)
    {
        (logits, boxes) = OfOneImage(logits, boxes, leastClasses: 1);
        (int queries, int classes) = (logits.Dimensions[0], logits.Dimensions[1]);
        (DenseTensor<float> scores, DenseTensor<long> pairs) = logits.Sigmoid().Flatten().TopK(queries);
        return Confident(boxes[pairs.FloorDivide(classes)], scores, pairs.Remainder(classes), height, width, threshold);
    }

    /// <summary>The rows that score above the threshold, with their fractions turned into a photograph's corners.</summary>
    private static Detections Confident(Tensor<float> boxes, Tensor<float> scores, Tensor<long> classes, int height, int width, double threshold)
    {
        float[] sides = [Checks.Side(width), Checks.Side(height), width, height];
        if (double.IsNaN(threshold))
        {
            throw Errors.Argument($"the threshold is NaN", nameof(threshold));
        }

        DenseTensor<bool> confident = scores > (float)threshold;
        Tensor<float> fractions = boxes[confident];
        if ((fractions > LargestFraction).AnyTrue())
        {
            throw Errors.Argument($"the boxes reach {fractions.MaxAll()}, so they are pixels, but pred_boxes are fractions of the image", nameof(boxes));
        }

        DenseTensor<float> corners = Vision.Boxes.Convert(fractions, BoxFormat.Cxcywh, BoxFormat.Xyxy) * sides.ToTensor();
        return new(corners, scores[confident].ToDenseTensor(), classes[confident].ToDenseTensor(), new([corners.Dimensions[0], 0]));
    }

    private static (Tensor<float> Logits, Tensor<float> Boxes) OfOneImage(Tensor<float> logits, Tensor<float> boxes, int leastClasses)
    {
        (Tensor<float> Logits, Tensor<float> Boxes) rows = (WithoutBatch(logits), WithoutBatch(boxes));
        return rows.Logits.Dimensions[1] >= leastClasses && rows.Boxes.Dimensions.SequenceEqual([rows.Logits.Dimensions[0], 4])
            ? rows
            : throw Errors.Argument(
                $"logits and boxes have shapes {Errors.List(logits.Dimensions)} and {Errors.List(boxes.Dimensions)}, but must be [queries, {leastClasses} or more] and [queries, 4]");
    }

    private static Tensor<float> WithoutBatch(Tensor<float> rows, [CallerArgumentExpression(nameof(rows))] string? name = null)
    {
        ArgumentNullException.ThrowIfNull(rows, name);
        return rows.Dimensions switch
        {
            [_, _] => rows,
            [1, _, _] => rows.Squeeze(0),
            _ => throw Errors.Argument(
                $"{name} has shape {Errors.List(rows.Dimensions)}, but must be one image's, with a row for each query; take an image of a batch with {name}[i, ..]", name),
        };
    }
}
