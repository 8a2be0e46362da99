using Densor.Vision;

namespace Densor.Tests.ImageFiles;

/// <summary>DENSOR_TEST_MUTATIONS is how many times each file is damaged. A longer run starts with a shorter one's mutations.</summary>
public sealed class ImageMutationTests
{
    private const int LargeAllocation = 32 << 20;

    [Fact]
    public async Task ADamagedFile_GivesAResultOrInvalidData()
    {
        int rounds = int.TryParse(Environment.GetEnvironmentVariable("DENSOR_TEST_MUTATIONS"), out int asked) ? asked : 12;
        var faults = new List<string>();
        int refused = 0;
        foreach ((int seed, ImageCase it) in ImageCase.All.Index())
        {
            int round = 0;
            var damage = Task.Run(
                () =>
                {
                    for (var random = new Random(seed); round < rounds; round++)
                    {
                        (bool wasRefused, string? fault) = Outcome(Mutate(it.File, random), round, it.Answers.ContainsKey("Raw"));
                        refused += wasRefused ? 1 : 0;
                        faults.AddRange(fault is null ? [] : [$"{it.Name}, round {round}: {fault}"]);
                    }
                },
                TestContext.Current.CancellationToken);
            Task first = await Task.WhenAny(damage, Task.Delay(TimeSpan.FromSeconds(60 + rounds), TestContext.Current.CancellationToken));
            Assert.True(first == damage, $"{it.Name} hangs in round {round}");
            await damage;
        }

        Assert.True(faults.Count == 0, string.Join('\n', faults.Take(40)));
        Assert.InRange((double)refused / (rounds * ImageCase.All.Count), 0.3, 0.9);
    }

    private static (bool Refused, string? Fault) Outcome(byte[] file, int round, bool hasNumbers)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        Tensor? result = null;
        Exception? failure = Record.Exception(() => result = round % 4 == 3 && hasNumbers ? ImageFile.LoadRaw(file) : ImageFile.Load(file, (ColorMode)(round % 3)));
        long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        string? fault = failure switch
        {
            null => ImageFile.Size(file) == (result!.Dimensions[0], result.Dimensions[1]) ? null : "Size and Load disagree",
            not InvalidDataException => $"{failure}",
            _ when failure.Message.Contains("panicked", StringComparison.Ordinal) => failure.Message,
            _ => allocated > LargeAllocation ? $"{allocated} bytes were allocated" : null,
        };
        return (failure is not null, fault);
    }

    private static byte[] Mutate(byte[] original, Random random)
    {
        byte[] file = [.. original];
        int Side() => random.Next(1, 2 << random.Next(17));

        // Headers lie near one end or the other.
        int Place() => random.Next(3) switch
        {
            0 => random.Next(file.Length),
            1 => random.Next(Math.Min(file.Length, 200)),
            _ => file.Length - 1 - random.Next(Math.Min(file.Length, 200)),
        };

        switch (random.Next(6))
        {
            case 0:
                return file[..Place()];
            case 1:
                return FalseSize.Of(file, Side(), Side());
            case 2:
                int start = Place();
                return [.. file[..start], .. file[Math.Clamp(start + random.Next(-40, 40), 0, file.Length)..]];
            case 3:
                Span<byte> tail = file.AsSpan(Place());
                tail[..Math.Min(tail.Length, random.Next(1, 5))].Fill((byte)(random.Next(2) * 255));
                break;
            default:
                for (int flips = random.Next(1, 5); flips > 0; flips--)
                {
                    file[Place()] ^= (byte)(1 << random.Next(8));
                }

                break;
        }

        return original[0] == 0x89 ? WithSoundChecksums(file) : file;
    }

    /// <summary>Otherwise nearly every damaged PNG would stop at a checksum.</summary>
    private static byte[] WithSoundChecksums(byte[] png)
    {
        for (long start = 8; start + 12 <= png.Length;)
        {
            long end = start + 8 + System.Buffers.Binary.BinaryPrimitives.ReadUInt32BigEndian(png.AsSpan((int)start));
            if (end + 4 <= png.Length)
            {
                FalseSize.Crc(png.AsSpan(((int)start + 4)..(int)end)).CopyTo(png, (int)end);
            }

            start = end + 4;
        }

        return png;
    }
}
