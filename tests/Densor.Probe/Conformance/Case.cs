using System.Globalization;
using System.IO.Compression;
using System.Text.Json;

namespace Densor.Probe.Conformance;

/// <summary>One line of a case file, or a part of one. tests/conformance/README.md gives the format.</summary>
internal readonly struct Case(JsonElement json)
{
    public string Id => this["id"].Text;

    public string Text => json.GetString()!;

    public long Number => json.GetInt64();

    public double Real => json.GetDouble();

    public bool Flag => json.GetBoolean();

    public Case[] Items => [.. json.EnumerateArray().Select(item => new Case(item))];

    public int[] Integers => [.. Items.Select(item => (int)item.Number)];

    public Case this[string key] => new(json.GetProperty(key));

    public static IEnumerable<Case> ReadAll(string path)
    {
        using var reader = new StreamReader(new GZipStream(File.OpenRead(path), CompressionMode.Decompress));
        while (reader.ReadLine() is { } line)
        {
            yield return new Case(JsonDocument.Parse(line).RootElement);
        }
    }

    public Case? Find(string key) => json.TryGetProperty(key, out JsonElement value) ? new Case(value) : null;

    public Tensor AsTensor() => Typed.Of(this["dtype"].Text).Decode(this);

    public Operand AsOperand() => Find("kind")?.Text switch
    {
        null => (Operand)AsTensor(),
        "bool" => (Operand)(this["value"].Text == "true"),
        "int" => (Operand)long.Parse(this["value"].Text, CultureInfo.InvariantCulture),
        _ => (Operand)double.Parse(this["value"].Text, CultureInfo.InvariantCulture),
    };

    public Operand Operand(string key) => Find(key)?.AsOperand() ?? default(Operand);

    public TensorIndex AsIndex() => this["t"].Text switch
    {
        "int" => (TensorIndex)this["v"].Number,
        "slice" => TensorIndex.Slice(Find("start")?.Number, Find("stop")?.Number, Find("step")?.Number ?? 1),
        "none" => TensorIndex.None,
        "ellipsis" => TensorIndex.Ellipsis,
        "bool" => (TensorIndex)this["v"].Flag,
        _ => (TensorIndex)this["v"].AsTensor(),
    };
}
