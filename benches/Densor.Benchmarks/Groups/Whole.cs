using Densor.Benchmarks.Workloads;
using Densor.Vision;
using Microsoft.ML.OnnxRuntime;

namespace Densor.Benchmarks.Groups;

/// <summary>The README's first example: all that is done for each photograph, the model included.</summary>
internal sealed class Whole() : Group("whole", "From a file to a label", order: 107)
{
    private static readonly Lazy<string> Classifier = new(() => ImageFiles.WrittenBy("whole.py", "artifacts/classifier"));

    public override bool Published => false;

    public override Workload[] Workloads =>
    [
        new("phone-to-label", "a 12 MP JPEG that EXIF turns, through ResNet-50", () => Classify("turned.jpg")),
        new("small-to-label", "a JPEG of 500 x 375, likewise", () => Classify("small-0.jpg")),
    ];

    private static Contest Classify(string name)
    {
        (string path, string folder) = (ImageFiles.PathOf(name), Classifier.Value);
        using var options = new SessionOptions();
        // Threads that spin after a run would slow whoever is timed next.
        options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0");
        var model = new InferenceSession(Path.Join(folder, "model.onnx"), options);
        var preprocessor = ImagePreprocessor.Load(folder);
        Tensor? logits = null;
        return new(() => logits = model.Run<float>(preprocessor.RunFile(path)), () => logits!)
        {
            Python = ("whole.classify", new() { ["path"] = path, ["folder"] = folder }),
            Tolerance = 1e-4,
            Allocates = true,
        };
    }
}
