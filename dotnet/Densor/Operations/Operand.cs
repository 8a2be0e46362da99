using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

/// <summary>A scalar, a list of scalars, a tensor, an expression, or nothing (<c>default</c> or <c>null</c>). Values convert to it implicitly.</summary>
/// <remarks>
/// A scalar has no type of its own, only a kind: bool, integer or float. It takes the tensor's type where that is of its kind or above.
/// A whole number that an integer result cannot hold is refused.
/// </remarks>
public readonly partial struct Operand
{
    private Operand(DType dtype, long bits) => (DType, Bits) = (dtype, bits);

    private Operand(Tensor? tensor) => Tensor = tensor;

    internal Tensor? Tensor { get; }

    /// <summary>A scalar's type, or 0.</summary>
    internal DType DType { get; }

    /// <summary>A scalar's own bits: widening it here would obey a thread's flush-to-zero setting.</summary>
    internal long Bits { get; }

    /// <summary>The scalars of a list, or an expression. Neither can be borrowed: a call with one runs as an expression.</summary>
    internal object? Deferred { get; private init; }

    /// <summary>A tensor, which broadcasts; nothing if it is null.</summary>
    public static implicit operator Operand(Tensor? tensor) => new(tensor);

    /// <summary>A copy of the values, as a tensor of <c>float</c> of rank 1.</summary>
    public static implicit operator Operand(ReadOnlySpan<float> values) => new(new DenseTensor<float>(values.ToArray(), [values.Length]));

    /// <summary>A bool scalar.</summary>
    public static implicit operator Operand(bool value) => new(DType.Bool, value ? 1 : 0);

    /// <summary>An integer scalar, held exactly.</summary>
    public static implicit operator Operand(byte value) => new(DType.U8, value);

    /// <summary>An integer scalar, held exactly.</summary>
    public static implicit operator Operand(sbyte value) => new(DType.I8, value);

    /// <summary>An integer scalar, held exactly.</summary>
    public static implicit operator Operand(ushort value) => new(DType.U16, value);

    /// <summary>An integer scalar, held exactly.</summary>
    public static implicit operator Operand(short value) => new(DType.I16, value);

    /// <summary>An integer scalar, held exactly.</summary>
    public static implicit operator Operand(uint value) => new(DType.U32, value);

    /// <summary>An integer scalar, held exactly.</summary>
    public static implicit operator Operand(int value) => new(DType.I32, value);

    /// <summary>An integer scalar, held exactly.</summary>
    public static implicit operator Operand(ulong value) => new(DType.U64, (long)value);

    /// <summary>An integer scalar, held exactly.</summary>
    public static implicit operator Operand(long value) => new(DType.I64, value);

    /// <summary>A float scalar.</summary>
    public static implicit operator Operand(Half value) => new(DType.F16, BitConverter.HalfToUInt16Bits(value));

    /// <summary>A float scalar.</summary>
    public static implicit operator Operand(BF16 value) => new(DType.BF16, Unsafe.BitCast<BF16, ushort>(value));

    /// <summary>A float scalar.</summary>
    public static implicit operator Operand(float value) => new(DType.F32, BitConverter.SingleToUInt32Bits(value));

    /// <summary>A float scalar.</summary>
    public static implicit operator Operand(double value) => new(DType.F64, BitConverter.DoubleToInt64Bits(value));

    internal static Operand Defer(object? source) => new() { Deferred = source };

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static bool AnyDeferred(in Operand first, in Operand second, in Operand third) => (first.Deferred ?? second.Deferred ?? third.Deferred) is not null;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Borrowed Borrow() => Tensor is null ? new Borrowed(DType, Bits) : Tensor.Borrow();
}
