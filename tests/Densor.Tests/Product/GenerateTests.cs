using System.Text.Json;
using Densor.Generation;
using Generate;

namespace Densor.Tests;

public sealed class GenerateTests : IDisposable
{
    private static readonly TokenSampler Greedy = new() { Temperature = 0 };

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void EachToken_FollowsFromAllThoseBefore()
    {
        WriteTokenizer("a");
        WriteModel(vocabulary: 11);
        using var model = new LanguageModel(_scratch.Folder);
        Assert.Equal([9, 7, 3, 6, 1, 2], model.Continue([4, 5], Greedy, Random.Shared).Take(6));
        Assert.Equal([3, 6], model.Continue([3], Greedy, Random.Shared).Take(2));
    }

    [Fact]
    public void AnAnswer_ComesInWholeCharactersUntilItsTurnEnds()
    {
        // In byte-level tokens é is Ã and ©, a space is Ġ, and a line's end is Ċ.
        WriteTokenizer("<|im_start|>", "<|im_end|>", "Ã", "©", "Ġ", "Ċ", "a");
        var chat = new Chat(_scratch.Folder);
        Assert.Equal(["a", "é", " ", "\n"], chat.Answer([6, 2, 3, 4, 5, 1, 6]));
        Assert.Equal(["a", "\uFFFD"], chat.Answer([6, 2]));
    }

    [Fact]
    public void TheProgram_PrintsTheAnswer()
    {
        // The prompt's marks add up to 2, the question is 3, and its other letters have no tokens. So the sums, modulo 13, are 5, 10, 7 and 1.
        WriteTokenizer("<|im_start|>", "<|im_end|>", "#", "?", "$", "1", "%", "3", "&", "(", "2", ")", "*");
        WriteModel(vocabulary: 13);
        Assert.Equal((0, "123\n"), RunProgram("Generate", ["?", "--model", _scratch.Folder]));
    }

    [Fact]
    public void AFolderWithoutTheModel_IsNamed()
    {
        Refused<FileNotFoundException>("has no onnx/model.onnx", () => _ = new LanguageModel(_scratch.Folder));
        WriteTokenizer("a");
        Refused<InvalidDataException>("is not that of SmolLM2", () => _ = new Chat(_scratch.Folder));
    }

    [Fact]
    [Trait("Needs", "Models")]
    public void SmolLM2_GivesPythonsTokens_InThreeTimesItsCache()
    {
        string? folder = Environment.GetEnvironmentVariable("DENSOR_TEST_SMOLLM2");
        Assert.SkipWhen(folder is null, "Set DENSOR_TEST_SMOLLM2 to a folder that samples/Generate/export.py wrote.");
        Answer python = JsonSerializer.Deserialize<Answer>(File.ReadAllText(InCheckout("tests/reference/answer.json")))!;
        var chat = new Chat(folder);
        Assert.All(python.Prompts, prompt => Assert.Equal(prompt.Value, chat.Prompt(prompt.Key)));

        using var model = new LanguageModel(folder);
        long[] question = python.Prompts.Values.First();
        List<long> tokens = [], memory = [];
        foreach (long token in model.Continue(question, Greedy, Random.Shared).Take(python.Tokens.Length))
        {
            tokens.Add(token);
            memory.Add(Environment.WorkingSet);
        }

        Assert.Equal(python.Tokens, tokens);
        Assert.Equal(python.Text, string.Concat(chat.Answer(tokens)));

        // Keys and values of 30 layers, with 3 heads of 64 floats. The last token is not in the cache.
        long cache = (question.Length + tokens.Count - 1) * 2L * 30 * 3 * 64 * sizeof(float);
        Assert.InRange(memory.Max() - memory[0], 0, 3 * cache);
    }

    private void WriteModel(int vocabulary)
    {
        Directory.CreateDirectory(_scratch["onnx"]);
        File.WriteAllBytes(_scratch["onnx/model.onnx"], TinyDecoder.Masked(vocabulary).ToBytes());
    }

    private void WriteTokenizer(params string[] tokens)
    {
        File.WriteAllText(_scratch[Chat.VocabularyFile], JsonSerializer.Serialize(tokens.Index().ToDictionary(token => token.Item, token => token.Index)));
        File.WriteAllText(_scratch[Chat.MergesFile], "#version: 0.2\n");
    }

    private sealed record Answer(Dictionary<string, long[]> Prompts, long[] Tokens, string Text);
}
