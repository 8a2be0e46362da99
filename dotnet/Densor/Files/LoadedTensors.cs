using System.Collections;
using System.Diagnostics.CodeAnalysis;

namespace Densor;

/// <summary>A file's tensors, in its order. An entry that no tensor holds is listed, and throws when read, so that it is never dropped unseen.</summary>
internal sealed class LoadedTensors : IReadOnlyDictionary<string, Tensor>
{
    private readonly OrderedDictionary<string, (Tensor? Tensor, string? Refusal)> _entries = new(StringComparer.Ordinal);

    public int Count => _entries.Count;

    public IEnumerable<string> Keys => _entries.Keys;

    public IEnumerable<Tensor> Values => Keys.Select(name => this[name]);

    public Tensor this[string key] => TryGetValue(key, out Tensor? tensor) ? tensor : throw new KeyNotFoundException(TensorNames.Missing(key, _entries.Keys));

    public void Add(string name, Tensor tensor) => _entries.Add(name, (tensor, null));

    public void AddRefused(string name, string refusal) => _entries.Add(name, (null, refusal));

    public bool ContainsKey(string key) => _entries.ContainsKey(key);

    public bool TryGetValue(string key, [MaybeNullWhen(false)] out Tensor value)
    {
        if (!_entries.TryGetValue(key, out (Tensor? Tensor, string? Refusal) entry))
        {
            value = null;
            return false;
        }

        value = entry.Tensor ?? throw new InvalidDataException(entry.Refusal);
        return true;
    }

    public IEnumerator<KeyValuePair<string, Tensor>> GetEnumerator() => Keys.Select(name => KeyValuePair.Create(name, this[name])).GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
