using Densor;
using Microsoft.ML.OnnxRuntime;

namespace Transcribe;

/// <summary>Feeds the decoder one token at a time, and keeps the keys and values of those before.</summary>
internal sealed class Decoding(InferenceSession decoder, OrtValue encoded) : IDisposable
{
    private const string Past = "past_key_values";

    private readonly RunOptions _options = new();
    private readonly Dictionary<string, OrtValue> _past = decoder.InputMetadata
        .Where(input => input.Key.StartsWith(Past, StringComparison.Ordinal))
        .ToDictionary(input => input.Key, input => new DenseTensor<float>([1, input.Value.Dimensions[1], 0, input.Value.Dimensions[3]]).ToOrtValue());

    /// <summary>The tokens so far.</summary>
    public int Length { get; private set; }

    /// <summary>The logits of the token that follows this one.</summary>
    public Tensor<float> Step(long token)
    {
        // The sound's keys and values come from the first step, and never change.
        string[] renewed = [.. _past.Keys.Where(name => Length == 0 || name.Contains(".decoder.", StringComparison.Ordinal))];
        using OrtValue ids = new[,] { { token } }.ToTensor().ToOrtValue(), usePast = new[] { Length > 0 }.ToTensor().ToOrtValue();
        IDisposableReadOnlyCollection<OrtValue> outputs = decoder.Run(
            _options,
            ["input_ids", "encoder_hidden_states", "use_cache_branch", .. _past.Keys],
            [ids, encoded, usePast, .. _past.Values],
            ["logits", .. renewed.Select(name => name.Replace(Past, "present", StringComparison.Ordinal))]);
        foreach ((string name, OrtValue present) in renewed.Zip(outputs.Skip(1)))
        {
            _past[name].Dispose();
            _past[name] = present;
        }

        Length++;
        using OrtValue logits = outputs[0];
        return logits.ToDensor<float>().Reshape(-1);
    }

    public void Dispose()
    {
        _options.Dispose();
        foreach (OrtValue value in _past.Values)
        {
            value.Dispose();
        }
    }
}
