using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

// Where an expression begins.
public partial class Tensor<T>
{
    /// <summary>Begins an expression: the element-wise operations that follow are recorded, and <c>Evaluate</c> runs them in one pass.</summary>
    /// <example><c>(u + 7.5 * (c.Lazy() - u)).Evaluate(latents)</c></example>
    /// <exception cref="NotSupportedException">The elements are not numbers.</exception>
    public TensorExpression<T> Lazy() => TensorExpression<T>.Of(ElementwiseOp.To, this, default, default, like: this);
}

public abstract partial class Tensor
{
    /// <summary>The expression that takes each element from one of two operands, as the condition says. All three broadcast.</summary>
    public static TensorExpression<T> Where<T>(Tensor<bool> condition, Tensor<T> whenTrue, TensorExpression<T> whenFalse) =>
        Choose<T>(condition, whenTrue, whenFalse);

    /// <summary>The expression that takes each element from one of two operands, as the condition says. All three broadcast.</summary>
    public static TensorExpression<T> Where<T>(Tensor<bool> condition, TensorExpression<T> whenTrue, Tensor<T> whenFalse) =>
        Choose<T>(condition, whenTrue, whenFalse);

    /// <summary>The expression that takes each element from one of two operands, as the condition says. All three broadcast.</summary>
    public static TensorExpression<T> Where<T>(Tensor<bool> condition, TensorExpression<T> whenTrue, TensorExpression<T> whenFalse) =>
        Choose<T>(condition, whenTrue, whenFalse);

    /// <summary>The expression that takes each element from one of two operands, as the condition says. All three broadcast.</summary>
    public static TensorExpression<T> Where<T>(TensorExpression<bool> condition, Tensor<T> whenTrue, Tensor<T> whenFalse) =>
        Choose<T>(condition, whenTrue, whenFalse);

    /// <summary>The expression that takes each element from one of two operands, as the condition says. All three broadcast.</summary>
    public static TensorExpression<T> Where<T>(TensorExpression<bool> condition, Tensor<T> whenTrue, TensorExpression<T> whenFalse) =>
        Choose<T>(condition, whenTrue, whenFalse);

    /// <summary>The expression that takes each element from one of two operands, as the condition says. All three broadcast.</summary>
    public static TensorExpression<T> Where<T>(TensorExpression<bool> condition, TensorExpression<T> whenTrue, Tensor<T> whenFalse) =>
        Choose<T>(condition, whenTrue, whenFalse);

    /// <summary>The expression that takes each element from one of two operands, as the condition says. All three broadcast.</summary>
    public static TensorExpression<T> Where<T>(TensorExpression<bool> condition, TensorExpression<T> whenTrue, TensorExpression<T> whenFalse) =>
        Choose<T>(condition, whenTrue, whenFalse);

    /// <summary>The expression that gives each element one of two values, as the condition says.</summary>
    [OverloadResolutionPriority(-1)] // Or two tensors would be taken for values.
    public static TensorExpression<T> Where<T>(TensorExpression<bool> condition, T whenTrue, T whenFalse) =>
        Where(condition, (Tensor<T>)whenTrue, (Tensor<T>)whenFalse);

    /// <summary>An eager call that has a list or an expression among its operands.</summary>
    internal static DenseTensor<T> Fused<T>(ElementwiseOp op, in Operand first, in Operand second, in Operand third, Tensor? like) =>
        TensorExpression<T>.Of(op, first, second, third, like).Evaluate();

    /// <inheritdoc cref="Fused"/>
    internal static void FusedInto<T>(ElementwiseOp op, in Operand first, in Operand second, in Operand third, Tensor<T> destination) =>
        TensorExpression<T>.Of(op, first, second, third, like: null).Evaluate(destination);

    private static TensorExpression<T> Choose<T>(in Term condition, in Term whenTrue, in Term whenFalse) =>
        TensorExpression<T>.Of(ElementwiseOp.Where, condition, whenTrue, whenFalse, Term.Shaped(whenTrue, whenFalse));
}
