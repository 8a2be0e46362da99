using Densor.Native;

namespace Densor;

/// <summary>What a step of an expression reads: an earlier step, or else what an eager call could.</summary>
internal readonly struct Term(Operand operand)
{
    public TensorExpression? Step => operand.Deferred as TensorExpression;

    public Operand Operand => operand;

    public bool IsList => operand.List is not null;

    public Tensor? Like => Step?.Like ?? operand.Tensor;

    public bool HasAxes => Step?.HasAxes ?? operand.Tensor is { Rank: > 0 };

    public (int Steps, int Tensors) Size => Step?.Size ?? (0, operand.Tensor is null ? 0 : 1);

    /// <summary>A cast to the same type, which is what <c>Lazy()</c> records, needs no step of its own.</summary>
    public static implicit operator Term(Operand operand) =>
        operand.Deferred is TensorExpression { Op: ElementwiseOp.To } cast && cast.First.Operand.Tensor?.DType == cast.DType ? cast.First : new(operand);

    public static implicit operator Term(Tensor? tensor) => new(tensor);

    public static implicit operator Term(TensorExpression? expression) => Operand.Defer(expression);

    /// <summary>As <see cref="Elementwise.Shaped"/>.</summary>
    public static Tensor? Shaped(in Term first, in Term second) => first.HasAxes ? first.Like : second.Like;
}
