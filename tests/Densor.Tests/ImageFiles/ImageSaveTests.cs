using Densor.Tests.Vision;
using Densor.Vision;

namespace Densor.Tests.ImageFiles;

public sealed class ImageSaveTests : IDisposable
{
    private readonly Scratch _folder = new();

    public void Dispose() => _folder.Dispose();

    [Theory]
    [InlineData(ImageFileFormat.Png)]
    [InlineData(ImageFileFormat.WebP)]
    public void ALosslessSave_GivesBackEveryByte(ImageFileFormat format)
    {
        // An eighth of the noise is zero, so many pixels are wholly transparent, over colours of their own.
        int layout = 0;
        foreach ((int channels, ColorMode mode) in new[] { (1, ColorMode.Gray), (3, ColorMode.Rgb), (4, ColorMode.Rgba) })
        {
            foreach ((int height, int width) in new[] { (1, 1), (1, 7), (9, 1), (33, 31), (150, 211) })
            {
                DenseTensor<byte> image = Recorded.Noise([height, width, channels]);
                using var file = new MemoryStream();
                ImageFile.Save(file, Recorded.InLayout(image, layout++), format);
                Assert.Equal(ImageCase.Answer(image), ImageCase.Answer(ImageFile.Load(file.ToArray(), mode)));
            }
        }
    }

    [Theory]
    [InlineData("a.png", "PNG")]
    [InlineData("a.b.PNG", "PNG")]
    [InlineData("a.jpg", "JFIF")]
    [InlineData("a.Jpeg", "JFIF")]
    [InlineData("a.WebP", "WEBP")]
    public void TheExtension_ChoosesTheFormat(string name, string signature)
    {
        ImageFile.Save(_folder[name], new DenseTensor<byte>([3, 5]));
        Assert.Contains(signature, File.ReadAllText(_folder[name], System.Text.Encoding.Latin1)[..12]);
        Holds(ImageFile.Load(_folder[name], ColorMode.Gray), [3, 5, 1], new byte[15]);
    }

    [Fact]
    public void AJpeg_TradesSizeForErrorByItsQuality()
    {
        DenseTensor<byte> photo = ImageFile.Load(InCheckout("samples/Quickstart/cat.jpg"))[100..201, 100..231].ToDenseTensor();
        (long Bytes, double Error) At(int quality)
        {
            ImageFile.Save(_folder["cat.jpg"], photo, quality);
            return (new FileInfo(_folder["cat.jpg"]).Length, Values(ImageFile.Load(_folder["cat.jpg"])).Zip(Values(photo), (a, b) => Math.Abs(a - b)).Average());
        }

        (long Bytes, double Error) low = At(20), usual = At(90), best = At(100);
        Assert.True(low.Bytes < usual.Bytes && usual.Bytes < best.Bytes);
        Assert.True(low.Error > usual.Error && usual.Error > best.Error);
        Assert.InRange(usual.Error, 0, 3);
    }

    [Theory]
    [InlineData("old.jpg", new[] { 2, 2, 4 }, 90, "JPEG has no alpha")]
    [InlineData("old.png", new[] { 2, 2, 2 }, 90, "1, 3 or 4 channels")]
    [InlineData("old.png", new[] { 3, 8, 8 }, 90, "Permute(1, 2, 0)")]
    [InlineData("old.png", new[] { 0, 2, 3 }, 90, "empty")]
    [InlineData("old.png", new[] { 1, 2, 2, 3 }, 90, "shape [1, 2, 2, 3]")]
    [InlineData("old.jpg", new[] { 2, 2, 3 }, 0, "quality is 0")]
    [InlineData("old.jpg", new[] { 2, 2, 3 }, 101, "quality is 101")]
    [InlineData("old.jpg", new[] { 1, 65501, 1 }, 90, "JPEG takes sides from 1 to 65500")]
    [InlineData("old.webp", new[] { 16384, 1, 3 }, 90, "WebP takes sides from 1 to 16383")]
    [InlineData("old.bmp", new[] { 2, 2, 3 }, 90, "use .png, .jpg, .jpeg or .webp")]
    public void ARefusedSave_LeavesTheOldFile(string name, int[] shape, int quality, string words)
    {
        File.WriteAllText(_folder[name], "precious");
        Refused<ArgumentException>(words, () => ImageFile.Save(_folder[name], new DenseTensor<byte>(shape), quality));
        Assert.Equal("precious", File.ReadAllText(Assert.Single(Directory.GetFiles(_folder.Folder))));
    }

    [Theory]
    [InlineData(ImageFileFormat.Png)]
    [InlineData(ImageFileFormat.Jpeg)]
    [InlineData(ImageFileFormat.WebP)]
    public void AStreamThatFails_GivesItsOwnException(ImageFileFormat format) =>
        Assert.All([4, 200], side => Refused<IOException>("the disk is full", () => ImageFile.Save(new Trickle([]), Recorded.Noise([side, side, 3]), format, 100)));
}
