using Densor;
using Microsoft.ML.OnnxRuntime;

namespace SemanticSearch;

/// <summary>Turns texts into vectors of length 1 with all-MiniLM-L6-v2.</summary>
public sealed class Embedder(string folder) : IDisposable
{
    // The model's sentence-transformers configuration, though the network has positions for 512.
    private const int MaxTokens = 256;

    private readonly Tokenizer _tokenizer = new(Path.Join(folder, Model.Vocabulary));
    private readonly InferenceSession _session = new(Path.Join(folder, Model.Network));

    /// <summary>One row of token ids for each text, padded with zeros, and a mask that is 1 where they are real.</summary>
    public (DenseTensor<long> Ids, DenseTensor<long> Mask) Tokenize(IReadOnlyList<string> texts)
    {
        int[][] tokens = [.. texts.Select(text => _tokenizer.Encode(text, MaxTokens))];
        int[] shape = [texts.Count, tokens.Max(row => row.Length)];
        (DenseTensor<long> ids, DenseTensor<long> mask) = (new(shape), new(shape));
        foreach ((int text, int[] row) in tokens.Index())
        {
            row.ToTensor().CopyTo(ids[text, ..row.Length]);
            mask[text, ..row.Length] = 1;
        }

        return (ids, mask);
    }

    /// <summary>One row of 384 for each text.</summary>
    public DenseTensor<float> Embed(IReadOnlyList<string> texts)
    {
        (DenseTensor<long> ids, DenseTensor<long> mask) = Tokenize(texts);
        using OrtValue idsValue = ids.ToOrtValue(), maskValue = mask.ToOrtValue(), typesValue = ids.CloneEmpty().ToOrtValue();
        using var options = new RunOptions();
        using IDisposableReadOnlyCollection<OrtValue> outputs = _session.Run(
            options, ["input_ids", "attention_mask", "token_type_ids"], [idsValue, maskValue, typesValue], ["last_hidden_state"]);
        Tensor<float> hidden = outputs[0].BorrowDensor<float>();

        // The mean over each text's real tokens, then its direction.
        Tensor<float> weights = mask.Unsqueeze(-1).To<float>();
        Tensor<float> mean = (hidden * weights).Sum(axis: 1) / weights.Sum(axis: 1).Clamp(min: 1e-9);
        return mean / (mean * mean).Sum(axis: 1, keepDimension: true).Sqrt().Clamp(min: 1e-12);
    }

    public void Dispose() => _session.Dispose();
}
