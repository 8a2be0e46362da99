namespace Densor;

/// <summary>Cuts a tensor into the pieces in which a file holds it.</summary>
internal static class RowMajorParts
{
    /// <summary>Views of at most <paramref name="most"/> elements, which follow each other in row-major order.</summary>
    public static IEnumerable<Tensor<T>> Of<T>(Tensor<T> tensor, int most)
    {
        if (tensor.Length <= most)
        {
            // A view's flat order is row-major, even of a column-major tensor.
            yield return tensor[TensorIndex.Ellipsis];
            yield break;
        }

        long rows = tensor.Dimensions[0];
        long step = Math.Max(1, most / (tensor.Length / rows));
        for (long row = 0; row < rows; row += step)
        {
            foreach (Tensor<T> part in Of(tensor[TensorIndex.Slice(row, row + step)].Squeeze(0), most))
            {
                yield return part;
            }
        }
    }
}
