using System.Text.Json;
using SemanticSearch;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests;

public sealed class SemanticSearchTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void AnEmbedding_IsTheDirectionOfItsRealTokensMean()
    {
        // Each token's hidden state is its own axis, and that holds for padding too.
        string[] vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "cat", "dog"];
        OnnxModel network = new OnnxModel().Input("input_ids", Onnx.Int64).Input("attention_mask", Onnx.Int64).Input("token_type_ids", Onnx.Int64)
            .Constant("table", Onnx.Float, Tensor.CreateIdentity<float>(vocabulary.Length))
            .Node("last_hidden_state = Gather table input_ids").Output("last_hidden_state", Onnx.Float);
        Directory.CreateDirectory(_scratch["onnx"]);
        File.WriteAllBytes(_scratch[Model.Network], network.ToBytes());
        File.WriteAllLines(_scratch[Model.Vocabulary], vocabulary);

        using var embedder = new Embedder(_scratch.Folder);
        Holds(embedder.Embed(["Cat dog", "dog dog dog dog"])[0, ..], [7], 0, 0, 0.5f, 0.5f, 0, 0.5f, 0.5f);
    }

    [Fact]
    [Trait("Needs", "Models")]
    public async Task TokenIds_AreHuggingFaces()
    {
        string folder = await Model.DownloadAsync();
        RunPython("token_ids.py", Path.Join(folder, Model.Vocabulary), _scratch["ids.json"]);
        using var embedder = new Embedder(folder);
        Dictionary<string, long[]> cases = JsonSerializer.Deserialize<Dictionary<string, long[]>>(File.ReadAllText(_scratch["ids.json"]))!;
        Assert.InRange(cases.Count, 1000, int.MaxValue);
        Assert.Empty(cases.Where(it => !embedder.Tokenize([it.Key]).Ids.ToArray().SequenceEqual(it.Value)).Select(it => JsonSerializer.Serialize(it.Key)).ToArray());
    }

    [Fact]
    [Trait("Needs", "Models")]
    public async Task Embedder_EmbedsAsPythonDoes()
    {
        string folder = await Model.DownloadAsync();
        using var embedder = new Embedder(folder);
        string[] texts = ["The cat sat on the mat.", "Crème\tbrûlée, 猫!", "x", string.Join(' ', Enumerable.Range(0, 2000))];
        (DenseTensor<long> ids, DenseTensor<long> mask) = embedder.Tokenize(texts);
        Holds(ids[0, ..10], [10], 101, 1996, 4937, 2938, 2006, 1996, 13523, 1012, 102, 0);
        Assert.Equal(Values(embedder.Tokenize(["creme brulee, 猫!"]).Ids), Values(ids[1, mask[1, ..] > 0]));
        Assert.Equal((256, 102), (ids.Dimensions[1], ids[3, ^1]));

        Npy.Save(_scratch["ids.npy"], ids);
        Npy.Save(_scratch["mask.npy"], mask);
        RunPython("embeddings.py", Path.Join(folder, Model.Network), _scratch.Folder);
        Assert.InRange((embedder.Embed(texts) - Npy.Load<float>(_scratch["embeddings.npy"])).Abs().Reshape(-1).Max(0).Item(), 0, 1e-5f);
    }

    [Fact]
    [Trait("Needs", "Models")]
    public async Task TheProgram_RanksLinesAcrossBatches()
    {
        await Model.DownloadAsync();
        File.WriteAllLines(_scratch["lines.txt"], [.. Enumerable.Range(0, 70).Select(i => $"Invoice {i} is overdue."), "", "  ", "A kitten is asleep on the sofa."]);
        (int code, string text) = RunProgram("SemanticSearch", [_scratch["lines.txt"], "sleeping cat"]);
        string[] results = [.. text.Split('\n').Where(line => line.Contains(" line ", StringComparison.Ordinal))];
        Assert.Equal((0, 5), (code, results.Length));
        Assert.EndsWith("line 73: A kitten is asleep on the sofa.", results[0]);
        Assert.Equal(["Reading: done", ""], text.Split('\n').Except(results));
    }

    [Fact]
    public void AFileInAnotherEncoding_IsRefusedRatherThanMisread()
    {
        File.WriteAllText(_scratch["lines.txt"], "Crème brûlée", System.Text.Encoding.Latin1);
        Assert.Equal((1, "error: lines.txt is not UTF-8 text: save it as UTF-8\n"), RunProgram("SemanticSearch", ["lines.txt", "pudding"], _scratch.Folder));
    }
}
