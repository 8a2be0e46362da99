using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.ML.Tokenizers;

namespace Generate;

/// <summary>SmolLM2's tokenizer and chat format: from a question to tokens, and from the answer's tokens to text.</summary>
public sealed partial class Chat
{
    public const string VocabularyFile = "vocab.json", MergesFile = "merges.txt";

    private const string SystemPrompt = "You are a helpful AI assistant named SmolLM, trained by Hugging Face";

    private readonly BpeTokenizer _tokenizer;
    private readonly long _turnStart, _turnEnd;

    public Chat(string folder)
    {
        try
        {
            var options = new BpeOptions(Path.Join(folder, VocabularyFile), Path.Join(folder, MergesFile))
            {
                ByteLevel = true,
                PreTokenizer = new RegexPreTokenizer(Word(), null),
            };
            _tokenizer = BpeTokenizer.Create(options);
            _turnStart = _tokenizer.Vocabulary["<|im_start|>"];
            _turnEnd = _tokenizer.Vocabulary["<|im_end|>"];
        }
        catch (Exception failure) when (failure is JsonException or InvalidOperationException or KeyNotFoundException)
        {
            throw new InvalidDataException($"the tokenizer in {folder} is not that of SmolLM2: {failure.Message}", failure);
        }
    }

    /// <summary>The conversation up to where the answer starts. The question stays text, even if it spells one of the marks.</summary>
    public long[] Prompt(string question) => [.. Turn("system", SystemPrompt), .. Turn("user", question), _turnStart, .. Encode("assistant\n")];

    /// <summary>The answer's text, in pieces as its tokens come, until its turn ends.</summary>
    public IEnumerable<string> Answer(IEnumerable<long> tokens)
    {
        var pending = new List<int>();
        foreach (long token in tokens.TakeWhile(token => token != _turnEnd))
        {
            // A token may end in the middle of a character's bytes.
            pending.Add((int)token);
            string text = _tokenizer.Decode(pending);
            if (!text.EndsWith('\uFFFD'))
            {
                pending.Clear();
                yield return text;
            }
        }

        if (pending.Count > 0)
        {
            yield return _tokenizer.Decode(pending);
        }
    }

    /// <summary>GPT-2's split into words, which transformers uses for this model too.</summary>
    [GeneratedRegex(@"'(?:[sdmt]|ll|re|ve)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+")]
    private static partial Regex Word();

    private long[] Turn(string role, string text) => [_turnStart, .. Encode($"{role}\n{text}"), _turnEnd, .. Encode("\n")];

    private IEnumerable<long> Encode(string text) => _tokenizer.EncodeToIds(text).Select(id => (long)id);
}
