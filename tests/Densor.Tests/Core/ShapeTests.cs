namespace Densor.Tests;

/// <summary>Views, copies and joins, where the recorded PyTorch cases do not reach: any type, overlap, thresholds and limits.</summary>
public class ShapeTests
{
    private record struct Rgb(byte R, byte G, byte B);

    public static TheoryData<string> Copies => [.. Calls<int>().Keys];

    [Fact]
    public void Views_ShareMemory_AndFlattenIsRowMajor()
    {
        DenseTensor<int> x = A(2, 3), columns = x.ToDenseTensor(reverseStride: true);
        Tensor<int>[] views = [x.Flatten(), x.Expand(2, -1, 3), x.Flip(1), x.Unfold(1, 2, 1), x.Split(2, axis: 1)[1], x.Transpose(0, 1)[None].Flatten(0, 1)];
        x[1, 2] = 99;
        Assert.All(views, view => Assert.Contains(99, view));
        Assert.Equal([0, 1, 2, 3, 4, 5], columns.Flatten().ToArray());
        Assert.Equal([0, 1, 2, 3, 4, 5], columns.Flatten(1).ToArray());
        Assert.Equal([2, 2, 1], A(5).Split(2).Select(part => part.Length));
        Holds(Tensor.FromMemory(new[] { 1, 2 }, [1, 2], [int.MinValue, 1]).Flip(0).Unfold(0, 1, int.MaxValue), [1, 2, 1], 1, 2);
    }

    [Theory]
    [MemberData(nameof(Copies))]
    public void ACopy_MovesAnyType_AsItMovesIntegers(string name)
    {
        void Check<T>(Func<int, T> make)
        {
            foreach (Tensor<int> numbers in new[] { A(4, 4) + 1, (A(3, 20, 30) + 1).Flip(1), (A(9, 2) + 1).Transpose(0, 1), A(2, 0, 3) })
            {
                DenseTensor<int> expected = Calls<int>()[name].New(numbers, -1);
                Holds(Calls<T>()[name].New(numbers.Map(make).Flip(0).ToDenseTensor().Flip(0), make(-1)), expected.Dimensions.ToArray(), [.. expected.Select(make)]);
            }
        }

        Check(i => i == 0 ? null : $"#{i}");
        Check(i => new Rgb((byte)i, (byte)(i >> 8), 0));
        Check(i => (decimal)i);
    }

    [Theory]
    [MemberData(nameof(Copies))]
    public void ADestination_MayOverlapTheInput_ButNotItself(string name)
    {
        void Check<T>(Func<int, T> make)
        {
            (Func<Tensor<T>, T, DenseTensor<T>> allocating, Action<Tensor<T>, T, Tensor<T>> into) = Calls<T>()[name];
            foreach (int shift in new[] { 0, 1, 7 })
            {
                Memory<T> memory = A(2000).Map(make).Buffer;
                Tensor<T> x = Tensor.FromMemory(memory.Slice(shift, 42), [6, 7]);
                DenseTensor<T> expected = allocating(x, make(-1)), destination = Tensor.FromMemory(memory[..(int)expected.Length], expected.Dimensions);
                into(x, make(-1), destination);
                Assert.Equal(expected.ToArray(), destination.ToArray());

                (int[] shape, T[] before) = (expected.Dimensions.ToArray(), memory.ToArray());
                Tensor<T> windows = Tensor.Zeros<T>([.. shape[..^2], shape[^2] + shape[^1] - 1]).Unfold(-1, shape[^1], 1);
                Refused<ArgumentException>("own elements overlap", () => into(x, make(-1), destination[..1].Expand(shape)));
                Refused<ArgumentException>("own elements overlap", () => into(x, make(-1), windows));
                Refused<ArgumentException>("but the result has shape", () => into(x, make(-1), destination[None]));
                Assert.Throws<ArgumentNullException>(() => into(x, make(-1), null!));
                Assert.Equal(before, memory.ToArray());
            }
        }

        Check(i => i);
        Check(i => $"#{i}");
    }

    [Theory]
    [MemberData(nameof(Copies))]
    public void ABoolResult_HoldsOnlyZeroAndOne(string name) => Assert.All([2, 40], size =>
    {
        Tensor<bool> raw = Tensor.Full([size, size], (byte)7).Reinterpret<bool>();
        Assert.All(Calls<bool>()[name].New(raw, true).Reinterpret<byte>(), bits => Assert.InRange(bits, 0, 1));
    });

    [Theory]
    [InlineData(3000, 4, 4)]
    [InlineData(2, 129, 127)]
    [InlineData(2, 130, 127)]
    [InlineData(2, 3, 128)]
    [InlineData(1, 401, 333)]
    public void Triangles_KeepOneSideOfTheDiagonal(int count, int rows, int columns)
    {
        DenseTensor<int> x = A(count, rows, columns);
        int[] Model(Func<int, bool> keeps) => [.. x.ToArray().Select(i => keeps((i % columns) - (i / columns % rows)) ? i : 0)];
        (int[] lower, int[] upper) = (Model(diagonal => diagonal <= 1), Model(diagonal => diagonal >= -2));
        AtEachThreadCount(() =>
        {
            Assert.Equal(lower, x.Tril(1).ToArray());
            Assert.Equal(upper, x.ToDenseTensor(reverseStride: true).Triu(-2).ToArray());
        });
    }

