namespace Densor.Probe.Conformance;

/// <summary>A case's operation through the public API: allocating, into a destination, and in place where there is such a form.</summary>
internal sealed class Forms<T, TOut>(Case item)
    where T : unmanaged
    where TOut : unmanaged
{
    private Tensor<T> X => (Tensor<T>)item["input"].AsTensor();

    private int Axis => (int)item["axis"].Number;

    private TensorIndex[] Indices => [.. item["indices"].Items.Select(index => index.AsIndex())];

    /// <summary>The destination's shape. For a case that must fail it is the one that a caller would pass, lest the call fail for that alone.</summary>
    private int[] Shape => item.Find("expect")?["shape"].Integers ?? LikelyShape.Of(item);

    public IEnumerable<Form> Results() => item["op"].Text switch
    {
        "clamp" or "clamp_tensor" => Clamp(item.Operand("min"), item.Operand("max")),
        "index" => Both<T>(() => X.Index(Indices), into => X.IndexInto(into, Indices)),
        "index_put" => [new(() => Put(X, (Tensor<T>)item["values"].AsTensor()))],
        "cast" => Both<TOut>(X.To<TOut>, X.CopyTo),
        "compare" => Compare(X, (item.Find("scalar") ?? item["other"]).AsOperand()),
        "permute" => [new(() => X.Permute(item["axes"].Integers)), new(() => X.Permute(item["axes"].Integers).ToDenseTensor())],
        "arithmetic" => Arithmetic(item.Operand("left"), item.Operand("right")),
        "unary" when item["fn"].Text == "neg" => Both<T>(() => -X, into => Tensor.Negate(X, into)),
        "unary" => Unary(item["fn"].Text, X),
        "binary" => Binary(item["fn"].Text, X, item.Operand("other")),
        "where" => Where((Tensor<bool>)item["condition"].AsTensor(), (Tensor<T>)item["left"].AsTensor(), (Tensor<T>)item["right"].AsTensor()),
        "normalize" => Both<TOut>(
            () => X.Normalize<TOut>(item.Operand("mean"), item.Operand("std")), into => X.Normalize(item.Operand("mean"), item.Operand("std"), into)),
        "shape" => new ShapeForms<T, TOut>(item, Shape).Results(),
        "join" => Join([.. item["tensors"].Items.Select(tensor => (Tensor<T>)tensor.AsTensor())]),
        "reduce" => Reduce(X, item["keep"].Flag),
        "softmax" => Both<T>(() => X.Softmax(Axis), into => X.Softmax(Axis, into)),
        "topk" => TopK((int)item["k"].Number, item["largest"].Flag),
        _ => new AxisForms<T, TOut>(item).Results(),
    };

    private Form[] Both<TResult>(Func<Tensor<TResult>> allocating, Action<Tensor<TResult>> into)
        where TResult : unmanaged => [new(allocating), Form.Into(Shape, into)];

    private Form[] Clamp(Operand min, Operand max)
    {
        Tensor<T> x = X;
        Form[] forms = Both<TOut>(() => X.Clamp<TOut>(min, max), into => X.Clamp(min, max, into));
        Tensor InPlace()
        {
            x.ClampInPlace(min, max);
            return x;
        }

        return typeof(T) == typeof(TOut) && x.Dimensions.SequenceEqual(Shape) ? [.. forms, new(InPlace)] : forms;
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

    private Form[] Compare(Tensor<T> x, Operand other) => item["cmp"].Text switch
    {
        "lt" => Both<bool>(() => x < other, into => x.Less(other, into)),
        "le" => Both<bool>(() => x <= other, into => x.LessOrEqual(other, into)),
        "gt" => Both<bool>(() => x > other, into => x.Greater(other, into)),
        "ge" => Both<bool>(() => x >= other, into => x.GreaterOrEqual(other, into)),
        "eq" => Both<bool>(() => x.Equal(other), into => x.Equal(other, into)),
        _ => Both<bool>(() => x.NotEqual(other), into => x.NotEqual(other, into)),
    };

    private Form[] Arithmetic(Operand left, Operand right)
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
        Form into = Form.Into<TOut>(Shape, into => forms.Into(left, right, into));
        return typeof(T) == typeof(TOut) ? [new(forms.Operator), into] : [into];
    }

    private Form[] Unary(string name, Tensor<T> x) => name.StartsWith("is", StringComparison.Ordinal)
        ? Both(Method<Func<Tensor<bool>>>(name, x, parameters: 0), Method<Action<Tensor<bool>>>(name, x, parameters: 1))
        : Both(Method<Func<Tensor<T>>>(name, x, parameters: 0), Method<Action<Tensor<T>>>(name, x, parameters: 1));

    private Form[] Binary(string name, Tensor<T> x, Operand other) => Both<T>(
        () => Method<Func<Operand, Tensor<T>>>(name, x, parameters: 1)(other),
        into => Method<Action<Operand, Tensor<T>>>(name, x, parameters: 2)(other, into));

    /// <summary>A generated method, found by PyTorch's name for it, so that a new row of the table needs no line here.</summary>
    /// <remarks>It is called by a delegate, since under Wine an exception cannot pass through reflection's <c>Invoke</c>.</remarks>
    private static TDelegate Method<TDelegate>(string name, Tensor<T> x, int parameters)
        where TDelegate : Delegate => x.GetType().GetMethods()
        .Where(method => !method.ReturnType.IsAssignableTo(typeof(TensorExpression)) && method.GetParameters().Length == parameters)
        .Single(method => method.Name.Equals(name.Replace("_", "", StringComparison.Ordinal), StringComparison.OrdinalIgnoreCase))
        .CreateDelegate<TDelegate>(x);

    private Form[] Where(Tensor<bool> condition, Tensor<T> left, Tensor<T> right) =>
        Both<T>(() => Tensor.Where(condition, left, right), into => Tensor.Where(condition, left, right, into));

    private Form[] Join(Tensor<T>[] tensors) => item["fn"].Text == "cat"
        ? Both<T>(() => Tensor.Concat<T>(tensors, Axis), into => Tensor.Concat(tensors, Axis, into))
        : Both<T>(() => Tensor.Stack<T>(tensors, Axis), into => Tensor.Stack(tensors, Axis, into));

    private Form[] Reduce(Tensor<T> x, bool keep) => (item["fn"].Text, item.Find("out_dtype") is null) switch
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

    private Form[] TopK(int k, bool largest) =>
    [
        .. Both<T>(() => X.TopK(k, Axis, largest).Values, into => X.TopK(k, Axis, largest, into, Typed<long>.Strided(Shape))),
        new(() => X.TopK(k, Axis, largest).Positions, "positions"),
        Form.Into<long>(Shape, into => X.TopK(k, Axis, largest, Typed<T>.Strided(Shape), into), "positions"),
    ];
}
