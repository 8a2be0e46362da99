using System.Globalization;
using System.Text;
using Densor.Native;

namespace Densor;

/// <summary>Tensors as text.</summary>
internal static class TensorText
{
    // NumPy's: a tensor of more elements shows only so many at each end of an axis.
    private const int Threshold = 1000;
    private const int Edge = 3;

    /// <summary>The type, shape and elided values.</summary>
    public static string Summarise<T>(Tensor<T> tensor, bool oneLine)
    {
        var text = new StringBuilder(tensor is DenseTensor<T> ? "DenseTensor<" : "Tensor<");
        text.Append(DTypes.NameOf<T>()).Append("> ").Append(Errors.List(tensor.Dimensions)).Append(oneLine ? " = " : "\n");
        bool elides = tensor.Length > (oneLine ? 4 * Edge : Threshold);
        // Eliding axes does not shorten a tensor of very many short ones.
        int budget = oneLine ? 12 * Edge : 2 * Threshold;

        void Append(int axis, int offset)
        {
            if (axis == tensor.Rank)
            {
                text.Append(Format(tensor.Read(offset)));
                budget--;
                return;
            }

            int size = tensor.Dimensions[axis], depth = tensor.Rank - 1 - axis;
            string gap = oneLine || depth == 0 ? ", " : "," + new string('\n', depth) + new string(' ', axis + 1);
            text.Append('[');
            for (int i = 0; i < size; i++)
            {
                text.Append(i > 0 ? gap : "");
                if (budget <= 0 || (elides && i == Edge && size > 2 * Edge))
                {
                    text.Append("...");
                    i = budget <= 0 ? size - 1 : size - Edge - 1;
                }
                else
                {
                    Append(axis + 1, offset + (i * tensor.Strides[axis]));
                }
            }

            text.Append(']');
        }

        if (tensor.Length == 0)
        {
            return text.Append("[]").ToString();
        }

        Append(0, tensor.Layout.Offset);
        return text.ToString();
    }

    /// <summary>All values, in the format of ONNX Runtime's <c>GetArrayString</c>.</summary>
    public static string Braced<T>(Tensor<T> tensor, bool whitespace)
    {
        tensor.CheckVisits();
        var text = new StringBuilder();

        void Append(int axis, int offset)
        {
            if (axis == tensor.Rank)
            {
                text.Append(tensor.Read(offset));
                return;
            }

            string newLine = whitespace && axis < tensor.Rank - 1 ? Environment.NewLine : "";
            int indent = whitespace ? 4 * axis : 0;
            text.Append(' ', indent).Append('{').Append(newLine);
            for (int i = 0; i < tensor.Dimensions[axis]; i++)
            {
                Append(axis + 1, offset + (i * tensor.Strides[axis]));
                text.Append(i + 1 < tensor.Dimensions[axis] ? "," : "").Append(newLine);
            }

            text.Append(' ', newLine.Length > 0 ? indent : 0).Append('}');
        }

        if (tensor.Length > 0)
        {
            Append(0, tensor.Layout.Offset);
        }

        return text.ToString();
    }

    private static string? Format<T>(T value) => value switch
    {
        null => "null",
        string words => $"\"{words}\"",
        IFormattable number => number.ToString(null, CultureInfo.InvariantCulture),
        _ => value.ToString(),
    };
}
