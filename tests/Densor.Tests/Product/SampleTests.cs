using System.IO.Compression;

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
}
