using System.ComponentModel;
using System.Runtime.CompilerServices;

namespace Densor;

/// <summary>
/// One item of an index list, as in PyTorch: an integer, a slice, <see cref="None"/>, <see cref="Ellipsis"/>,
/// a bool, positions or a mask. The default is a whole axis.
/// </summary>
[CollectionBuilder(typeof(TensorIndex), nameof(Create))]
public readonly struct TensorIndex
{
    private TensorIndex(IndexKind kind, long start = 0, long stop = 0, long step = 0, Tensor? tensor = null) =>
        (Kind, Start, Stop, Step, Tensor) = (kind, start, stop, step, tensor);

    /// <summary>Inserts an axis of size 1.</summary>
    public static TensorIndex None => new(IndexKind.None);

    /// <summary>Stands for all the axes that the other items leave. Python's <c>...</c>.</summary>
    public static TensorIndex Ellipsis => new(IndexKind.Ellipsis);

    internal IndexKind Kind { get; }

    /// <summary>A slice's start, or the value of an integer or a bool.</summary>
    internal long Start { get; }

    internal long Stop { get; }

    internal long Step { get; }

    internal Tensor? Tensor { get; }

    /// <summary>One position, which removes its axis. A negative one counts from the end.</summary>
    public static implicit operator TensorIndex(int index) => new(IndexKind.Integer, index);

    /// <summary>One position, which removes its axis. A negative one counts from the end.</summary>
    public static implicit operator TensorIndex(long index) => new(IndexKind.Integer, index);

    /// <summary>One position, which removes its axis.</summary>
    public static implicit operator TensorIndex(Index index) => new(index.IsFromEnd ? IndexKind.FromEnd : IndexKind.Integer, index.Value);

    /// <summary>A slice. Its ends are clipped to the axis, as in Python.</summary>
    public static implicit operator TensorIndex(Range range)
    {
        static long End(Index end) => !end.IsFromEnd ? end.Value : end.Value == 0 ? long.MaxValue : -end.Value;
        return Slice(End(range.Start), End(range.End));
    }

    /// <summary>Positions along an axis. The array is read when the index is used.</summary>
    public static implicit operator TensorIndex(int[] positions) => Wrap(positions);

    /// <summary>Positions along an axis. The array is read when the index is used.</summary>
    public static implicit operator TensorIndex(long[] positions) => Wrap(positions);

    /// <summary>A mask over an axis. The array is read when the index is used.</summary>
    public static implicit operator TensorIndex(bool[] mask) => Wrap(mask);

    /// <summary>Positions of <c>int</c> or <c>long</c>, or a mask of <c>bool</c> or <c>byte</c> over as many axes as it has.</summary>
    public static implicit operator TensorIndex(Tensor tensor) =>
        new(IndexKind.Tensor, tensor: tensor ?? throw new ArgumentNullException(nameof(tensor)));

    /// <summary>Inserts an axis of size 1 if true, and of size 0 if false. Explicit, or <c>x[a == b]</c> would compile.</summary>
    public static explicit operator TensorIndex(bool value) => new(IndexKind.Bool, value ? 1 : 0);

    /// <summary>Python's <c>start:stop:step</c>. Negative ends count from the end, and the step may be negative.</summary>
    /// <exception cref="ArgumentException"><paramref name="step"/> is 0.</exception>
    public static TensorIndex Slice(long? start = null, long? stop = null, long step = 1) => step switch
    {
        > 0 => new(IndexKind.Slice, start ?? 0, stop ?? long.MaxValue, step),
        < 0 => new(IndexKind.Slice, start ?? long.MaxValue, stop ?? long.MinValue, step),
        _ => throw new ArgumentException("a slice's step cannot be 0", nameof(step)),
    };

    /// <summary>Positions along an axis. The compiler calls this for <c>t[.., [2, 1, 0]]</c>.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static TensorIndex Create(ReadOnlySpan<long> positions) => positions.ToArray();

    /// <summary>The positions of an index that was written as a list; nothing for any other. The compiler needs it for such lists.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public IEnumerator<long> GetEnumerator() => (Tensor as IEnumerable<long> ?? []).GetEnumerator();

    private static TensorIndex Wrap<T>(T[] array)
    {
        ArgumentNullException.ThrowIfNull(array);
        return new(IndexKind.Tensor, tensor: new Tensor<T>(array, new Layout([array.Length, 1], 0)));
    }
}

internal enum IndexKind
{
    Whole,
    Integer,
    FromEnd,
    Slice,
    None,
    Ellipsis,
    Bool,
    Tensor,
}
