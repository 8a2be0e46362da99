// Source as users wrote it against the first release, where these tests pass too. A new overload must neither break
// these spellings nor change their meaning. The namespace is a user's, since that decides which extensions are found.
using Densor;
using Microsoft.ML.OnnxRuntime;

namespace UserProgram;

// Users have their own style, and the warnings about LINQ on a mask are meant for them.
#pragma warning disable

public class ReleasedSourceTests
{
    private readonly DenseTensor<float> _x = new float[] { 3, -1, 7 }.ToTensor(), _y = new float[] { 4, 5, 6 }.ToTensor();

    [Fact]
    public void Linq_StillAnswersAboutTheFlatSequence()
    {
        DenseTensor<bool> none = _x > 9, some = new[,] { { true, false }, { true, true } }.ToTensor();
        Assert.Equal((true, 3, 3L, false), (none.Any(), none.Count(), none.LongCount(), new DenseTensor<bool>(0).Any()));
        Assert.Equal((false, false, 3, true), (none.Any(it => it), some.All(it => it), some.Count(it => it), some.Contains(false)));
        Assert.Equal((true, 4), (new Func<bool>(none.Any)(), new Func<int>(some.Count)()));
        Assert.Throws<ArgumentNullException>(() => ((Tensor<bool>)null).Any());

        Assert.Equal((9f, 7f, -1f, 3f, 3, true), (_x.Sum(), _x.Max(), _x.Min(), _x.Average(), _x.Count(), _x.Any()));
        Assert.Equal((59f, 1f, true), (_x.Sum(it => it * it), _x.Max(it => -it), _x.All(float.IsFinite)));
        Assert.Equal(1f, new[] { float.NaN, 1 }.ToTensor().Max());
        IsSequence([3, -1, 7, 4, 5, 6], _x.Concat(_y));
        IsSequence([3, -1, 7, 0], _x.Concat([0]));
        IsSequence([3, 7], _x.Where(it => it > 0));
        IsSequence([7, -1, 3], _x.Reverse());
        IsSequence([-1, 3, 7], _x.Order());
        IsSequence([3, -1], _x.Take(2));
        IsSequence([7], _x.Chunk(2).Last());
        IsSequence([12, -5, 42], _x.Zip(_y, (a, b) => a * b));
        IsSequence([6, 14], from it in _x where it > 0 select it * 2);
        Assert.Equal((2, 7f), _x.Index().Last());
    }

    [Fact]
    public void ListsOfTensors_AreSpelledInEveryWay()
    {
        DenseTensor<float>[] dense = [_x, _y];
        List<Tensor<float>> list = [_x, _y];
        Tensor<float>[] array = [_x, _y];
        bool both = _x.Length > 0;
        DenseTensor<float>[] joined =
        [
            Tensor.Stack([_x, _y]), Tensor.Stack(array), Tensor.Stack<float>(dense), Tensor.Stack([.. list]), Tensor.Stack<float>(both ? [_x, _y] : [_x]),
            Tensor.Stack<float>(new ArraySegment<Tensor<float>>(array)), Tensor.Stack(array.AsSpan(), axis: 0), Tensor.Stack(tensors: list.ToArray()),
            Tensor.Concat([_x, _y]), Tensor.Concat(array), Tensor.Concat<float>(dense), Tensor.Concat([.. list], 0), Tensor.Concat<float>(both ? [_x, _y] : [_x]),
            Tensor.Concat<float>(new ArraySegment<Tensor<float>>(array)), Tensor.Concat<float>(list.Count switch { 2 => [_x, _y], _ => [] }),
        ];
        Assert.All(joined, it => Is([3, -1, 7, 4, 5, 6], it));
        Is([1, 2], Tensor.Stack<float>([1f, 2f]));
        Assert.ThrowsAny<ArgumentException>(() => Tensor.Stack<float>([]));
        Assert.ThrowsAny<ArgumentException>(() => Tensor.Stack<float>(null));
        Assert.ThrowsAny<ArgumentException>(() => Tensor.Concat<float>(default));
    }

    [Fact]
    public void Operands_AreNullsScalarsArraysAndTensors()
    {
        float[] bounds = [0, 1, 2];
        Tensor<float>? absent = null;
        Assert.All([_x.Clamp(null, 5), _x.Clamp(default, 5), _x.Clamp(max: 5), _x.Clamp(absent, 5.0), _x.Clamp(new(), 5f)], it => Is([3, -1, 5], it));
        Assert.All([_x.Clamp(bounds, null), _x.Clamp(bounds.AsSpan()), _x.Clamp(bounds.ToTensor()), _x.Clamp((float[])[0, 1, 2])], it => Is([3, 1, 7], it));
        Assert.All([_x * 2, 2 * _x, _x + _x, _x / 0.5, _x * 2f, 2L * _x, _x - -_x, _x * (Tensor)(Tensor<float>)2f], it => Is([6, -2, 14], it));
        Is([3, 0, 9], _x + bounds);
        Is([3, -2, 5], _x.Normalize<float>(bounds, 1));
        Assert.Equal([true, false, false], ((0 < _x) & (_x < _y) & !_x.Equal(7)).ToArray());
        Assert.False(_x == _x.Clone());

        var total = _x.Clone();
        total += _y;
        total *= 2;
        Is([14, 8, 26], total);
    }

