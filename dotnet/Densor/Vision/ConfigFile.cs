using System.Text.Json;

namespace Densor.Vision;

/// <summary>A JSON object of settings. A key that is null has no value.</summary>
/// <param name="root">The object.</param>
/// <param name="source">What errors call the file.</param>
/// <param name="prefix">What errors put before a key of a nested object.</param>
internal sealed class ConfigFile(JsonElement root, string source, string prefix = "")
{
    private const int MaxBytes = 64 << 20;

    /// <summary>The keys that have a value.</summary>
    public IEnumerable<string> Keys => root.EnumerateObject().Select(it => it.Name).Where(key => this[key] is not null).Distinct();

    public JsonElement? this[string key] => root.TryGetProperty(key, out JsonElement value) && value.ValueKind != JsonValueKind.Null ? value : null;

    public static ConfigFile Read(string path)
    {
        long bytes = new FileInfo(path).Length;
        return bytes <= MaxBytes ? Parse(File.ReadAllText(path), path)
            : throw new InvalidDataException(FormattableString.Invariant($"{path} has {bytes} bytes, but a configuration may have {MaxBytes}"));
    }

    public static ConfigFile Parse(string json, string source)
    {
        try
        {
            JsonElement root = JsonElement.Parse(json.AsSpan().TrimStart('\uFEFF'));
            return root.ValueKind == JsonValueKind.Object ? new(root, source) : throw new InvalidDataException($"{source} is not a JSON object");
        }
        catch (JsonException failure)
        {
            throw new InvalidDataException($"{source} is not valid JSON: {failure.Message}", failure);
        }
    }

    public InvalidDataException Invalid(string key, string expected) =>
        new($"{source}: {prefix}{key} is {this[key]?.GetRawText() ?? (IsNull(key) ? "null" : "missing")}, but must be {expected}");

    public NotSupportedException Unsupported(string what) => new($"{source}: {what}");

    /// <summary>The object under a key, if that holds one.</summary>
    public ConfigFile? Nested(string key) => this[key] is { ValueKind: JsonValueKind.Object } value ? new(value, source, $"{prefix}{key}.") : null;

    public bool IsNull(string key) => root.TryGetProperty(key, out JsonElement value) && value.ValueKind == JsonValueKind.Null;

    /// <summary>As in Python, null is false.</summary>
    public bool? Flag(string key) => this[key]?.ValueKind switch
    {
        null => IsNull(key) ? false : null,
        JsonValueKind.True => true,
        JsonValueKind.False => false,
        _ => throw Invalid(key, "true or false"),
    };

    /// <summary>The key of a value that a step is about to use. It may be missing, for a default, but not null.</summary>
    public string Needed(string key) => IsNull(key) ? throw Invalid(key, "given, or left out for its default") : key;

    public string? Text(string key) => this[key] is not { } value ? null
        : value.ValueKind == JsonValueKind.String ? value.GetString() : throw Invalid(key, "a string");

    public double? Number(string key) => this[key] is not { } value ? null
        : value.ValueKind == JsonValueKind.Number ? value.GetDouble() : throw Invalid(key, "a number");

    /// <summary>A list of numbers, or one number as a list.</summary>
    public double[]? Numbers(string key) => this[key] switch
    {
        null => null,
        { ValueKind: JsonValueKind.Number } one => [one.GetDouble()],
        { ValueKind: JsonValueKind.Array } list when list.EnumerateArray().All(it => it.ValueKind == JsonValueKind.Number) =>
            [.. list.EnumerateArray().Select(it => it.GetDouble())],
        _ => throw Invalid(key, "a number or a list of numbers"),
    };

    public int Side(string key) => Side(key, Number(key));

    /// <summary>A length in pixels that was read or derived from a key.</summary>
    public int Side(string key, double? pixels) => pixels is >= 1 and <= Checks.MaxSide && double.IsInteger(pixels.Value) ? (int)pixels
        : throw Invalid(key, FormattableString.Invariant($"in whole pixels from 1 to {Checks.MaxSide}"));
}
