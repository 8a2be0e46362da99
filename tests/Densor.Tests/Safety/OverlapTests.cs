namespace Densor.Tests;

/// <summary>A destination may overlap any input, and a failed call changes nothing.</summary>
public class OverlapTests
{
    /// <summary>Every operation that writes, from one square into another.</summary>
    private static readonly Dictionary<string, Action<Tensor<float>, Tensor<float>>> Writes = new()
    {
        ["copy"] = (x, y) => x.CopyTo(y),
        ["broadcast"] = (x, y) => x[1, ..].CopyTo(y),
        ["clamp"] = (x, y) => x.Clamp(5, 5000, y),
        ["clamp to bounds"] = (x, y) => y.Clamp(x[^1, ..], x, y),
        ["subtract"] = (x, y) => Tensor.Subtract(x, x[.., ..1], y),
        ["where"] = (x, y) => Tensor.Where(x > 9, x, x.Transpose(0, 1), y),
        ["normalize"] = (x, y) => x.Normalize(x[0, ..], 3, y),
        ["sqrt"] = (x, y) => x.Sqrt(y),
        ["softmax"] = (x, y) => x.Softmax(0, y),
        ["sum"] = (x, y) => x.Sum(0, false, y[1, ..]),
        ["max"] = (x, y) => x.Max(1, true, y[.., ..1]),
        ["top-k"] = (x, y) => x.TopK(2, 1, true, y[.., ..2], new DenseTensor<long>([x.Dimensions[0], 2])),
        ["concat"] = (x, y) => Tensor.Concat([x[1..], x[..1]], 0, y),
        ["stack"] = (x, y) => Tensor.Stack([x[1, ..], x[0, ..]], 1, y[.., ..2]),
        ["index"] = (x, y) => x.IndexInto(y, -1 - A(x.Dimensions[0])),
        ["index by mask"] = (x, y) => x.IndexInto(y[1..], A(x.Dimensions[0]).NotEqual(1)),
        ["put"] = (x, y) => y[.., -1 - A(x.Dimensions[0])] = x,
        ["put by mask"] = (x, y) => y[x > 9] = x[1, 1..2],
        ["accumulate"] = (x, y) => y.IndexAccumulate(x, A(x.Dimensions[0]).Clamp(max: 1)),
        ["accumulate a slice"] = (x, y) => y.IndexAccumulate(x, ..),
    };

    public static TheoryData<string> Names => [.. Writes.Keys];

    [Theory]
    [MemberData(nameof(Names))]
    public void TheResult_IsAsIfTheInputsWereCopiedFirst(string name)
    {
        Func<Tensor<float>, Tensor<float>>[] squares =
            [all => all[1.., 1..], all => all[..^1, ..^1], all => all[1.., 1..].Transpose(0, 1), all => all[Slice(-1, 0, -1), ..^1]];
        foreach ((int side, var from, var to) in from side in new[] { 5, 300 } from a in squares from b in squares select (side, a, b))
        {
            DenseTensor<float> shared = A(side, side).To<float>(), expected = shared.ToDenseTensor();
            Writes[name](from(shared.Clone()), to(expected));
            Writes[name](from(shared), to(shared));
            Assert.True(expected.Buffer.Span.SequenceEqual(shared.Buffer.Span));
        }
    }

    [Theory]
    [MemberData(nameof(Names))]
    public void ADestinationThatOverlapsItself_IsRefusedUntouched(string name)
    {
        float[] memory = [-1];
        Refused<ArgumentException>("own elements overlap", () => Writes[name](A(4, 4).To<float>(), Tensor.FromMemory(memory, [4, 4], [0, 0])));
        Assert.Equal(-1, memory[0]);
    }

    [Theory]
    [MemberData(nameof(Names))]
    public void ADestinationOfAnotherShape_IsRefusedUntouched(string name)
    {
        var destination = new DenseTensor<float>([5, 5]);
        Assert.True(Record.Exception(() => Writes[name](A(4, 4).To<float>() + 1, destination)) is ArgumentException or IndexOutOfRangeException);
        Assert.All(destination, element => Assert.Equal(0, element));
    }

    [Fact]
    public void ShiftingColumns_ReadsTheOldValues()
    {
        DenseTensor<int> a = A(2, 4);
        a[.., 1..] = a[.., ..^1];
        Holds(a, [2, 4], 0, 0, 1, 2, 4, 4, 5, 6);
        DenseTensor<int> row = A(100);
        new DenseTensor<int>(row.Buffer[..99], [99]).Clamp(0, 999, new DenseTensor<int>(row.Buffer[1..], [99]));
        Assert.Equal([0, .. Enumerable.Range(0, 99)], row.ToArray());
    }

    [Fact]
    public void ADestination_MayBeItsOwnIndexOrAnotherTypeOfItsInput()
    {
        DenseTensor<int> order = 4999 - A(5000);
        (A(5000) * 2).IndexInto(order, order);
        Assert.Equal(Values((4999 - A(5000)) * 2), Values(order));

        order = 4999 - A(5000);
        order[order] = A(5000) + 9000;
        Assert.Equal(Values(13_999 - A(5000)), Values(order));

        DenseTensor<bool> mask = A(200) < 100;
        mask[mask[Slice(step: -1)]] = true;
        Assert.DoesNotContain(false, mask);

        DenseTensor<int> words = A(5000).Clamp(max: 200);
        words.Reinterpret<byte>().Reshape(-1)[..5000].CopyTo(words);
        Assert.Equal([0, 0, 0, 0, 1, 0, 0, 0, 2], Values(words)[..9]);
    }

    [Fact]
    public void ABadPositionAtTheVeryEnd_ChangesNothing() => AtEachThreadCount(() =>
    {
        DenseTensor<int> ids = A(300_000), table = ids + 1, destination = new(300_000);
        ids[^1] = 300_000;
        Assert.Throws<IndexOutOfRangeException>(() => table.IndexInto(destination, ids));
        Assert.Throws<IndexOutOfRangeException>(() => destination[ids] = table);
        Assert.Throws<IndexOutOfRangeException>(() => destination.IndexAccumulate(1, ids));
        Assert.Equal(0, destination.Max());
    });

    [Theory]
    [InlineData(1)]
    [InlineData(100)]
    public void TheLastDuplicate_WinsAtAnyThreadCount(int width) => AtEachThreadCount(() =>
    {
        var table = new DenseTensor<int>([7, width]);
        table[Enumerable.Range(0, 70_000).Select(i => i % 7).ToArray(), ..] = A(70_000, 1);
        Assert.Equal(Enumerable.Range(69_993, 7).SelectMany(last => Enumerable.Repeat(last, width)), table);
    });
}
