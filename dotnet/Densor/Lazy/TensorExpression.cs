using Densor.Native;

namespace Densor;

/// <summary>An expression of any element type. See <see cref="TensorExpression{T}"/>.</summary>
public abstract partial class TensorExpression
{
    private protected TensorExpression(ElementwiseOp op, DType dtype, in Term first, in Term second, in Term third, Tensor? like)
    {
        (Op, DType, First, Second, Third, Like) = (op, dtype, first, second, third, like);
        HasAxes = first.HasAxes || second.HasAxes || third.HasAxes;
        Size = (1 + first.Size.Steps + second.Size.Steps + third.Size.Steps, first.Size.Tensors + second.Size.Tensors + third.Size.Tensors);
        if (Size is { Steps: > StepList.MaxSteps } or { Tensors: > StepList.MaxTensors })
        {
            Size = StepList.Count(this);
        }
    }

    internal ElementwiseOp Op { get; }

    internal DType DType { get; }

    internal Term First { get; }

    internal Term Second { get; }

    internal Term Third { get; }

    /// <summary>The tensor whose stride order the same eager calls would pass on to the result.</summary>
    internal Tensor? Like { get; }

    internal bool HasAxes { get; }

    /// <summary>At least the number of steps and of tensors, and within their limits. What is used twice may count twice.</summary>
    internal (int Steps, int Tensors) Size { get; }

    /// <summary>An expression stands wherever an operand does. An eager call computes it in the same pass.</summary>
    public static implicit operator Operand(TensorExpression? expression) => Operand.Defer(expression);
}
