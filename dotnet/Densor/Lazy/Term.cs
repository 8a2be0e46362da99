using Densor.Native;

namespace Densor;

/// <summary>What a step of an expression reads: an earlier step, or else what an eager call could.</summary>
internal readonly struct Term(TensorExpression? step, Operand operand)
{
    public TensorExpression? Step => step;

    public Operand Operand => operand;

    public Tensor? Like => step is null ? operand.Tensor : step.Like;

    public bool HasAxes => step?.HasAxes ?? operand.Tensor is { Rank: > 0 };

    public (int Steps, int Tensors) Size => step?.Size ?? (0, operand.Tensor is null ? 0 : 1);

    public static implicit operator Term(Operand operand) => new(null, operand);

    public static implicit operator Term(Tensor? tensor) => new(null, tensor);

    /// <summary>A cast to the same type, which is what <c>Lazy()</c> records, needs no step of its own.</summary>
    public static implicit operator Term(TensorExpression? expression) =>
        expression is { Op: ElementwiseOp.To, First: var first } && first.Operand.Tensor?.DType == expression.DType ? first : new(expression, default);

    /// <summary>As <see cref="Elementwise.Shaped"/>.</summary>
    public static Tensor? Shaped(in Term first, in Term second) => first.HasAxes ? first.Like : second.Like;
}
