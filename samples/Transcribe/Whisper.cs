using System.Text.Json;
using Densor;
using Densor.Audio;
using Densor.Generation;
using Microsoft.ML.OnnxRuntime;
using Microsoft.ML.Tokenizers;
using Samples;

namespace Transcribe;

/// <summary>Turns up to 30 s of speech into text with Whisper-tiny, taking the likeliest token at each step.</summary>
public sealed class Whisper : IDisposable
{
    public const int SampleRate = 16000, ClipLength = 30 * SampleRate;

    /// <summary>The start, the language, the task, and the mark for no timestamps.</summary>
    private const int PromptLength = 4;

    private const string EncoderFile = "onnx/encoder_model.onnx", DecoderFile = "onnx/decoder_model_merged.onnx";
    private const string VocabularyFile = "vocab.json", SettingsFile = "generation_config.json";

    private static readonly string[] Files = [SettingsFile, VocabularyFile, EncoderFile, DecoderFile];
    private static readonly TokenSampler Greedy = new() { Temperature = 0 };
    private static readonly JsonSerializerOptions SnakeCase = new() { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower, RespectRequiredConstructorParameters = true };

    private readonly AudioFeatures _features = AudioFeatures.Whisper();
    private readonly Settings _settings;
    private readonly BpeTokenizer _tokenizer;
    private readonly InferenceSession _encoder, _decoder;

    public Whisper(string folder)
    {
        ModelFolder.Require(folder, Files);
        _settings = ReadJson<Settings>(Path.Join(folder, SettingsFile));
        _tokenizer = BpeTokenizer.Create(new BpeOptions(ReadJson<Dictionary<string, int>>(Path.Join(folder, VocabularyFile))) { ByteLevel = true });
        using var options = new SessionOptions { LogSeverityLevel = OrtLoggingLevel.ORT_LOGGING_LEVEL_ERROR };
        _encoder = new InferenceSession(Path.Join(folder, EncoderFile), options);
        _decoder = new InferenceSession(Path.Join(folder, DecoderFile), options);
    }

    /// <summary>Downloads the files that are not yet in the user's folder for them, and gives that folder.</summary>
    public static Task<string> DownloadAsync() => Download.ModelAsync("Xenova/whisper-tiny", Files);

    /// <summary>The tokens of what is said in a clip, in the language that the model hears.</summary>
    public IReadOnlyList<long> Tokens(Tensor<float> clip)
    {
        DenseTensor<float> encoded = _encoder.Run<float>(_features.Run(clip.Unsqueeze(0)));
        using StatefulSession decoder = StatefulSession.WithKeyValueCache(_decoder);

        // The logits of the token that follows this one.
        Tensor<float> Step(long token) =>
            decoder.Run(("input_ids", Tensor.Full([1, 1], token)), ("encoder_hidden_states", encoded)).Get<float>("logits")[0, ^1, ..];

        long[] languages = [.. _settings.LangToId.Values];
        long language = languages[Step(_settings.DecoderStartTokenId)[languages.ToTensor()].ArgMaxAll()];
        Step(language);
        Step(_settings.TaskToId["transcribe"]);

        var tokens = new List<long>();
        for (long token = _settings.NoTimestampsTokenId; PromptLength + tokens.Count < _settings.MaxLength; tokens.Add(token))
        {
            Tensor<float> logits = Step(token);
            logits[_settings.SuppressTokens.ToTensor()] = float.NegativeInfinity;
            if (tokens.Count == 0)
            {
                logits[_settings.BeginSuppressTokens.ToTensor()] = float.NegativeInfinity;
            }

            if ((token = Greedy.Next(logits, Random.Shared)) == _settings.EosTokenId)
            {
                break;
            }
        }

        return tokens;
    }

    /// <summary>The text of tokens. Ids from the end-of-text token on are marks, not text.</summary>
    public string Text(IEnumerable<long> tokens) => _tokenizer.Decode(tokens.Where(token => token < _settings.EosTokenId).Select(token => (int)token)).Trim();

    public void Dispose()
    {
        _encoder.Dispose();
        _decoder.Dispose();
    }

    private static T ReadJson<T>(string path)
    {
        try
        {
            return JsonSerializer.Deserialize<T>(File.ReadAllText(path), SnakeCase) ?? throw new JsonException("It is null.");
        }
        catch (JsonException failure)
        {
            throw new InvalidDataException($"{path} is not that of a multilingual Whisper: {failure.Message}", failure);
        }
    }

    private sealed record Settings(
        long DecoderStartTokenId,
        long EosTokenId,
        long NoTimestampsTokenId,
        int MaxLength,
        long[] SuppressTokens,
        long[] BeginSuppressTokens,
        Dictionary<string, long> LangToId,
        Dictionary<string, long> TaskToId);
}
