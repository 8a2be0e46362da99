namespace Densor.Probe.Conformance;

/// <summary>A case's operation through the public API: allocating, into a destination, and in place where there is such a form.</summary>
internal sealed class Forms<T, TOut>(Case item)
    where T : unmanaged
    where TOut : unmanaged
{
    private Tensor<T> X => (Tensor<T>)item["input"].AsTensor();

    private int Axis => (int)item["axis"].Number;

    private TensorIndex[] Indices => [.. item["indices"].Items.Select(index => index.AsIndex())];

    public IEnumerable<(string Key, Tensor Result)> Results()
    {
        IEnumerable<Tensor> results = item["op"].Text switch
        {
            "clamp" or "clamp_tensor" => Clamp(item.Operand("min"), item.Operand("max")),
            "index" => Both<T>(() => X.Index(Indices), into => X.IndexInto(into, Indices)),
            "index_put" => [Put(X, (Tensor<T>)item["values"].AsTensor())],
            "cast" => Both<TOut>(X.To<TOut>, X.CopyTo),
            "compare" => [Compare((item.Find("scalar") ?? item["other"]).AsOperand())],
            "permute" => [X.Permute(item["axes"].Integers), X.Permute(item["axes"].Integers).ToDenseTensor()],
            "arithmetic" => Arithmetic(item.Operand("left"), item.Operand("right")),
            "unary" => Unary(X),
            "where" => Where((Tensor<bool>)item["condition"].AsTensor(), (Tensor<T>)item["left"].AsTensor(), (Tensor<T>)item["right"].AsTensor()),
            "normalize" => Both<TOut>(
                () => X.Normalize<TOut>(item.Operand("mean"), item.Operand("std")), into => X.Normalize(item.Operand("mean"), item.Operand("std"), into)),
            "join" => Join([.. item["tensors"].Items.Select(tensor => (Tensor<T>)tensor.AsTensor())]),
            "reduce" => Reduce(X, item["keep"].Flag),
            "softmax" => Both<T>(() => X.Softmax(Axis), into => X.Softmax(Axis, into)),
            "topk" => TopK((int)item["k"].Number, item["largest"].Flag),
            string op => throw new InvalidDataException($"unknown op {op}"),
        };
        return results.Select((result, number) => (item["op"].Text == "topk" && number % 2 == 1 ? "positions" : "expect", result));
    }

    private static IEnumerable<Tensor> Both<TResult>(Func<Tensor<TResult>> allocating, Action<Tensor<TResult>> into)
        where TResult : unmanaged
    {
        Tensor<TResult> result = allocating();
        yield return result;
        Tensor<TResult> destination = Typed<TResult>.Strided(result.Dimensions.ToArray());
        into(destination);
        yield return destination;
    }

    private Tensor[] Clamp(Operand min, Operand max)
    {
        Tensor<T> x = X;
        Tensor[] results = [.. Both<TOut>(() => x.Clamp<TOut>(min, max), into => x.Clamp(min, max, into))];
        if (typeof(T) != typeof(TOut) || !x.Dimensions.SequenceEqual(results[0].Dimensions))
        {
            return results;
        }

        x.ClampInPlace(min, max);
        return [.. results, x];
    }

    private Tensor<T> Put(Tensor<T> x, Tensor<T> values)
    {
        if (item["accumulate"].Flag)
        {
            x.IndexAccumulate(values, Indices);
        }
        else
        {
            x[Indices] = values;
        }

        return x;
    }

    private DenseTensor<bool> Compare(Operand other) => item["cmp"].Text switch
    {
        "lt" => X < other,
        "le" => X <= other,
        "gt" => X > other,
        "ge" => X >= other,
        "eq" => X.Equal(other),
        _ => X.NotEqual(other),
    };

    private IEnumerable<Tensor> Arithmetic(Operand left, Operand right)
    {
        // An operator's result has the type of its left tensor, so it cannot spell every case.
        bool scalarFirst = item["left"].Find("dtype") is null;
        Tensor<T> x = (Tensor<T>)item[scalarFirst ? "right" : "left"].AsTensor();
        (Func<Tensor> Operator, Action<Operand, Operand, Tensor<TOut>> Into) forms = item["fn"].Text switch
        {
            "add" => (() => scalarFirst ? left + x : x + right, Tensor.Add),
            "sub" => (() => scalarFirst ? left - x : x - right, Tensor.Subtract),
            "mul" => (() => scalarFirst ? left * x : x * right, Tensor.Multiply),
            _ => (() => scalarFirst ? left / x : x / right, Tensor.Divide),
        };
        if (typeof(T) == typeof(TOut))
        {
            yield return forms.Operator();
        }

        Tensor<TOut> destination = Typed<TOut>.Strided(item.Find("expect")?["shape"].Integers ?? x.Dimensions.ToArray());
        forms.Into(left, right, destination);
        yield return destination;
    }

    private IEnumerable<Tensor> Unary(Tensor<T> x) => item["fn"].Text switch
    {
        "neg" => [-x],
        "abs" => Both<T>(x.Abs, x.Abs),
        "sqrt" => Both<T>(x.Sqrt, x.Sqrt),
        "exp" => Both<T>(x.Exp, x.Exp),
        _ => Both<T>(x.Sigmoid, x.Sigmoid),
    };

    private static IEnumerable<Tensor> Where(Tensor<bool> condition, Tensor<T> left, Tensor<T> right) =>
        Both<T>(() => Tensor.Where(condition, left, right), into => Tensor.Where(condition, left, right, into));

    private IEnumerable<Tensor> Join(Tensor<T>[] tensors) => item["fn"].Text == "cat"
        ? Both<T>(() => Tensor.Concat<T>(tensors, Axis), into => Tensor.Concat(tensors, Axis, into))
        : Both<T>(() => Tensor.Stack<T>(tensors, Axis), into => Tensor.Stack(tensors, Axis, into));

    private IEnumerable<Tensor> Reduce(Tensor<T> x, bool keep) => (item["fn"].Text, item.Find("out_dtype") is null) switch
    {
        ("sum", true) => Both<T>(() => x.Sum(Axis, keep), into => x.Sum(Axis, keep, into)),
        ("sum", false) => Both<TOut>(() => x.Sum<TOut>(Axis, keep), into => x.Sum<TOut>(Axis, keep, into)),
        ("mean", true) => Both<T>(() => x.Mean(Axis, keep), into => x.Mean(Axis, keep, into)),
        ("mean", false) => Both<TOut>(() => x.Mean<TOut>(Axis, keep), into => x.Mean<TOut>(Axis, keep, into)),
        ("max", _) => Both<T>(() => x.Max(Axis, keep), into => x.Max(Axis, keep, into)),
        ("min", _) => Both<T>(() => x.Min(Axis, keep), into => x.Min(Axis, keep, into)),
        ("argmax", _) => Both<long>(() => x.ArgMax(Axis, keep), into => x.ArgMax(Axis, keep, into)),
        _ => Both<long>(() => x.ArgMin(Axis, keep), into => x.ArgMin(Axis, keep, into)),
    };

    private Tensor[] TopK(int k, bool largest)
    {
        (DenseTensor<T> values, DenseTensor<long> positions) = X.TopK(k, Axis, largest);
        (Tensor<T> intoValues, Tensor<long> intoPositions) = (Typed<T>.Strided(values.Dimensions.ToArray()), Typed<long>.Strided(values.Dimensions.ToArray()));
        X.TopK(k, Axis, largest, intoValues, intoPositions);
        return [values, positions, intoValues, intoPositions];
    }
}
