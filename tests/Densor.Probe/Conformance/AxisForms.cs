namespace Densor.Probe.Conformance;

/// <summary>The forms of a reduction, scan, sort, gather or scatter.</summary>
internal sealed class AxisForms<T, TOut>(Case item)
    where T : unmanaged
    where TOut : unmanaged
{
    private Tensor<T> X => (Tensor<T>)item["input"].AsTensor();

    private Tensor<bool> Mask => (Tensor<bool>)item["input"].AsTensor();

    private Tensor<long> Index => (Tensor<long>)item["index"].AsTensor();

    private int Axis => (int)item["axis"].Number;

    private bool Keep => item["keep"].Flag;

    private int Correction => (int)item["correction"].Number;

    private bool Casts => item.Find("out_dtype") is not null;

    private int[] Shape => (item.Find("expect") ?? item.Find("index"))?["shape"].Integers ?? LikelyShape.Of(item);

    public Form[] Results() => (item["op"].Text, item.Find("fn")?.Text) switch
    {
        ("along", "log_softmax") => AlsoInPlace(() => X.LogSoftmax(Axis), (x, into) => x.LogSoftmax(Axis, into)),
        ("along", "l2_normalize") => AlsoInPlace(() => X.L2Normalize(Axis), (x, into) => x.L2Normalize(Axis, into)),
        ("cumsum", _) when Casts => Both(() => X.CumSum<TOut>(Axis), into => X.CumSum<TOut>(Axis, into)),
        ("cumsum", _) => AlsoInPlace(() => X.CumSum(Axis), (x, into) => x.CumSum(Axis, into)),
        ("spread", "norm") => Both(() => X.Norm(Axis, Keep), into => X.Norm(Axis, Keep, into)),
        ("spread", "var") => Both(() => X.Variance(Axis, Keep, Correction), into => X.Variance(Axis, Keep, Correction, into)),
        ("spread", "std") => Both(() => X.Std(Axis, Keep, Correction), into => X.Std(Axis, Keep, Correction, into)),
        ("truth", "any") => Both(() => Mask.Any(Axis, Keep), into => Mask.Any(Axis, Keep, into)),
        ("truth", "all") => Both(() => Mask.All(Axis, Keep), into => Mask.All(Axis, Keep, into)),
        ("whole", "sum") => Casts ? Value(X.SumAll<TOut>) : Value(X.SumAll),
        ("whole", "mean") => Casts ? Value(X.MeanAll<TOut>) : Value(X.MeanAll),
        ("whole", "max") => Value(X.MaxAll),
        ("whole", "min") => Value(X.MinAll),
        ("whole", "argmax") => Value(X.ArgMaxAll),
        ("whole", "argmin") => Value(X.ArgMinAll),
        ("whole", "any") => Value(Mask.AnyTrue),
        ("whole", "all") => Value(Mask.AllTrue),
        ("whole", "count_nonzero") => Value(Mask.CountTrue),
        ("sort", _) => Sort(item["descending"].Flag),
        ("nonzero", _) => [new(X.NonZero)],
        ("gather", _) => Both(() => X.Gather(Axis, Index), into => X.Gather(Axis, Index, into)),
        ("scatter", _) => [InPlace(x => x.ScatterInPlace(Axis, Index, (Tensor<T>)item["values"].AsTensor()))],
        var unknown => throw new InvalidDataException($"unknown op {unknown}"),
    };

    private static Form[] Value<TResult>(Func<TResult> call) => [new(() => (Tensor<TResult>)call())];

    private Form[] Both<TResult>(Func<Tensor<TResult>> allocating, Action<Tensor<TResult>> into)
        where TResult : unmanaged => [new(allocating), Form.Into(Shape, into)];

    private Form[] AlsoInPlace(Func<Tensor<T>> allocating, Action<Tensor<T>, Tensor<T>> call) =>
        [.. Both(allocating, into => call(X, into)), InPlace(x => call(x, x))];

    /// <summary>A call that changes the input, which a refusal must leave as it was.</summary>
    private Form InPlace(Action<Tensor<T>> call) => new(() =>
    {
        Tensor<T> x = X;
        try
        {
            call(x);
            return x;
        }
        catch (SystemException) when (!x.SequenceEqual(X))
        {
            throw new InvalidDataException("a refused call wrote to its tensor");
        }
    });

    private Form[] Sort(bool descending) =>
    [
        .. AlsoInPlace(() => X.Sort(Axis, descending).Values, (x, into) => x.Sort(Axis, descending, into, Typed<long>.Strided(Shape))),
        new(() => X.Sort(Axis, descending).Positions, "positions"),
        Form.Into<long>(Shape, into => X.Sort(Axis, descending, Typed<T>.Strided(Shape), into), "positions"),
    ];
}
