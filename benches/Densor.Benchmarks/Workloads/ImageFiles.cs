using System.Diagnostics;
using Densor.Vision;

namespace Densor.Benchmarks.Workloads;

/// <summary>Work on the files that benches/photographs.py has Pillow write.</summary>
internal static class ImageFiles
{
    private static readonly Lazy<string> Folder = new(() => WrittenBy("photographs.py", "artifacts/photographs"));

    /// <summary>Has a script of benches/ fill a folder, and gives the folder's full path.</summary>
    public static string WrittenBy(string script, string folder)
    {
        folder = Path.GetFullPath(folder);
        using var python = Process.Start("python", [$"benches/{script}", folder]);
        python.WaitForExit();
        return python.ExitCode == 0 ? folder : throw new IOException($"benches/{script} failed");
    }

    public static string PathOf(string name) => Path.Join(Folder.Value, name);

    public static Contest Load(string name)
    {
        string path = PathOf(name);
        Tensor? photo = null;
        return new(() => photo = ImageFile.Load(path), () => photo!) { Python = ("image_files.load", new() { ["path"] = path }), Allocates = true };
    }

    public static Contest ToInput(string[] names)
    {
        const int Edge = 256, Size = 224;
        string[] paths = [.. names.Select(PathOf)];
        ImagePreprocessor preprocessor = ImagePreprocessor.CenterCrop(Edge, Size, Resampling.TorchBicubic).WithNormalization(Pictures.Mean, Pictures.Std);
        Tensor? input = null;
        return new(() => input = paths is [string path] ? preprocessor.RunFile(path) : preprocessor.RunFiles(paths), () => input!)
        {
            Python = ("image_files.to_input", new() { ["paths"] = paths, ["edge"] = Edge, ["size"] = Size, ["mean"] = Pictures.Mean, ["std"] = Pictures.Std }),
            AbsoluteTolerance = 1e-5,
            Allocates = true,
        };
    }

    /// <summary>The named file is Pillow's default, and so sets the limit on the size.</summary>
    public static Contest SavePng(string name)
    {
        string path = PathOf(name);
        DenseTensor<byte> photo = ImageFile.Load(path);
        long mostBytes = (long)(1.2 * new FileInfo(path).Length);
        var file = new MemoryStream();
        Tensor Saved() => file.Length <= mostBytes ? ImageFile.Load(file.ToArray()) : throw new InvalidDataException($"{file.Length} bytes are more than {mostBytes}");
        return new(() => ImageFile.Save(file = new MemoryStream(), photo, ImageFileFormat.Png), Saved)
        {
            Python = ("image_files.save_png", new() { ["photo"] = photo, ["most_bytes"] = mostBytes }),
            Allocates = true,
        };
    }
}