    [Fact]
    public void Where_TakesScalarsForTensors()
    {
        DenseTensor<bool> mask = _x > 0;
        Assert.All([Tensor.Where(mask, _x, 0), Tensor.Where<float>(mask, _x, 0f), Tensor.Where(!mask, 0, _x), Tensor.Where(condition: mask, whenFalse: 0, whenTrue: _x)], it => Is([3, 0, 7], it));
        Is([1, 0, 1], Tensor.Where<float>(mask, 1, 0));
        Is([3, -1, 7], Tensor.Where(true, _x, _y));
        Assert.ThrowsAny<ArgumentException>(() => Tensor.Where(mask, _x, null));
        Assert.ThrowsAny<ArgumentException>(() => Tensor.Where<float>(null, null, null));
    }

    [Fact]
    public void Arrays_BecomeTheTensorsThatTheyDid()
    {
        float[] memory = [1, 2, 3, 4];
        var shared = Tensor.FromMemory(memory, [2], [2]);
        Tensor<float> shifted = Tensor.FromMemory(memory.AsMemory(), [2], [2], 1), copied = memory.ToTensor();
        memory[2] = memory[3] = 0;
        Is([1, 0], shared);
        Is([2, 0], shifted);
        Is([1, 2, 3, 4], copied);
        shared = shared[1..];
        Is([0], shared);
        Is([1, 2], ArrayTensorExtensions.ToTensor<float>([1, 2]));
        Is([1, 2], ((Array)new float[] { 1, 2 }).ToTensor<float>());
        Assert.Equal(typeof(object), ((object[])new[] { "a" }).ToTensor().ElementType);
        Assert.Equal([2], new[] { new[] { 1 }, [2] }.ToTensor().Dimensions.ToArray());
        Is([7, 3], _x.Index([2, 0]));
    }

    [Fact]
    public void MethodGroups_FindTheirOverloads()
    {
        Func<DenseTensor<float>> abs = _x.Abs;
        Func<Operand, DenseTensor<bool>> greater = _x.Greater;
        Func<Tensor<bool>, Tensor<float>, Tensor<float>, DenseTensor<float>> where = Tensor.Where;
        Func<ReadOnlySpan<Tensor<float>>, int, DenseTensor<float>> stack = Tensor.Stack;
        Action<Operand, Operand, Tensor<float>> add = Tensor.Add;
        var (clamp, squeeze, toInt) = ((Func<Operand, Operand, DenseTensor<float>>)_x.Clamp, (Delegate)_x.Squeeze, (Delegate)_x.To<int>);

        Is([3, 5, 7], where(greater(0), abs(), _y));
        Is([3, -1, 7], stack([_x], 0));
        Is([3, 0, 5], clamp(0, 5));
        Is([3, -1, 7], (Tensor<float>)squeeze.DynamicInvoke(0));
        Assert.IsType<DenseTensor<int>>(toInt.DynamicInvoke());
        Is([1, 2], new[] { new float[] { 1, 2 } }.Select(ArrayTensorExtensions.ToTensor).Single());
        add(_x, 1, _x);
        Is([4, 0, 8], _x);
    }

    [Fact]
    public void AUsersOwnExtensions_AreStillCalled()
    {
        Assert.Equal(
            ["any", "norm", "log", "pad", "span", "memory"],
            [(_x > 9).Any("why"), _x.Norm(), _x.Log(2.0), _x.Pad(5), ((ReadOnlySpan<short>)[1]).ToTensor(), new ReadOnlyMemory<int>([1]).ToTensor()]);
        Assert.Equal(("floats", "operand"), (OwnExtensions.Kind([1f, 2f]), OwnExtensions.Kind(1)));
    }

    [Fact]
    public void NamedValues_TakeEitherLibrarysTensor()
    {
        Is([3, -1, 7], NamedOnnxValue.CreateFromTensor("a", _x).ToDensor<float>());
        Is([3, -1, 7], NamedOnnxValue.CreateFromTensor("a", _x.ToOrtTensor()).ToDensor<float>());
    }

    private static void Is(float[] expected, Tensor<float> actual) => Assert.Equal(expected, actual.ToArray());

    private static void IsSequence(float[] expected, IEnumerable<float> actual)
    {
        Assert.IsNotAssignableFrom<Tensor>(actual);
        Assert.Equal(expected, actual);
    }
}

/// <summary>What users added where the first release lacked something.</summary>
internal static class OwnExtensions
{
    public static string Any(this Tensor<bool> mask, string reason) => "any";

    public static string Norm(this Tensor<float> tensor) => "norm";

    public static string Log(this Tensor<float> tensor, double radix) => "log";

    public static string Pad<T>(this Tensor<T> tensor, int length) => "pad";

    public static string ToTensor(this ReadOnlySpan<short> values) => "span";

    public static string ToTensor<T>(this ReadOnlyMemory<T> values) => "memory";

    public static string Kind(float[] values) => "floats";

    public static string Kind(Operand operand) => "operand";
}
