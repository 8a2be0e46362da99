using Densor.Tests.ImageFiles;
using Densor.Vision;

namespace Densor.Tests;

public sealed class SampleTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void Quickstart_PrintsPillowsSumsAndSavesThePicture()
    {
        (int code, string text) = RunProgram("Quickstart", [], _scratch.Folder);
        Assert.Equal(0, code);
        Assert.Contains("shape [300, 451, 3], sum 46807549", text);
        Assert.Contains("shape [224, 224, 3], sum 16354037", text);
        Assert.Contains("shape [1722, 3], sum 912180", text);
        Assert.Equal(16354037, ImageFile.Load(_scratch["quickstart-output/input.png"]).SumAll<long>());
        Assert.Equal(16354037, Npy.Load<float>(_scratch["quickstart-output/input.npy"]).SumAll<double>() * 255, tolerance: 2);
    }

    [Theory]
    [InlineData("jpeg CMYK and turned", 0, "photo    shape [9, 70, 3]")]
    [InlineData(null, 1, "photo.jpg: the file is empty")]
    public void Quickstart_TakesAnyPhotograph(string? recorded, int expectedCode, string words)
    {
        File.WriteAllBytes(_scratch["photo.jpg"], recorded is null ? [] : ImageCase.Named(recorded));
        (int code, string text) = RunProgram("Quickstart", ["photo.jpg"], _scratch.Folder);
        Assert.Contains(words, text);
        Assert.Equal(expectedCode, code);
    }
}
