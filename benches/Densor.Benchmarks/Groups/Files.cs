using Densor.Benchmarks.Workloads;

namespace Densor.Benchmarks.Groups;

/// <summary>From a warm file to pixels or to a model's input, and back to a file. Every result is new.</summary>
internal sealed class Files() : Group("files", "Files", order: 35)
{
    public override Workload[] Workloads =>
    [
        new("jpeg", "`ImageFile.Load` of 1080p, quality 90, 4:2:0; new", () => ImageFiles.Load("frame.jpg")),
        new("png", "the same picture as a PNG; new", () => ImageFiles.Load("frame.png")),
        new("jpeg-to-input", "`RunFile` of a 12 MP JPEG that EXIF turns: shortest edge 256 by `TorchBicubic`, crop 224, normalise; new", () => ImageFiles.ToInput(["turned.jpg"])),
        new("batch-to-input", "`RunFiles` of 32 JPEGs of 500 x 375, likewise; new", () => ImageFiles.ToInput([.. Enumerable.Range(0, 32).Select(number => $"small-{number}.jpg")])),
        new("save-png", "1080p into memory, no larger than 1.2 times Pillow's default; new", () => ImageFiles.SavePng("frame.png")),
        new("flac-to-input", "30 s of stereo at 44,100 Hz to Whisper's features; new", SoundFiles.FlacToInput),
    ];
}
