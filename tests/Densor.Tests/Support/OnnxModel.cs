using System.Text;
using Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor.Tests;

/// <summary>Writes ONNX models of one node, as protocol buffers. Inputs are a, b and c, of any shape, and the output is y.</summary>
internal static class OnnxModel
{
    public static byte[] Of(string op, TensorElementType[] inputs, TensorElementType output, params (string Name, long Value)[] attributes)
    {
        string[] names = [.. "abc"[..inputs.Length].Select(letter => letter.ToString())];
        byte[] node =
        [
            .. names.SelectMany(name => Field(1, name)), .. Field(2, "y"), .. Field(4, op),
            .. attributes.SelectMany(it => Field(5, [.. Field(1, it.Name), .. Field(3, it.Value), .. Field(20, 2)])),
        ];
        byte[] graph = [.. Field(1, node), .. Field(2, op), .. names.Zip(inputs).SelectMany(it => Field(11, Value(it.First, it.Second))), .. Field(12, Value("y", output))];
        const int FormatVersion = 9, OperatorSet = 19;
        return [.. Field(1, FormatVersion), .. Field(7, graph), .. Field(8, Field(2, OperatorSet))];
    }

    private static byte[] Value(string name, TensorElementType type) => [.. Field(1, name), .. Field(2, Field(1, Field(1, (long)type)))];

    private static byte[] Field(int number, long value) => [.. Varint((ulong)number << 3), .. Varint((ulong)value)];

    private static byte[] Field(int number, string text) => Field(number, Encoding.UTF8.GetBytes(text));

    private static byte[] Field(int number, byte[] bytes) => [.. Varint(((ulong)number << 3) | 2), .. Varint((ulong)bytes.Length), .. bytes];

    private static byte[] Varint(ulong value) => value < 128 ? [(byte)value] : [(byte)(value | 128), .. Varint(value >> 7)];
}
