namespace Densor.Tests;

/// <summary>Creating, viewing, indexing and copying work for any element type.</summary>
public class AnyElementTests
{
    private record struct Rgb(byte R, byte G, byte B);

    private record struct Labelled(string Label, int Number);

    [Fact]
    public void StringsAndStructs_MoveAsIntegersDo()
    {
        MovesLikeIntegers(i => $"#{i}");
        MovesLikeIntegers(i => new Labelled($"#{i}", i));
        MovesLikeIntegers(i => new Rgb((byte)i, (byte)(i >> 8), 7));
        MovesLikeIntegers(i => (decimal)i);
        MovesLikeIntegers(i => (char)i);
        MovesLikeIntegers(i => (int?)i);
    }

    [Fact]
    public void ToTensor_CopiesAndOnlyChangesStorageWithReverseStride()
    {
        int[,] array = { { 1, 2, 3 }, { 4, 5, 6 } };
        DenseTensor<int> t = array.ToTensor(reverseStride: true);
        array[0, 1] = 0;
        Holds(t, [2, 3], 1, 2, 3, 4, 5, 6);
        Assert.Equal([1, 2], t.Strides.ToArray());
        Assert.Equal([1, 4, 2, 5, 3, 6], t.Buffer.ToArray());
    }

    [Fact]
    public void ToTensor_TakesAnyArrayWhoseElementsCast()
    {
        Array shifted = Array.CreateInstance(typeof(int), [2, 2], [5, -3]);
        shifted.SetValue(9, 6, -3);
        Holds(shifted.ToTensor<int>(reverseStride: true), [2, 2], 0, 0, 9, 0);
        Holds(new object[,] { { 1, 2 }, { 3, 4 } }.ToTensor<int>(reverseStride: true), [2, 2], 1, 2, 3, 4);
        Holds(new[] { DayOfWeek.Monday }.ToTensor<int>(), [1], 1);

        DenseTensor<object> covariant = ((object[])new[] { "a" }).ToTensor();
        covariant[0] = 1;
        Holds<object>(covariant, [1], 1);

        Refused<ArgumentException>("Double, not float", () => new double[1].ToTensor<float>());
        Refused<ArgumentException>("null, not int", () => new object[1].ToTensor<int>());
        Assert.Throws<ArgumentNullException>(() => ((int[,])null!).ToTensor());
    }

    [Fact]
    public void JaggedToTensor_NeedsARectangle()
    {
        Holds(new[] { new[] { 1, 2 }, [3, 4] }.JaggedToTensor(reverseStride: true), [2, 2], 1, 2, 3, 4);
        Holds(new string[][][] { [["a"], ["b"]], [["c"], ["d"]] }.JaggedToTensor(), [2, 2, 1], "a", "b", "c", "d");
        Holds(Array.Empty<int[]>().JaggedToTensor(), [0, 0]);
        Refused<ArgumentException>("array[1] has length 1, but the first has 2", () => new int[][] { [1, 2], [3] }.JaggedToTensor());
        Refused<ArgumentException>("array[1][0] is null", () => new int[][][] { [[1]], [null!] }.JaggedToTensor());
    }

    private static void MovesLikeIntegers<T>(Func<int, T> make)
    {
        Tensor<T> Made(Tensor<int> numbers) => new DenseTensor<T>(Values(numbers).Select(make).ToArray(), numbers.Dimensions);
        void Same(Tensor<int> numbers, Tensor<T> things) => Holds(things, numbers.Dimensions.ToArray(), Values(Made(numbers)));

        TensorIndex[][] keys =
        [
            [], [Slice(step: -1), 1..], [Range.All, [2, 0, 2]], [[1, 1], Range.All, [-1, 0]], [A(3, 5) > 6], [None, Ellipsis, A(40) < 9], [(TensorIndex)false], [Range.All, A(0)],
        ];
        foreach (TensorIndex[] key in keys)
        {
            Tensor<int> numbers = A(3, 5, 40);
            Tensor<T> things = Made(numbers).ToDenseTensor(reverseStride: true);
            Same(numbers[key], things[key]);

            Tensor<int> values = (numbers[key] + 1000).Unsqueeze(0);
            (numbers[key], things[key]) = (values, Made(values));
            Same(numbers, things);
            (numbers[key], things[key]) = (7, make(7));
            Same(numbers, things);
        }

        Tensor<T> row = Made(A(6));
        row[1..] = row[..^1];
        row.IndexInto(row[..3], [5, 0, 1]);
        Same(new[] { 4, 0, 0, 2, 3, 4 }.ToTensor(), row);
        Assert.Throws<IndexOutOfRangeException>(() => row.IndexPut(make(9), [0, 6]));
        Assert.Throws<ArgumentException>(() => row.IndexPut(Made(A(3)), [0, 1]));
        Assert.Throws<ArgumentException>(() => row.IndexInto(row[..3], [0, 1]));
        Assert.Throws<ArgumentException>(() => Tensor.FromMemory(new T[1], [2], [0]).Fill(make(1)));
        Same(new[] { 4, 0, 0, 2, 3, 4, 4 }.ToTensor(), Tensor.Concat([row, row[..1]]));
    }
}
