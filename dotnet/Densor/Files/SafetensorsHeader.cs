using System.Buffers;
using System.Text.Encodings.Web;
using System.Text.Json;
using Densor.Native;

namespace Densor;

/// <summary>What a header says of one tensor. The offsets count bytes from the header's end.</summary>
internal sealed record SafetensorsEntry(string Name, string TypeName, long[] Shape, long Begin, long End);

/// <summary>The JSON that follows the first eight bytes of a <c>.safetensors</c> file.</summary>
internal static class SafetensorsHeader
{
    /// <summary>The format's own limit.</summary>
    public const int MaxBytes = 100_000_000;

    /// <summary>The one key that is no tensor's name.</summary>
    public const string Metadata = "__metadata__";

    private static readonly Dictionary<string, DType> Types = new()
    {
        ["BOOL"] = DType.Bool,
        ["U8"] = DType.U8,
        ["I8"] = DType.I8,
        ["U16"] = DType.U16,
        ["I16"] = DType.I16,
        ["U32"] = DType.U32,
        ["I32"] = DType.I32,
        ["U64"] = DType.U64,
        ["I64"] = DType.I64,
        ["F16"] = DType.F16,
        ["BF16"] = DType.BF16,
        ["F32"] = DType.F32,
        ["F64"] = DType.F64,
    };

    public static bool TryGetType(string typeName, out DType dtype) => Types.TryGetValue(typeName, out dtype);

    public static string NameOf(DType dtype) => Types.First(type => type.Value == dtype).Key;

    public static InvalidDataException Invalid(FormattableString cause) => new("not a usable .safetensors file: " + FormattableString.Invariant(cause));

    /// <summary>The entries in the header's order, and the length of the data, which they cover with no gap and no overlap.</summary>
    public static (OrderedDictionary<string, SafetensorsEntry> Entries, long DataBytes) Parse(ReadOnlyMemory<byte> json)
    {
        var entries = new OrderedDictionary<string, SafetensorsEntry>(StringComparer.Ordinal);
        try
        {
            using var document = JsonDocument.Parse(json, new JsonDocumentOptions { AllowDuplicateProperties = false });
            foreach (JsonProperty property in document.RootElement.EnumerateObject().Where(property => property.Name != Metadata))
            {
                entries.Add(property.Name, ParseEntry(property.Name, property.Value));
            }
        }
        catch (Exception failure) when (failure is JsonException or InvalidOperationException)
        {
            // The parser's message can quote all that follows the fault.
            throw Invalid($"its header is no JSON object with distinct names: {TensorNames.Quote(failure.Message)}");
        }

        long end = 0;
        foreach (SafetensorsEntry entry in InDataOrder(entries.Values))
        {
            if (entry.Begin != end)
            {
                string fault = entry.Begin < end ? "overlaps another" : "leaves a gap";
                throw Invalid($"the tensor {TensorNames.Quote(entry.Name)} {fault}: its offset is {entry.Begin}, and the data before it ends at {end}");
            }

            end = entry.End;
        }

        return (entries, end);
    }

    public static IEnumerable<SafetensorsEntry> InDataOrder(IEnumerable<SafetensorsEntry> entries) => entries.OrderBy(entry => (entry.Begin, entry.End));

    public static ReadOnlySpan<byte> Format(IEnumerable<SafetensorsEntry> entries)
    {
        var text = new ArrayBufferWriter<byte>();
        using var json = new Utf8JsonWriter(text, new JsonWriterOptions { Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping });
        json.WriteStartObject();
        foreach (SafetensorsEntry entry in entries)
        {
            json.WriteStartObject(TensorNames.Utf8(entry.Name));
            json.WriteString("dtype", entry.TypeName);
            WriteCounts(json, "shape", entry.Shape);
            WriteCounts(json, "data_offsets", [entry.Begin, entry.End]);
            json.WriteEndObject();
        }

        json.WriteEndObject();
        json.Flush();
        return text.WrittenSpan;
    }

    private static SafetensorsEntry ParseEntry(string name, JsonElement fields)
    {
        InvalidDataException Refusal(FormattableString cause) => Invalid($"the tensor {TensorNames.Quote(name)} {cause}");
        if (fields.ValueKind != JsonValueKind.Object || !fields.TryGetProperty("dtype", out JsonElement type) || type.ValueKind != JsonValueKind.String)
        {
            throw Refusal($"has no dtype");
        }

        if (ParseCounts(fields, "shape") is not { } shape)
        {
            throw Refusal($"needs a shape of at most {Layout.MaxRank} whole numbers from 0 up");
        }

        if (ParseCounts(fields, "data_offsets") is not [long begin, long end] || begin > end)
        {
            throw Refusal($"needs data_offsets of two whole numbers from 0 up, the lower first");
        }

        string typeName = type.GetString()!;
        if (TryGetType(typeName, out DType dtype) && BytesOf(dtype, shape) != end - begin)
        {
            throw Refusal($"has {end - begin} bytes between its offsets {begin} and {end}, which is not the size of {typeName} in the shape {Errors.List<long>(shape)}");
        }

        return new SafetensorsEntry(name, typeName, shape, begin, end);
    }

    /// <summary>Saturates above any offset, so that no product wraps around to fit.</summary>
    private static Int128 BytesOf(DType dtype, long[] shape) =>
        shape.Aggregate((Int128)ElementTypes.Of(dtype).Size, (bytes, size) => Int128.Min(bytes * size, ulong.MaxValue));

    private static long[]? ParseCounts(JsonElement fields, string key)
    {
        static bool IsCount(JsonElement item) => item.ValueKind == JsonValueKind.Number && item.TryGetInt64(out long count) && count >= 0;
        bool isList = fields.TryGetProperty(key, out JsonElement list) && list.ValueKind == JsonValueKind.Array;
        return isList && list.GetArrayLength() <= Layout.MaxRank && list.EnumerateArray().All(IsCount)
            ? [.. list.EnumerateArray().Select(item => item.GetInt64())]
            : null;
    }

    private static void WriteCounts(Utf8JsonWriter json, string key, long[] counts)
    {
        json.WriteStartArray(key);
        Array.ForEach(counts, json.WriteNumberValue);
        json.WriteEndArray();
    }
}