    /// <summary>The sizes lie on both sides of each threshold in Parts.cs.</summary>
    [Theory]
    [InlineData(1000, 1, 4)]
    [InlineData(7, 8, 8)]
    [InlineData(8, 5, 13)]
    [InlineData(20, 3, 63)]
    [InlineData(20, 3, 64)]
    [InlineData(19, 128, 256)]
    [InlineData(9, 129, 256)]
    [InlineData(3, 191, 256)]
    [InlineData(3, 192, 256)]
    public void ManyParts_JoinAlongEveryAxis(int count, int rows, int columns)
    {
        DenseTensor<int> whole = A(count, rows, columns);
        Tensor<int>[] parts = [.. Enumerable.Range(0, count).Select(i => i % 3 == 1 ? whole[i, ..].ToDenseTensor(reverseStride: true) : whole[i, ..])];
        static void Same(Tensor<int> expected, Tensor<int> actual) =>
            Assert.True(expected.Dimensions.SequenceEqual(actual.Dimensions) && expected.Flatten().ToArray().AsSpan().SequenceEqual(actual.Flatten().ToArray()));
        Same(whole, Tensor.Stack(parts));
        Same(whole.Permute(1, 0, 2), Tensor.Stack(parts, 1));
        Same(whole.Permute(1, 2, 0), Tensor.Stack(parts, 2));
        Same(whole.Flatten(0, 1), Tensor.Concat(parts));
        Same(whole.Permute(1, 0, 2).Flatten(1), Tensor.Concat(parts, 1));
        Tensor<int> backwards = new DenseTensor<int>(whole.Dimensions, reverseStride: true).Flip(0);
        Tensor.Stack(parts, 0, backwards);
        Same(whole, backwards);
        backwards.Fill(0);
        Tensor.PadSequences(parts, -1, padLeft: true, backwards);
        Same(whole, backwards);
    }

    [Fact]
    public void RaggedParts_ConcatBackToTheWhole()
    {
        var random = new Random(1);
        DenseTensor<int> whole = A(5, 3000);
        List<Tensor<int>> parts = [];
        for (int start = 0, width = 1; start < 3000; start += width)
        {
            width = Math.Min(random.Next(8) == 0 ? random.Next(20) : width, 3000 - start);
            parts.Add(whole[.., start..(start + width)]);
        }

        Assert.Equal(whole.ToArray(), Tensor.Concat(parts, 1).ToArray());
    }

    [Fact]
    public void Joins_TakeAnySequence_AndReadItOnce()
    {
        (DenseTensor<int> a, DenseTensor<int> b, int reads) = (A(2), A(2) + 2, 0);
        Holds(Tensor.Stack(new[] { a, b }.Select(part => part + (0 * reads++)), 1), [2, 2], 0, 2, 1, 3);
        Assert.Equal(2, reads);
        Holds(Tensor.Concat(new List<DenseTensor<int>> { a, b }), [4], 0, 1, 2, 3);
        Holds(Tensor.PadSequences(new[] { a, A(1) }, 9), [2, 2], 0, 1, 0, 9);
        Refused<ArgumentNullException>("sequences", () => Tensor.PadSequences(null!, 0));
        Refused<ArgumentException>("at least one", () => Tensor.PadSequences([], 0));
        Refused<ArgumentException>("rank of 1 or more", () => Tensor.PadSequences([A()], 0));
        Refused<ArgumentException>("sequence 1 is null", () => Tensor.PadSequences([a, null!], 0));
        Refused<ArgumentException>("sequence 1 has shape [4, 1], which differs from [2, 3]", () => Tensor.PadSequences([A(2, 3), A(4, 1)], 0));
    }

    [Fact]
    public void Map_GoesInFlatOrder_AndAFailureWritesNothing()
    {
        int calls = 0;
        Holds(A(2, 3).Transpose(0, 1).Map(i => $"{calls++}:{i}"), [3, 2], "0:0", "1:3", "2:1", "3:4", "4:2", "5:5");
        Holds(A(4, 1)[1..].Flip(0).Map(i => i / 2.0), [3, 1], 1.5, 1, 0.5);
        Holds(A().Map(i => i == 0), [], true);
        Holds(A(3, 0).Flip(0).Map(i => 1 / i), [3, 0]);
        DenseTensor<int> columns = A(2, 2).ToDenseTensor(reverseStride: true), y = A(2, 2);
        Assert.True(columns.Map(i => i).IsReversedStride);
        Holds(columns.Map(i => -i), [2, 2], 0, -1, -2, -3);
        columns.Map(i => i + 1, y);
        Assert.Throws<DivideByZeroException>(() => columns.Map(i => 1 / (3 - i), y));
        Holds(y, [2, 2], 1, 2, 3, 4);
    }

