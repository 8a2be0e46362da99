using System.Text.Json;

namespace Densor.Vision;

/// <summary>A JSON object of settings. A key that is null has no value, and of two equal keys the last counts, as in Python.</summary>
internal sealed class ConfigFile
{
    private const int MaxBytes = 64 << 20;

    /// <summary>The most characters of a file's text that a message repeats.</summary>
    private const int MaxQuoted = 120;

    private readonly Dictionary<string, JsonElement> _values = [];
    private readonly string _source;
    private readonly string _prefix;

    /// <param name="root">The object.</param>
    /// <param name="source">What errors call the file.</param>
    /// <param name="prefix">What errors put before a key of a nested object.</param>
    private ConfigFile(JsonElement root, string source, string prefix)
    {
        _source = source;
        _prefix = prefix;
        foreach (JsonProperty property in root.EnumerateObject())
        {
            _values[Decoded(() => property.Name)] = property.Value;
        }
    }

    /// <summary>The keys that have a value.</summary>
    public IEnumerable<string> Keys => _values.Keys.Where(Has);

    private JsonElement? this[string key] => _values.TryGetValue(key, out JsonElement value) && value.ValueKind != JsonValueKind.Null ? value : null;

    public static ConfigFile Read(string path)
    {
        long bytes = new FileInfo(path).Length;
        return bytes <= MaxBytes ? Parse(File.ReadAllText(path), path)
            : throw new InvalidDataException(FormattableString.Invariant($"{path} has {bytes} bytes, but a configuration may have {MaxBytes}"));
    }

    public static ConfigFile? ReadIfPresent(string? path) => File.Exists(path) ? Read(path) : null;

    public static ConfigFile Parse(string json, string source)
    {
        try
        {
            JsonElement root = JsonElement.Parse(json.AsSpan().TrimStart('\uFEFF'));
            return root.ValueKind == JsonValueKind.Object ? new(root, source, "") : throw new InvalidDataException($"{source} is not a JSON object");
        }
        catch (Exception failure) when (failure is JsonException or ArgumentException)
        {
            // No inner exception: its message can repeat the whole file.
            throw new InvalidDataException($"{source} is not valid JSON: {Short(failure.Message, 3 * MaxQuoted)}");
        }
    }

    /// <summary>Text from a file as a message may hold it: a long one loses its middle.</summary>
    public static string Short(string text, int most = MaxQuoted) => text.Length <= most ? text : $"{text[..(most / 2)]} ... {text[^(most / 2)..]}";

    public InvalidDataException Invalid(string what) => new($"{_source}: {what}");

    public InvalidDataException Invalid(string key, string expected) => Invalid($"{_prefix}{key} is {Quote(key)}, but must be {expected}");

    public NotSupportedException Unsupported(string what) => new($"{_source}: {what}");

    /// <summary>A key's value as the file spells it.</summary>
    public string Quote(string key) => _values.TryGetValue(key, out JsonElement value) ? Short(value.GetRawText()) : "missing";

    public bool Has(string key) => this[key] is not null;

    public bool IsList(string key) => this[key]?.ValueKind == JsonValueKind.Array;

    public bool IsNull(string key) => _values.ContainsKey(key) && !Has(key);

    /// <summary>The object under a key, if that holds one.</summary>
    public ConfigFile? Nested(string key) => this[key] is { ValueKind: JsonValueKind.Object } value ? new(value, _source, $"{_prefix}{key}.") : null;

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
        : value.ValueKind == JsonValueKind.String ? Decoded(() => value.GetString()!) : throw Invalid(key, "a string");

    public double? Number(string key) => this[key] is not { } value ? null
        : value.ValueKind == JsonValueKind.Number ? value.GetDouble() : throw Invalid(key, "a number");

    /// <summary>A list of up to three numbers, or one number as a list.</summary>
    public double[]? Numbers(string key) => this[key] switch
    {
        null => null,
        { ValueKind: JsonValueKind.Number } one => [one.GetDouble()],
        { ValueKind: JsonValueKind.Array } list when list.GetArrayLength() <= 3 && list.EnumerateArray().All(it => it.ValueKind == JsonValueKind.Number) =>
            [.. list.EnumerateArray().Select(it => it.GetDouble())],
        _ => throw Invalid(key, "a number or a list of up to three"),
    };

    public int Side(string key) => Side(key, Number(key));

    /// <summary>A length in pixels that was read or derived from a key.</summary>
    public int Side(string key, double? pixels) => pixels is >= 1 and <= Checks.MaxSide && double.IsInteger(pixels.Value) ? (int)pixels
        : throw Invalid(key, FormattableString.Invariant($"in whole pixels from 1 to {Checks.MaxSide}"));

    /// <summary>A length that a step is about to use, or its default if the key is missing.</summary>
    public int SideOr(string key, int? byDefault) => Side(key, Number(Needed(key)) ?? byDefault);

    /// <summary>A height and a width: as an object, a list, or one number for both.</summary>
    public (int Height, int Width)? Rectangle(string key) => Nested(key) is { } size ? (size.Side("height"), size.Side("width")) : Numbers(key) switch
    {
        null => null,
        [double side] => (Side(key, side), (int)side),
        [double height, double width] => (Side(key, height), Side(key, width)),
        _ => throw Invalid(key, "a number, a height and a width, or an object"),
    };

    /// <summary>The parser accepts an escape for half of a surrogate pair, and fails only when that string is read.</summary>
    private string Decoded(Func<string> read)
    {
        try
        {
            return read();
        }
        catch (InvalidOperationException failure)
        {
            throw new InvalidDataException($"{_source} holds a string that is not Unicode: {failure.Message}", failure);
        }
    }
}
