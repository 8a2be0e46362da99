using System.Runtime.InteropServices;

namespace Densor.Probe.Conformance;

/// <summary>The way from a dtype's name to generic code.</summary>
internal abstract class Typed
{
    private static readonly Dictionary<string, Typed> All = new()
    {
        ["bool"] = new Typed<bool>(_ => 0),
        ["u8"] = new Typed<byte>(_ => 0),
        ["i8"] = new Typed<sbyte>(_ => 0),
        ["u16"] = new Typed<ushort>(_ => 0),
        ["i16"] = new Typed<short>(_ => 0),
        ["u32"] = new Typed<uint>(_ => 0),
        ["i32"] = new Typed<int>(_ => 0),
        ["u64"] = new Typed<ulong>(_ => 0),
        ["i64"] = new Typed<long>(_ => 0),
        ["f16"] = new Typed<Half>(x => (double)x),
        ["bf16"] = new Typed<BF16>(x => (float)x),
        ["f32"] = new Typed<float>(x => x),
        ["f64"] = new Typed<double>(x => x),
    };

    public static string[] Names => [.. All.Keys];

    public static Typed Of(string dtype) => All[dtype];

    public abstract Tensor Decode(Case tensor);

    public abstract bool Matches(Case expected, Tensor actual, Case? tolerance);

    /// <summary>Each form of a case whose input has this dtype.</summary>
    public abstract IEnumerable<Form> Run(Case item, Typed output);

    public abstract IEnumerable<Form> RunFrom<TIn>(Case item)
        where TIn : unmanaged;
}

/// <summary>Stores and reads elements one at a time, so that no kernel judges another.</summary>
internal sealed class Typed<T>(Func<T, double> floatValue) : Typed
    where T : unmanaged
{
    /// <summary>A tensor of default elements with gaps between them, that runs backwards through its memory.</summary>
    public static Tensor<T> Strided(int[] shape)
    {
        var dense = new DenseTensor<T>(shape);
        int length = (2 * (int)dense.Length) + 1;
        return Tensor.FromMemory(new T[length], shape, [.. dense.Strides.ToArray().Select(stride => -2 * stride)], length - 1);
    }

    public override Tensor Decode(Case tensor)
    {
        int[] shape = tensor["shape"].Integers;
        string? layout = tensor.Find("layout")?.Text;
        Tensor<T> result = layout == "strided" ? Strided(shape) : new DenseTensor<T>(shape, reverseStride: layout == "col");
        Tensor<T> rowMajor = result[TensorIndex.Ellipsis];
        ReadOnlySpan<T> data = MemoryMarshal.Cast<byte, T>(Convert.FromBase64String(tensor["data"].Text));
        for (int i = 0; i < data.Length; i++)
        {
            rowMajor.SetValue(i, data[i]);
        }

        return result;
    }

    public override bool Matches(Case expected, Tensor actual, Case? tolerance)
    {
        bool Agree(T want, T got)
        {
            (double a, double b) = (floatValue(want), floatValue(got));
            return MemoryMarshal.AsBytes([want]).SequenceEqual(MemoryMarshal.AsBytes([got]))
                || (double.IsNaN(a) && double.IsNaN(b))
                || (tolerance is { } within && double.IsFinite(a) && Math.Abs(a - b) <= within["absolute"].Real + (within["relative"].Real * Math.Abs(a)));
        }

        return actual is Tensor<T> typed
            && actual.Dimensions.SequenceEqual(expected["shape"].Integers)
            && ((Tensor<T>)Decode(expected)).Zip(typed[TensorIndex.Ellipsis]).All(pair => Agree(pair.First, pair.Second));
    }

    public override IEnumerable<Form> Run(Case item, Typed output) => output.RunFrom<T>(item);

    public override IEnumerable<Form> RunFrom<TIn>(Case item) => new Forms<TIn, T>(item).Results();
}
