namespace Densor.Probe.Fusion;

/// <summary>Builds seeded expressions a step at a time, beside the same eager calls, and compares the two.</summary>
internal static class RandomExpressions
{
    private static readonly Twin[] Kinds =
    [
        new Twin<Half>(), new Twin<BF16>(), new Twin<float>(), new Twin<double>(), new Twin<bool>(), new Twin<byte>(), new Twin<sbyte>(),
        new Twin<ushort>(), new Twin<short>(), new Twin<uint>(), new Twin<int>(), new Twin<ulong>(), new Twin<long>(),
    ];

    /// <summary>Gives the number of steps that were not refused.</summary>
    /// <exception cref="InvalidDataException">The two differ.</exception>
    public static int Check(int seed)
    {
        var random = new Random(seed);
        int[] shape = Shape(random);
        Twin[] kinds = [random.Pick(Kinds), random.Pick(Kinds[..4])];
        bool huge = seed % 40 == 0 && shape.Aggregate(1, (a, b) => a * b) < 20_000;
        List<Twin> twins = [.. Enumerable.Range(0, huge ? 30 : random.Next(1, 6)).Select(_ => random.Pick(kinds).Leaf(random, shape))];
        int leaves = twins.Count;
        try
        {
            for (int tries = huge ? 120 : random.Next(1, 14); tries > 0; tries--)
            {
                Twin first = random.Next(3) > 0 ? twins[^1] : random.Pick(twins);
                if (first.Grow(random, twins, random.Pick([.. kinds, random.Pick(Kinds)])) is { } next)
                {
                    twins.Add(next);
                }
            }

            twins[^1].CheckDestinations(random, twins[..leaves]);
        }
        catch (InvalidDataException failure)
        {
            throw new InvalidDataException($"seed {seed}, shape [{string.Join(", ", shape)}]: {failure.Message}");
        }

        return twins.Count - leaves;
    }

    public static T Pick<T>(this Random random, IReadOnlyList<T> options) => options[random.Next(options.Count)];

    public static Operand Scalar(Random random) => random.Pick<Operand>([true, 0, 1, 2, 3, -7, 300, long.MinValue, 0.5, -0.0, 0.1, 7.5, 1e5, double.NaN]);

    /// <summary>Small, with a short axis, or large enough for many tiles and several threads.</summary>
    private static int[] Shape(Random random) => random.Next(20) switch
    {
        0 => [random.Next(40_000, 90_000)],
        1 => [random.Next(1, 4), random.Next(100, 200), random.Next(100, 200)],
        < 5 => [random.Next(100, 1500), random.Next(1, 9)],
        < 8 => [random.Next(1, 9), random.Next(100, 1500)],
        < 11 => [random.Next(0, 300)],
        _ => [.. Enumerable.Range(0, random.Next(0, 5)).Select(_ => random.Next(30) == 0 ? 0 : random.Next(1, 8))],
    };
}
