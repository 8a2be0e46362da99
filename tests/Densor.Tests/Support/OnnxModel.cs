using System.Text;
using Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor.Tests;

/// <summary>Writes small ONNX models, as protocol buffers.</summary>
internal sealed class OnnxModel
{
    private readonly List<byte> _graph = [.. Field(2, "graph")];

    /// <summary>A model of one node. Its inputs are a, b and c, of any shape, and its output is y.</summary>
    public static byte[] Of(string op, TensorElementType[] inputs, TensorElementType output, params (string Name, long Value)[] attributes)
    {
        var model = new OnnxModel();
        string[] names = [.. "abc"[..inputs.Length].Select(letter => letter.ToString())];
        foreach ((string name, TensorElementType type) in names.Zip(inputs))
        {
            model.Input(name, type);
        }

        return model.Node($"y = {op} {string.Join(' ', names)}", attributes).Output("y", output).ToBytes();
    }

    /// <summary>The shape is sizes and names, as in "batch 3 ?". Without one, the model declares none.</summary>
    public OnnxModel Input(string name, TensorElementType type, string? shape = null) => Add(11, [.. Field(1, name), .. Field(2, TensorType(type, shape))]);

    /// <inheritdoc cref="Input"/>
    public OnnxModel Output(string name, TensorElementType type, string? shape = null) => Add(12, [.. Field(1, name), .. Field(2, TensorType(type, shape))]);

    public OnnxModel SequenceOutput(string name, TensorElementType type) => Add(12, [.. Field(1, name), .. Field(2, Field(4, Field(1, TensorType(type, null))))]);

    /// <summary>An initializer. One that is also an input may be left out of a run.</summary>
    public OnnxModel Constant<T>(string name, TensorElementType type, Tensor<T> values)
        where T : unmanaged =>
        Add(5, [.. values.Dimensions.ToArray().SelectMany(size => Field(1, size)), .. Field(2, (long)type), .. Field(8, name), .. Field(9, values.Reinterpret<byte>().ToArray())]);

    /// <summary>A list of i64, as operators take axes.</summary>
    public OnnxModel Constant(string name, params long[] values) => Constant(name, TensorElementType.Int64, values.ToTensor());

    /// <summary>The line is "output = Operator input input".</summary>
    public OnnxModel Node(string line, params (string Name, long Value)[] attributes)
    {
        string[] words = line.Split(' ', StringSplitOptions.RemoveEmptyEntries);
        return Add(1,
        [
            .. words[3..].SelectMany(name => Field(1, name)), .. Field(2, words[0]), .. Field(4, words[2]),
            .. attributes.SelectMany(it => Field(5, [.. Field(1, it.Name), .. Field(3, it.Value), .. Field(20, 2)])),
        ]);
    }

    public byte[] ToBytes()
    {
        const int FormatVersion = 9, OperatorSet = 19;
        return [.. Field(1, FormatVersion), .. Field(7, [.. _graph]), .. Field(8, Field(2, OperatorSet))];
    }

    private static byte[] TensorType(TensorElementType type, string? shape) =>
        Field(1, [.. Field(1, (long)type), .. shape is null ? [] : Field(2, [.. shape.Split(' ', StringSplitOptions.RemoveEmptyEntries).SelectMany(Axis)])]);

    private static byte[] Axis(string word) => Field(1, long.TryParse(word, out long size) ? Field(1, size) : word == "?" ? [] : Field(2, word));

    private static byte[] Field(int number, long value) => [.. Varint((ulong)number << 3), .. Varint((ulong)value)];

    private static byte[] Field(int number, string text) => Field(number, Encoding.UTF8.GetBytes(text));

    private static byte[] Field(int number, byte[] bytes) => [.. Varint(((ulong)number << 3) | 2), .. Varint((ulong)bytes.Length), .. bytes];

    private static byte[] Varint(ulong value) => value < 128 ? [(byte)value] : [(byte)(value | 128), .. Varint(value >> 7)];

    private OnnxModel Add(int field, byte[] bytes)
    {
        _graph.AddRange(Field(field, bytes));
        return this;
    }
}
