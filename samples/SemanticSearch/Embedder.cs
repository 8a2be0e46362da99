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
        Tensor<long>[] tokens = [.. texts.Select(text => _tokenizer.Encode(text, MaxTokens).ToTensor().To<long>())];
        return (Tensor.PadSequences(tokens, 0), Tensor.PadSequences(tokens.Select(row => Tensor.Ones<long>(row.Dimensions)), 0));
    }

    /// <summary>One row of 384 for each text.</summary>
    public DenseTensor<float> Embed(IReadOnlyList<string> texts)
    {
        (DenseTensor<long> ids, DenseTensor<long> mask) = Tokenize(texts);
        ModelOutputs outputs = _session.Run(("input_ids", ids), ("attention_mask", mask), ("token_type_ids", ids.CloneEmpty()));
        Tensor<float> hidden = outputs.Get<float>("last_hidden_state");

        // The sum over each text's real tokens has the direction of their mean.
        return mask.To<float>().Unsqueeze(1).MatMul(hidden).Squeeze(1).L2Normalize();
    }

    public void Dispose() => _session.Dispose();
}
