using Densor.Tests.Vision;
using Densor.Vision;

namespace Densor.Tests.ImageFiles;

public sealed class RunFileTests : IDisposable
{
    private static readonly ImagePreprocessor Crop = ImagePreprocessor.CenterCrop(9, 8, Resampling.TorchBicubic).WithNormalization([0.4f, 0.5f, 0.6f], [0.2f, 0.3f, 0.1f]);

    private readonly Scratch _folder = new();

    public void Dispose() => _folder.Dispose();

    [Fact]
    public void EveryRecordedFile_GivesTheBitsOfRun()
    {
        ImagePreprocessor[] preprocessors = [Crop, ImagePreprocessor.Letterbox(12, 10), ImagePreprocessor.CenterCrop(5, 4, Resampling.PillowLanczos)];
        foreach ((int number, ImageCase it) in ImageCase.All.Index())
        {
            ImagePreprocessor preprocessor = preprocessors[number % preprocessors.Length];
            Assert.True(ImageCase.Answer(preprocessor.Run(ImageFile.Load(it.File))) == ImageCase.Answer(preprocessor.RunFile(it.File)), it.Name);
        }
    }

    [Fact]
    public void ATurnedPhotograph_GivesTheBitsOfRun_FromAPathOrAStream()
    {
        byte[] cat = File.ReadAllBytes(InCheckout("samples/Quickstart/cat.jpg"));
        foreach (byte orientation in Enumerable.Range(1, 8).Select(number => (byte)number))
        {
            byte[] file = [.. cat[..2], 0xFF, 0xE1, 0, 34, .. "Exif\0\0MM\0*"u8, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0, 0, 0, 0, 0, .. cat[2..]];
            File.WriteAllBytes(_folder["cat.jpg"], file);
            Assert.Equal(orientation < 5 ? (300, 451) : (451, 300), ImageFile.Size(file));
            var preprocessor = ImagePreprocessor.CenterCrop(40, 33, orientation % 2 == 0 ? Resampling.TorchBicubic : Resampling.PillowBilinear);
            string expected = ImageCase.Answer(preprocessor.Run(ImageFile.Load(file)));
            Assert.Equal(expected, ImageCase.Answer(orientation % 3 == 0 ? preprocessor.RunFile(new Trickle(file)) : preprocessor.RunFile(_folder["cat.jpg"])));
        }
    }

    [Fact]
    public void ABatch_GivesTheBitsOfRun_AndItsFirstErrorNamesItsFile()
    {
        string[] paths = [.. Enumerable.Range(0, 12).Select(number => _folder[$"{number}.{(number % 2 == 0 ? "png" : "webp")}"])];
        foreach ((int number, string path) in paths.Index())
        {
            ImageFile.Save(path, Recorded.Noise([60 + number, 90 - number, 3], (uint)number));
        }

        string expected = ImageCase.Answer(Crop.Run([.. paths.Select(path => ImageFile.Load(path))]));
        AtEachThreadCount(() => Assert.Equal(expected, ImageCase.Answer(Crop.RunFiles(paths.Select(path => path)))));

        Array.ForEach([paths[4], paths[10]], path => File.WriteAllBytes(path, File.ReadAllBytes(path)[..5000]));
        AtEachThreadCount(() => Refused<InvalidDataException>($"{paths[4]}: the PNG file is cut short", () => Crop.RunFiles(paths)));
        File.WriteAllText(paths[7], "");
        Refused<InvalidDataException>($"{paths[7]}: the file is empty", () => Crop.RunFiles(paths));
        Refused<FileNotFoundException>("absent.jpg", () => Crop.RunFiles([paths[0], _folder["absent.jpg"]]));
        Refused<ArgumentException>("path 1 is null", () => Crop.RunFiles([paths[0], null!]));

        ImagePreprocessor fit = ImagePreprocessor.Fit(20, 100, 1, Resampling.TorchBilinear);
        Refused<ArgumentException>($"{paths[9]}: the results of a batch must have one size", () => fit.RunFiles([paths[0], paths[0], paths[9], paths[0]]));

        // No handle is left open: on any system, this would be refused a share of the file.
        Assert.All(paths, path => new FileStream(path, FileMode.Open, FileAccess.Write, FileShare.None).Dispose());
    }

    [Fact]
    public void NoFiles_AreTreatedAsNoImages() =>
        Assert.Equal(Record.Exception(() => Crop.Run([]))?.Message, Record.Exception(() => Crop.RunFiles([]))?.Message);

    [Fact]
    public void ThePhotograph_NeverEntersManagedMemory()
    {
        string path = InCheckout("samples/Quickstart/cat.jpg");
        Crop.RunFile(path);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Crop.RunFile(path);
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, new FileInfo(path).Length / 2);
    }
}
