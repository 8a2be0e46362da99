using System.Globalization;
using Densor.Audio;

namespace Densor.Tests;

/// <summary>Seeded damage to the recorded files. <c>DENSOR_TEST_MUTATIONS</c> sets how many of each are tried.</summary>
public sealed class SoundMutationTests
{
    private static readonly uint[] FalseSizes = [0, 1, 0x100, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFF7F, 0xFFFFFFFE, 0xFFFFFFFF];

    [Fact]
    public void ADamagedFile_GivesASmallResult_OrInvalidData()
    {
        int count = int.Parse(Environment.GetEnvironmentVariable("DENSOR_TEST_MUTATIONS") ?? "40", CultureInfo.InvariantCulture);
        (int loaded, int refused) = (0, 0);
        Assert.All(Sounds.Recorded<Case>("sounds/cases.jsonl"), it =>
        {
            byte[] clean = File.ReadAllBytes(Sounds.PathOf(it.Name));
            foreach (int seed in Enumerable.Range(0, count))
            {
                byte[] bytes = Mutated(clean, new Random((seed * 7919) + clean.Length));
                long length = 0;
                Exception? failure = Record.Exception(() => length = seed % 2 == 0 ? AudioFile.LoadChannels(bytes).Waves.Length : AudioFile.Load(bytes, 16000).Length);
                Assert.True(failure is null or InvalidDataException && length < 1 << 22, $"seed {seed}: {length} samples, {failure}");
                _ = failure is null ? loaded++ : refused++;
            }
        });
        Assert.InRange(refused, loaded / 20, loaded * 20);
    }

    private static byte[] Mutated(byte[] clean, Random random)
    {
        // Headers lie at both ends.
        int Place() => random.Next(3) switch
        {
            0 => random.Next(Math.Min(clean.Length, 80) - 4),
            1 => clean.Length - 4 - random.Next(Math.Min(clean.Length - 4, 700)),
            _ => random.Next(clean.Length - 4),
        };

        byte[] bytes = [.. clean];
        switch (random.Next(3))
        {
            case 0:
                return bytes[..Place()];
            case 1:
                BitConverter.TryWriteBytes(bytes.AsSpan(Place()), FalseSizes[random.Next(FalseSizes.Length)]);
                return bytes;
            default:
                for (int flips = random.Next(1, 5); flips > 0; flips--)
                {
                    bytes[Place()] ^= (byte)random.Next(1, 256);
                }

                return bytes;
        }
    }

    private sealed record Case(string Name);
}
