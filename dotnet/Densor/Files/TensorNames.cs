using System.Text;

namespace Densor;

/// <summary>The names of the tensors in a file.</summary>
internal static class TensorNames
{
    private const int QuotedCharacters = 100;
    private const int ListedNames = 20;

    /// <summary>The file's entries that <paramref name="names"/> asks for, in the file's order. Null asks for all.</summary>
    public static KeyValuePair<string, TEntry>[] Choose<TEntry>(OrderedDictionary<string, TEntry> entries, IEnumerable<string>? names)
    {
        HashSet<string> wanted = [.. names ?? entries.Keys];
        foreach (string name in wanted)
        {
            if (!entries.ContainsKey(name ?? throw new ArgumentException("A name is null.", nameof(names))))
            {
                throw new ArgumentException(Missing(name, entries.Keys), nameof(names));
            }
        }

        return [.. entries.Where(entry => wanted.Contains(entry.Key))];
    }

    public static string Missing(string name, IReadOnlyCollection<string> present)
    {
        string listed = string.Join(", ", present.Take(ListedNames).Select(Quote));
        string more = present.Count > ListedNames ? $" and {present.Count - ListedNames} more" : "";
        return $"There is no tensor {Quote(name)}. The names are: {(present.Count == 0 ? "none" : listed)}{more}.";
    }

    /// <summary>Text from a file as a message shows it, which is short however long the text is.</summary>
    public static string Quote(string name) => name.Length <= QuotedCharacters ? $"'{name}'" : $"'{name[..QuotedCharacters]}...'";

    /// <summary>Refuses a lone surrogate, whose replacement could make two names one.</summary>
    public static byte[] Utf8(string name)
    {
        byte[] bytes = Encoding.UTF8.GetBytes(name);
        return Encoding.UTF8.GetString(bytes) == name ? bytes : throw new ArgumentException($"The name {Quote(name)} has a lone surrogate.");
    }
}
