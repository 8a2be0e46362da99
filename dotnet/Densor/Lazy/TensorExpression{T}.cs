using Densor.Native;

namespace Densor;

/// <summary>Element-wise operations that are recorded, to run in one pass over memory. <see cref="Tensor{T}.Lazy"/> begins one.</summary>
/// <remarks>
/// It is immutable, and reads its tensors when it is evaluated, so it can be kept and evaluated again, from any number of threads.
/// The result has the bits of the same eager calls, but for a NaN's sign. Building one of more than 128 steps or 32 tensors throws <see cref="ArgumentException"/>,
/// as does a list that its step refuses. Any other error is that of the eager call, and comes from <see cref="Evaluate()"/>.
/// </remarks>
/// <typeparam name="T">The result's element type.</typeparam>
public sealed partial class TensorExpression<T> : TensorExpression
{
    private TensorExpression(ElementwiseOp op, in Term first, in Term second, in Term third, Tensor? like)
        : base(op, Tensor.Numeric<T>(), first, second, third, like)
    {
    }

    /// <summary>Computes the result, as a new tensor.</summary>
    /// <exception cref="ArgumentException">The shapes do not broadcast, or a step refuses its operands or its result's type.</exception>
    /// <exception cref="DivideByZeroException">An integer divisor is zero.</exception>
    public DenseTensor<T> Evaluate()
    {
        var result = Allocation.Of<T>(Like?.DenseLayout ?? default);
        try
        {
            StepList.Run(this, result.Borrow<T>());
        }
        finally
        {
            result.Unpin();
        }

        return result.Result<T>();
    }

    /// <summary>Computes the result into a destination, and allocates nothing.</summary>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap any input. An error leaves it as it was.</remarks>
    /// <inheritdoc cref="Evaluate()" path="/exception"/>
    public void Evaluate(Tensor<T> destination) => StepList.Run(this, Tensor.Destination(destination));

    /// <inheritdoc cref="Tensor{T}.To{TOut}" path="/remarks"/>
    /// <summary>Casts each element.</summary>
    public TensorExpression<TOut> To<TOut>() => Then<TOut>(ElementwiseOp.To);

    /// <inheritdoc cref="Tensor{T}.Clamp(Operand, Operand)"/>
    public TensorExpression<T> Clamp(Operand min = default, Operand max = default) => Then<T>(ElementwiseOp.ClampUnnamed, min, max);

    /// <inheritdoc cref="Tensor{T}.Clamp{TOut}(Operand, Operand)"/>
    public TensorExpression<TOut> Clamp<TOut>(Operand min = default, Operand max = default) => Then<TOut>(ElementwiseOp.Clamp, min, max);

    /// <inheritdoc cref="Tensor{T}.Normalize{TOut}(Operand, Operand)"/>
    public TensorExpression<TOut> Normalize<TOut>(Operand mean, Operand std) => Then<TOut>(ElementwiseOp.Normalize, mean, std);

    /// <summary>The step for any operands. Lists become tensors here, where the other operands' types are known.</summary>
    internal static TensorExpression<T> Of(ElementwiseOp op, in Term first, in Term second, in Term third, Tensor? like)
    {
        if (!first.IsList && !second.IsList && !third.IsList)
        {
            return new(op, first, second, third, like);
        }

        Span<Term> terms = [first, second, third];
        return Lists.Convert(op, terms, Tensor.Numeric<T>()) == DTypes.Of<T>()
            ? new(op, terms[0], terms[1], terms[2], like)
            : TensorExpression<float>.Of(op, terms[0], terms[1], terms[2], like).To<T>();
    }

    /// <summary>The step for an operator.</summary>
    internal static TensorExpression<T> Binary(ElementwiseOp op, in Term left, in Term right) => Of(op, left, right, default, Term.Shaped(left, right));

    /// <summary>The step for a method.</summary>
    private TensorExpression<TOut> Then<TOut>(ElementwiseOp op, in Term second = default, in Term third = default) =>
        TensorExpression<TOut>.Of(op, this, second, third, Like);
}
