using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;

namespace Densor;

/// <summary>Tensors of one element type, as nested JSON arrays.</summary>
internal abstract class JsonArrays
{
    public abstract Tensor Read(ref Utf8JsonReader reader);

    public abstract void Write(Utf8JsonWriter writer, Tensor tensor);
}

/// <inheritdoc/>
internal sealed class JsonArrays<T> : JsonArrays
{
    private readonly JsonTypeInfo<T> _element;

    /// <summary>Several times as fast as the serializer, but it knows nothing of null and of <see cref="JsonNumberHandling"/>.</summary>
    private readonly JsonConverter<T>? _direct;

    /// <param name="options">They have the last word on how an element is converted.</param>
    /// <param name="builtIn">System.Text.Json's own converter for <typeparamref name="T"/>, if it has one.</param>
    public JsonArrays(JsonSerializerOptions options, JsonConverter<T>? builtIn)
    {
        _element = builtIn is null || options.TryGetTypeInfo(typeof(T), out _)
            ? (JsonTypeInfo<T>)options.GetTypeInfo(typeof(T))
            : JsonMetadataServices.CreateValueInfo<T>(options, builtIn);
        _direct = builtIn is not null && typeof(T).IsValueType ? _element.Converter as JsonConverter<T> : null;
    }

    public override Tensor Read(ref Utf8JsonReader reader)
    {
        var nesting = new JsonNesting();
        List<T> elements = [];
        ReadLevel(ref reader, nesting, axis: 0, elements);
        return new DenseTensor<T>(elements.ToArray(), nesting.Shape);
    }

    public override void Write(Utf8JsonWriter writer, Tensor tensor)
    {
        // A view's flat order is row-major, even of a column-major tensor.
        ReadOnlySpan<T> elements = ((Tensor<T>)tensor)[TensorIndex.Ellipsis].ToArray();
        WriteLevel(writer, tensor.Dimensions, elements);
    }

    private static bool IsFinite(T element) => element switch
    {
        Half half => Half.IsFinite(half),
        float single => float.IsFinite(single),
        double wide => double.IsFinite(wide),
        _ => true,
    };

    private void ReadLevel(ref Utf8JsonReader reader, JsonNesting nesting, int axis, List<T> elements)
    {
        if (reader.TokenType != JsonTokenType.StartArray)
        {
            nesting.Element(axis);
            elements.Add(ReadElement(ref reader)!);
            return;
        }

        nesting.StartArray(axis);
        int count = 0;
        for (; reader.Read() && reader.TokenType != JsonTokenType.EndArray; count++)
        {
            ReadLevel(ref reader, nesting, axis + 1, elements);
        }

        nesting.EndArray(axis, count);
    }

    private T? ReadElement(ref Utf8JsonReader reader) => _direct is null || reader.TokenType == JsonTokenType.String
        ? JsonSerializer.Deserialize(ref reader, _element)
        : _direct.Read(ref reader, typeof(T), _element.Options);

    private void WriteLevel(Utf8JsonWriter writer, ReadOnlySpan<int> shape, ReadOnlySpan<T> elements)
    {
        if (shape.IsEmpty)
        {
            WriteElement(writer, elements[0]);
            return;
        }

        writer.WriteStartArray();
        int each = elements.Length / Math.Max(1, shape[0]);
        for (int row = 0; row < shape[0]; row++)
        {
            WriteLevel(writer, shape[1..], elements.Slice(row * each, each));
        }

        writer.WriteEndArray();
    }

    private void WriteElement(Utf8JsonWriter writer, T element)
    {
        if (_direct is not null && IsFinite(element) && (_element.Options.NumberHandling & JsonNumberHandling.WriteAsString) == 0)
        {
            _direct.Write(writer, element, _element.Options);
        }
        else
        {
            JsonSerializer.Serialize(writer, element, _element);
        }
    }
}
