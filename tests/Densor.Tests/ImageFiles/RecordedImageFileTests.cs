using Densor.Vision;

namespace Densor.Tests.ImageFiles;

[Trait("Platforms", "All")]
public sealed class RecordedImageFileTests
{
    [Theory]
    [InlineData(ColorMode.Rgb)]
    [InlineData(ColorMode.Rgba)]
    [InlineData(ColorMode.Gray)]
    public void Load_GivesPillowsPixels(ColorMode mode) => AllMatch(ImageCase.All, $"{mode}", it => ImageCase.Answer(ImageFile.Load(it.File, mode)));

    [Fact]
    public void LoadRaw_GivesTheStoredNumbers() =>
        AllMatch([.. ImageCase.All.Where(it => it.Answers.ContainsKey("Raw"))], "Raw", it => ImageCase.Answer(ImageFile.LoadRaw(it.File)));

    [Fact]
    public void Size_IsThatOfTheUprightImage() => Assert.All(ImageCase.All, it =>
    {
        (int height, int width) = ImageFile.Size(it.File);
        Assert.StartsWith($"[{height}, {width}, ", it.Answers["Rgb"]);
    });

    [Fact]
    public void WhatFollowsTheImage_IsIgnored()
    {
        byte[] video = [0, 0, 0, 24, .. "ftypmp42"u8, .. Vision.Recorded.Noise([5000]).Buffer.Span];
        AllMatch(ImageCase.All, "Rgb", it => ImageCase.Answer(ImageFile.Load([.. it.File, .. video])));
    }

    [Fact]
    public void AStreamThatCannotSeek_GivesTheSamePixels() => AllMatch(ImageCase.All, "Rgb", it => ImageCase.Answer(ImageFile.Load(new Trickle(it.File))));

    private static void AllMatch(IReadOnlyList<ImageCase> cases, string key, Func<ImageCase, string> answer)
    {
        string? Fault(ImageCase it)
        {
            string? given = null;
            Exception? failure = Record.Exception(() => given = answer(it));
            return given == it.Answers[key] ? null : $"{it.Name}: {given ?? failure!.Message}, not {it.Answers[key]}";
        }

        Assert.True(cases.Count > 100);
        string[] faults = [.. cases.Select(Fault).OfType<string>()];
        Assert.True(faults.Length == 0, string.Join('\n', faults));
    }
}
