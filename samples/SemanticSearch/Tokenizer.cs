using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;

namespace SemanticSearch;

/// <summary>Uncased BERT's WordPiece, by the rules of Hugging Face's tokenizer. Microsoft.ML.Tokenizers' drops symbols such as $ and +.</summary>
public sealed partial class Tokenizer
{
    private const int MaxWordLength = 100;

    private readonly Dictionary<string, int> _ids = [];

    /// <summary>Reads a vocabulary of one token a line.</summary>
    /// <exception cref="InvalidDataException">It lacks one of BERT's special tokens.</exception>
    public Tokenizer(string vocabularyPath)
    {
        foreach ((int id, string token) in File.ReadLines(vocabularyPath).Index())
        {
            _ids[token.TrimEnd()] = id;
        }

        if (Array.Find(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"], token => !_ids.ContainsKey(token)) is { } missing)
        {
            throw new InvalidDataException($"{vocabularyPath} is no BERT vocabulary: it lacks {missing}");
        }
    }

    [GeneratedRegex(@"(\[(?:PAD|UNK|CLS|SEP|MASK)\])")]
    private static partial Regex SpecialToken { get; }

    /// <summary>The ids of [CLS], of as much of the text as fits in <paramref name="maxTokens"/>, and of [SEP].</summary>
    public int[] Encode(string text, int maxTokens)
    {
        // Splitting puts the special tokens that are written in the text at the odd places.
        IEnumerable<int> ids = SpecialToken.Split(text).SelectMany((part, place) => place % 2 == 1 ? [_ids[part]] : Words(part).SelectMany(Pieces));
        return [_ids["[CLS]"], .. ids.Take(maxTokens - 2), _ids["[SEP]"]];
    }

    /// <summary>Lower-case words without accents. Each punctuation mark and each Chinese character is a word of its own.</summary>
    private static string[] Words(string text)
    {
        var clean = new StringBuilder();
        foreach (Rune rune in text.EnumerateRunes().Where(rune => !IsDropped(rune)))
        {
            // .NET refuses to normalise U+FFFE. Its neighbour is just as unknown to the vocabulary.
            clean.Append(Rune.IsWhiteSpace(rune) ? " " : IsChinese(rune) ? $" {rune} " : rune.Value == 0xFFFE ? "\uFFFF" : rune.ToString());
        }

        IEnumerable<string> letters = clean.ToString().Normalize(NormalizationForm.FormD).EnumerateRunes()
            .Where(rune => Rune.GetUnicodeCategory(rune) != UnicodeCategory.NonSpacingMark)
            .Select(rune => IsPunctuation(rune) ? $" {rune} " : Rune.ToLowerInvariant(rune).ToString());
        return string.Concat(letters).Split(' ', StringSplitOptions.RemoveEmptyEntries);
    }

    private static bool IsDropped(Rune rune) => rune == Rune.ReplacementChar ||
        (rune.Value is not ('\t' or '\n' or '\r') && Rune.GetUnicodeCategory(rune) is UnicodeCategory.Control or UnicodeCategory.Format or UnicodeCategory.PrivateUse);

    private static bool IsPunctuation(Rune rune) => Rune.IsPunctuation(rune) || (rune.IsAscii && Rune.IsSymbol(rune));

    private static bool IsChinese(Rune rune) => rune.Value
        is (>= 0x3400 and <= 0x4DBF) or (>= 0x4E00 and <= 0x9FFF) or (>= 0xF900 and <= 0xFAFF) or (>= 0x20000 and <= 0x2A6DF)
        or (>= 0x2A700 and <= 0x2B81F) or (>= 0x2B920 and <= 0x2CEAF) or (>= 0x2F800 and <= 0x2FA1F);

    /// <summary>The longest known piece, again and again. A word that cannot be spelled so is unknown as a whole.</summary>
    private List<int> Pieces(string word)
    {
        if (word.EnumerateRunes().Count() > MaxWordLength)
        {
            return [_ids["[UNK]"]];
        }

        List<int> pieces = [];
        for (int start = 0, end = word.Length; start < word.Length;)
        {
            if (_ids.TryGetValue((start == 0 ? "" : "##") + word[start..end], out int id))
            {
                pieces.Add(id);
                (start, end) = (end, word.Length);
            }
            else if (--end == start)
            {
                return [_ids["[UNK]"]];
            }
        }

        return pieces;
    }
}
