using System.IO.Compression;
using SemanticSearch;

namespace Densor.Tests;

public sealed class SampleTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void Quickstart_PrintsPyTorchsSumsAndSavesTheCrop()
    {
        (int code, string text) = RunProgram("Quickstart", [], _scratch.Folder);
        Assert.Equal(0, code);
        Assert.Contains("shape [1, 3, 224, 224], sum 16113077", text);
        Assert.Contains("shape [1520, 3], sum 812971", text);
        Assert.Equal(16113077, Npy.Load<float>(_scratch["quickstart-output/input.npy"]).Sum(x => (long)x));

        const int PixelsStart = 41;
        var rows = new DenseTensor<byte>([224, 1 + (224 * 3)]);
        using var pixels = new ZLibStream(new MemoryStream(File.ReadAllBytes(_scratch["quickstart-output/input.png"])[PixelsStart..]), CompressionMode.Decompress);
        pixels.ReadExactly(rows.Buffer.Span);
        Assert.Equal(Npy.Load<byte>(InCheckout("samples/Quickstart/cat.npy"))[38..262, 113..337].Clamp(16, 235), rows[.., 1..]);
    }

    [Theory]
    [InlineData(new[] { 300, 400 }, 0, "shape [1, 3, 224, 224]")]
    [InlineData(new[] { 100, 200, 4 }, 0, "shape [1, 3, 62, 87]")]
    [InlineData(new[] { 8, 8, 1 }, 0, "small image")]
    [InlineData(new[] { 3, 8, 8 }, 1, "shape [3, 8, 8] is not")]
    public void Quickstart_TakesAnyImage(int[] shape, int expectedCode, string words)
    {
        Npy.Save(_scratch["image.npy"], A(shape).To<byte>());
        (int code, string text) = RunProgram("Quickstart", ["image.npy"], _scratch.Folder);
        Assert.Contains(words, text);
        Assert.Equal(expectedCode, code);
    }

    [Fact]
    public void Detections_AgreesWithPyTorch()
    {
        DenseTensor<float> output = Npy.Load<float>(InCheckout("samples/Detections/synthetic.npy")), expected = Npy.Load<float>(InCheckout("tests/reference/detections.npy"));
        (Tensor<float> boxes, Tensor<float> scores, Tensor<long> classes) = Detections.Decoder.Decode(output, height: 480, most: 300);
        Assert.InRange(scores.Length, 50, 120);
        Holds(Tensor.Concat([boxes, scores[.., None], classes[.., None].To<float>()], axis: 1), expected.Dimensions.ToArray(), Values(expected));
        Holds(Detections.Decoder.Decode(output, threshold: 2).Boxes, [0, 4]);
        Assert.Contains("synthetic", RunProgram("Detections", []).Text);
    }

    [Fact]
    public async Task SemanticSearch_EmbedsAsPythonDoes()
    {
        string folder = await ModelOrSkip();
        using var embedder = new Embedder(folder);
        string[] texts = ["The cat sat on the mat.", "Crème\tbrûlée, 猫!", "x", string.Join(' ', Enumerable.Range(0, 2000))];
        (DenseTensor<long> ids, DenseTensor<long> mask) = embedder.Tokenize(texts);
        Holds(ids[0, ..10], [10], 101, 1996, 4937, 2938, 2006, 1996, 13523, 1012, 102, 0);
        Assert.Equal(Values(embedder.Tokenize(["creme brulee, 猫!"]).Ids), Values(ids[1, mask[1, ..] > 0]));
        Assert.Equal((512, 102), (ids.Dimensions[1], ids[3, ^1]));

        Npy.Save(_scratch["ids.npy"], ids);
        Npy.Save(_scratch["mask.npy"], mask);
        RunPython("embeddings.py", Path.Join(folder, Model.Network), _scratch.Folder);
        Assert.InRange((embedder.Embed(texts) - Npy.Load<float>(_scratch["embeddings.npy"])).Abs().Reshape(-1).Max(0).Item(), 0, 1e-5f);
    }

    [Fact]
    public async Task SemanticSearch_RanksLinesAcrossBatches()
    {
        await ModelOrSkip();
        File.WriteAllLines(_scratch["lines.txt"], [.. Enumerable.Range(0, 70).Select(i => $"Invoice {i} is overdue."), "", "  ", "A kitten is asleep on the sofa."]);
        (int code, string text) = RunProgram("SemanticSearch", [_scratch["lines.txt"], "sleeping cat"]);
        string[] results = [.. text.Split('\n').Where(line => line.Contains(" line ", StringComparison.Ordinal))];
        Assert.Equal((0, 5), (code, results.Length));
        Assert.EndsWith("line 73: A kitten is asleep on the sofa.", results[0]);
    }

    private static async Task<string> ModelOrSkip()
    {
        try
        {
            return await Model.DownloadAsync();
        }
        catch (IOException failure)
        {
            Assert.Skip($"The model cannot be had: {failure.Message}");
            throw;
        }
    }
}
