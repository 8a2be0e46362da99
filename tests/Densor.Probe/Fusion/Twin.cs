using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Densor.Probe.Fusion;

/// <summary>An expression, and the result of the same eager calls.</summary>
internal abstract class Twin
{
    public abstract Tensor Eager { get; }

    public abstract TensorExpression Lazy { get; }

    /// <summary>A tensor of this type that broadcasts to the shape.</summary>
    public abstract Twin Leaf(Random random, int[] shape);

    /// <summary>One more step, or null if both refuse it.</summary>
    public abstract Twin? Grow(Random random, List<Twin> earlier, Twin kind);

    /// <summary>One more step on <paramref name="x"/>, of those that name this type as their result's.</summary>
    public abstract Twin? GrowFrom<TIn>(Twin<TIn> x, Random random, Twin a, Twin b)
        where TIn : unmanaged;

    public abstract void CheckDestinations(Random random, List<Twin> leaves);
}

internal sealed class Twin<T> : Twin
    where T : unmanaged
{
    /// <summary>Every method of one or two operands, so that a new row of the table needs no line here.</summary>
    private static readonly MethodInfo[] Methods =
    [
        .. typeof(TensorExpression<T>).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)
            .Where(method => method.ReturnType.IsAssignableTo(typeof(TensorExpression)) && !method.IsGenericMethod && method.GetParameters().Length < 2)
            .OrderBy(method => method.ToString(), StringComparer.Ordinal),
    ];

    private Tensor<T> _eager = null!;
    private TensorExpression<T> _lazy = null!;

    /// <summary>A leaf's memory, which has room for any layout of the whole shape.</summary>
    private T[]? _memory;

    public override Tensor<T> Eager => _eager;

    public override TensorExpression<T> Lazy => _lazy;

    public override Twin Leaf(Random random, int[] shape)
    {
        var values = new DenseTensor<double>(RoomFor(shape));
        double[] awkward = [double.NaN, double.PositiveInfinity, -0.0, 0, 1e-7, 3e9, -1e30];
        bool tame = random.Next(2) == 0;
        foreach (ref double value in values.Buffer.Span)
        {
            value = tame ? 1 + (random.NextDouble() * 9) : random.Next(9) == 0 ? random.Pick(awkward) : (random.NextDouble() * 24) - 12;
        }

        T[] memory = values.To<T>().ToArray();
        int[] own = random.Next(3) > 0 ? shape : [.. shape[random.Next(shape.Length + 1)..].Select(size => random.Next(3) == 0 ? 1 : size)];
        Tensor<T> tensor = random.Next(9) == 0 ? LaidOut(random, memory, own).ToDenseTensor(reverseStride: true) : LaidOut(random, memory, own);
        return new Twin<T> { _eager = tensor, _lazy = tensor.Lazy(), _memory = memory };
    }

    public override Twin? Grow(Random random, List<Twin> earlier, Twin kind)
    {
        (Twin other, Twin third) = (random.Pick(earlier), random.Pick(earlier));
        Operand plain = random.Next(2) == 0 && other is Twin<T> { _memory: not null } ? other.Eager : RandomExpressions.Scalar(random), scalar = RandomExpressions.Scalar(random);
        Tensor<T> x = _eager;
        TensorExpression<T> e = _lazy;
        Twin<T> same = random.Pick([.. earlier.OfType<Twin<T>>()]);
        Twin<bool>[] masks = [.. earlier.OfType<Twin<bool>>()];
        Twin<bool>? mask = masks.Length > 0 ? random.Pick(masks) : null;
        return random.Next(30) switch
        {
            0 => Of(() => x + other.Eager, e + other.Lazy),
            1 => Of(() => x - other.Eager, e - other.Lazy),
            2 => Of(() => x * other.Eager, e * other.Lazy),
            3 => Of(() => x / other.Eager, e / other.Lazy),
            4 => Of(() => x + plain, e + plain),
            5 => Of(() => x * plain, e * plain),
            6 => Of(() => x / plain, e / plain),
            7 => Of(() => scalar - x, scalar - e),
            8 => Of(() => scalar / x, scalar / e),
            9 when _memory is not null => Of(() => x * other.Eager, x * other.Lazy),
            10 => Of(() => -x, -e),
            11 => Twin<bool>.Of(() => scalar < x, scalar < e),
            12 => Twin<bool>.Of(() => x >= other.Eager, e >= other.Lazy),
            13 => Of(() => x.Clamp(plain, scalar), e.Clamp(plain, scalar)),
            14 => Of(() => x.Clamp(null, same.Eager), e.Clamp(null, same.Lazy)),
            15 or 16 when mask is not null => Of(() => Tensor.Where(mask.Eager, x, same.Eager), Tensor.Where(mask.Lazy, e, same.Lazy)),
            17 when mask is not null => Twin<bool>.Of(() => !(mask.Eager & masks[0].Eager) ^ (mask.Eager | masks[^1].Eager), !(mask.Lazy & masks[0].Lazy) ^ (mask.Lazy | masks[^1].Lazy)),
            < 22 => kind.GrowFrom(this, random, other, third),
            _ => Method(random.Pick(Methods), random.Next(2) == 0 ? (plain, plain) : (other.Eager, other.Lazy)),
        };
    }

    public override Twin? GrowFrom<TIn>(Twin<TIn> x, Random random, Twin a, Twin b) => random.Next(5) switch
    {
        0 => Of(() => x.Eager.Clamp<T>(a.Eager, b.Eager), x.Lazy.Clamp<T>(a.Lazy, b.Lazy)),
        1 => Of(() => x.Eager.Normalize<T>(a.Eager, 0.25), x.Lazy.Normalize<T>(a.Lazy, 0.25)),
        _ => Of(x.Eager.To<T>, x.Lazy.To<T>()),
    };

    public override void CheckDestinations(Random random, List<Twin> leaves)
    {
        Tensor<T> expected = _eager.ToDenseTensor();
        int[] shape = _eager.Dimensions.ToArray();
        void Into(Tensor<T> destination, string how)
        {
            _lazy.Evaluate(destination);
            Compare(expected, destination, how);
        }

        Into(LaidOut(random, new T[RoomFor(shape)], shape), "into a destination");
        if (leaves.OfType<Twin<T>>().FirstOrDefault() is { } leaf)
        {
            bool inPlace = random.Next(2) == 0 && leaf._eager.Dimensions.SequenceEqual(shape);
            Into(inPlace ? leaf._eager : LaidOut(random, leaf._memory!, shape), inPlace ? "in place" : "over an input");
        }
    }

    internal static Twin<T>? Of(Func<Tensor<T>> eager, TensorExpression<T> lazy, [CallerArgumentExpression(nameof(lazy))] string what = "")
    {
        static (Tensor<T>? Result, string? Error) Try(Func<Tensor<T>> call)
        {
            try
            {
                return (call(), null);
            }
            catch (Exception failure) when (failure is ArgumentException or DivideByZeroException)
            {
                return (null, $"{failure.GetType().Name}: {failure.Message}");
            }
        }

        (var expected, var actual) = (Try(eager), Try(lazy.Evaluate));
        if (expected.Error != actual.Error || expected.Result?.IsReversedStride != actual.Result?.IsReversedStride)
        {
            throw new InvalidDataException($"{what} gives {actual}, not {expected}");
        }

        if (expected.Result is null)
        {
            return null;
        }

        Compare(expected.Result, actual.Result!, what);
        return new Twin<T> { _eager = expected.Result, _lazy = lazy };
    }

    private static void Compare(Tensor<T> expected, Tensor<T> actual, string what)
    {
        static bool IsNaN(T value) => value is float.NaN or double.NaN || (value is Half half && Half.IsNaN(half)) || (value is BF16 brain && float.IsNaN((float)brain));
        static bool Same(ReadOnlySpan<T> a, ReadOnlySpan<T> b) => MemoryMarshal.AsBytes(a).SequenceEqual(MemoryMarshal.AsBytes(b));
        T[] want = expected.ToDenseTensor(reverseStride: false).ToArray(), got = actual.ToDenseTensor(reverseStride: false).ToArray();
        if (!expected.Dimensions.SequenceEqual(actual.Dimensions)
            || !(Same(want, got) || want.Zip(got).All(pair => Same([pair.First], [pair.Second]) || (IsNaN(pair.First) && IsNaN(pair.Second)))))
        {
            throw new InvalidDataException($"{what} gives {actual}, not {expected}");
        }
    }

    private static int RoomFor(int[] shape) => (2 * shape.Aggregate(1, (a, b) => a * Math.Max(b, 1))) + 8;

    /// <summary>Row-major, or with its axes in any order, some backwards, and perhaps a gap after each element.</summary>
    private static Tensor<T> LaidOut(Random random, T[] memory, int[] shape)
    {
        bool plain = random.Next(2) == 0;
        int[] order = [.. Enumerable.Range(0, shape.Length).Reverse()], strides = new int[shape.Length];
        random.Shuffle(order.AsSpan(0, plain ? 0 : order.Length));
        (int stride, int offset) = (plain ? 1 : random.Next(1, 3), random.Next(4));
        foreach (int axis in order)
        {
            bool backwards = !plain && random.Next(4) == 0;
            strides[axis] = backwards ? -stride : stride;
            offset += backwards ? stride * Math.Max(shape[axis] - 1, 0) : 0;
            stride *= Math.Max(shape[axis], 1);
        }

        return Tensor.FromMemory(memory, shape, strides, offset);
    }

    private Twin? Method(MethodInfo method, (Operand Eager, Operand Lazy) other)
    {
        bool unary = method.GetParameters() is [];
        object[] eager = unary ? [] : [other.Eager], lazy = unary ? [] : [other.Lazy];
        MethodInfo counterpart = typeof(Tensor<T>).GetMethod(method.Name, [.. eager.Select(_ => typeof(Operand))])!;
        object Call() => counterpart.Invoke(_eager, BindingFlags.DoNotWrapExceptions, null, eager, null)!;
        object? expression = method.Invoke(_lazy, lazy);
        return expression is TensorExpression<bool> mask
            ? Twin<bool>.Of(() => (Tensor<bool>)Call(), mask, method.Name)
            : Of(() => (Tensor<T>)Call(), (TensorExpression<T>)expression!, method.Name);
    }
}