    [Fact]
    public void ASizePastTheLimits_IsRefusedBeforeAnyAllocation()
    {
        const int Most = int.MaxValue;
        Tensor<int> line = A(1).Expand(Most), square = A(1).Expand(65536, 65536), deep = A([.. Enumerable.Repeat(1, 32)]);
        (string Words, Action Call)[] calls =
        [
            ("[65536, 65536] has more than", () => Tensor.Ones<byte>(65536, 65536)),
            ("has more than 2147483591", () => Tensor.Arange(0, Most)),
            ("has more than 2147483591", () => Tensor.Arange(0, 1, double.Epsilon)),
            ("has more than 2147483591", () => Tensor.Arange(double.MinValue, double.MaxValue)),
            ("[2147483647] has more than", () => Tensor.Linspace<float>(0, 1, Most)),
            ("1e300 is outside", () => Tensor.Linspace<float>(0, 1e300, 1 << 30)),
            ("[4294967294] has an axis of more than", () => A(2).Tile(Most)),
            ("[65536, 131072] has more than", () => A(2).Tile(65536, 65536)),
            ("[4294967296] has an axis of more than", () => A(2).Pad(0, Most, Most)),
            ("[3, 1073741826] has more than", () => A(3, 2).Pad(1, 0, 1 << 30)),
            ("-2147483648 and -2147483648 cuts more", () => A(2).Pad(0, int.MinValue, int.MinValue)),
            ("[2147483647, 2147483647, 2147483647] has more than", () => line.Expand(Most, Most, -1)),
            ("[2147483648, 0] has an axis of more than", () => line.Unfold(0, 0, 1)),
            ("[2147483647, 1073741824, 1073741824] has more than", () => line.Expand(Most, -1).Unfold(1, 1 << 30, 1)),
            ("axes 0 to 1 of shape [65536, 65536]", () => square.Flatten()),
            ("parts of size 1", () => line.Split(1)),
            ("[65536, 65536] has more than", () => square.Tril()),
            ("[65536, 65536] has more than", () => square.Map(i => i)),
            ("[2, 2147483647] has more than", () => Tensor.PadSequences([A(1), line], 0)),
            ("rank 33", () => deep.Unfold(0, 1, 1)),
            ("rank 33", () => deep.Tile(new int[33])),
            ("rank 33", () => Tensor.PadSequences([deep], 0)),
        ];
        Assert.All(calls, call =>
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            Refused<ArgumentException>(call.Words, call.Call);
            Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 1 << 20);
        });
        Assert.Equal(4, deep.Tile(2, 2).Length);
    }

    [Fact]
    public void CallsIntoADestination_AllocateNothing()
    {
        DenseTensor<int> x = A(40, 9), y = A(40, 9), twice = A(40, 18), line = A(9), batch = A(9, 40, 1);
        List<Tensor<int>> columns = [.. x.Split(1, axis: 1)];
        Func<int, int> negate = i => -i;
        Action[] calls =
        [
            () => x.Tile([2], twice), () => x.Pad(1, 4, 5, 0, twice), () => x.Tril(0, y), () => x.Map(negate, y), () => Tensor.Arange(0, 9, 1, line),
            () => Tensor.Linspace(0, 1, 9, line), () => Tensor.Concat(columns, 1, y), () => Tensor.PadSequences(columns, 0, true, batch),
        ];
        Assert.All(calls, AllocatesNothing);
    }

    /// <summary>Both forms of each copy, given a tensor of rank 2 or more and a value to pad with.</summary>
    private static Dictionary<string, (Func<Tensor<T>, T, DenseTensor<T>> New, Action<Tensor<T>, T, Tensor<T>> Into)> Calls<T>() => new()
    {
        ["tile"] = ((x, _) => x.Tile(2, 1, 3), (x, _, y) => x.Tile([2, 1, 3], y)),
        ["pad"] = ((x, value) => x.Pad(-1, 2, -1, value), (x, value, y) => x.Pad(-1, 2, -1, value, y)),
        ["tril"] = ((x, _) => x.Tril(), (x, _, y) => x.Tril(0, y)),
        ["tril below"] = ((x, _) => x.Tril(-3), (x, _, y) => x.Tril(-3, y)),
        ["triu above"] = ((x, _) => x.Triu(3), (x, _, y) => x.Triu(3, y)),
        ["triu of all"] = ((x, _) => x.Triu(int.MinValue), (x, _, y) => x.Triu(int.MinValue, y)),
        ["stack"] = ((x, _) => Tensor.Stack(Enumerable.Repeat(x, 9), -1), (x, _, y) => Tensor.Stack(Enumerable.Repeat(x, 9), -1, y)),
        ["concat"] = ((x, _) => Tensor.Concat([x[1..], x]), (x, _, y) => Tensor.Concat([x[1..], x], 0, y)),
        ["pad sequences"] = ((x, value) => Tensor.PadSequences([x[1..], x], value, true), (x, value, y) => Tensor.PadSequences([x[1..], x], value, true, y)),
    };
}
