namespace Densor.Probe.Conformance;

/// <summary>The forms of the operations that make, view and rearrange tensors.</summary>
internal sealed class ShapeForms<T, TOut>(Case item, int[] shape)
    where T : unmanaged
    where TOut : unmanaged
{
    private Tensor<T> X => (Tensor<T>)item["input"].AsTensor();

    private T Value => ((Tensor<T>)item["value"].AsTensor()).Item();

    private IEnumerable<Tensor<T>> Sequences => item["tensors"].Items.Select(tensor => (Tensor<T>)tensor.AsTensor());

    public Form[] Results() => (item["fn"].Text, item.Find("arguments")?.Integers ?? []) switch
    {
        ("flatten", [int start, int end]) => View(() => X.Flatten(start, end)),
        ("expand", int[] sizes) => View(() => X.Expand(sizes)),
        ("flip", [int axis]) => View(() => X.Flip(axis)),
        ("unfold", [int axis, int size, int step]) => View(() => X.Unfold(axis, size, step)),
        ("split", [int size, int axis, int part]) => View(() => Cyclic(X.Split(size, axis), part)),
        ("tile", int[] repeats) => Both<T>(() => X.Tile(repeats), into => X.Tile(repeats, into)),
        ("pad", [int axis, int before, int after]) => Both<T>(() => X.Pad(axis, before, after, Value), into => X.Pad(axis, before, after, Value, into)),
        ("pad_reflect", [int axis, int before, int after]) => Padded(axis, before, after, PadMode.Reflect),
        ("pad_edge", [int axis, int before, int after]) => Padded(axis, before, after, PadMode.Edge),
        ("tril", [int diagonal]) => Both<T>(() => X.Tril(diagonal), into => X.Tril(diagonal, into)),
        ("triu", [int diagonal]) => Both<T>(() => X.Triu(diagonal), into => X.Triu(diagonal, into)),
        ("pad_sequences", _) => Both<T>(
            () => Tensor.PadSequences(Sequences, Value, item["left_side"].Flag), into => Tensor.PadSequences(Sequences, Value, item["left_side"].Flag, into)),
        ("arange", _) => Both<T>(() => Tensor.Arange(X[0], X[1], X[2]), into => Tensor.Arange(X[0], X[1], X[2], into)),
        ("linspace", [int count]) when item["input"].AsTensor() is Tensor<double> ends =>
            Both<TOut>(() => Tensor.Linspace<TOut>(ends[0], ends[1], count), into => Tensor.Linspace(ends[0], ends[1], count, into)),
        (string name, _) => throw new InvalidDataException($"unknown fn {name}"),
    };

    private static Tensor<T> Cyclic(Tensor<T>[] parts, int number) => parts[((number % parts.Length) + parts.Length) % parts.Length];

    /// <summary>A view as C# reads it, and as the kernels do.</summary>
    private static Form[] View(Func<Tensor<T>> make) => [new(make), new(() => make().ToDenseTensor())];

    private Form[] Padded(int axis, int before, int after, PadMode mode) =>
        Both<T>(() => X.Pad(axis, before, after, mode), into => X.Pad(axis, before, after, mode, into));

    private Form[] Both<TResult>(Func<Tensor<TResult>> allocating, Action<Tensor<TResult>> into)
        where TResult : unmanaged => [new(allocating), Form.Into(shape, into)];
}
