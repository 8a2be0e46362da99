using Densor.Native;

namespace Densor;

// The element-wise operations of three operands. Those of one and two are generated.
public abstract partial class Tensor
{
    /// <summary>Each element from <paramref name="whenTrue"/> or <paramref name="whenFalse"/>, as the condition says. All three broadcast.</summary>
    /// <exception cref="ArgumentException">The shapes do not broadcast.</exception>
    public static DenseTensor<T> Where<T>(Tensor<bool> condition, Tensor<T> whenTrue, Tensor<T> whenFalse) =>
        Elementwise.New<T>(ElementwiseOp.Where, condition, whenTrue, whenFalse, Elementwise.Shaped(whenTrue, whenFalse));

    /// <inheritdoc cref="Where{T}(Tensor{bool}, Tensor{T}, Tensor{T})"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap any input.</remarks>
    public static void Where<T>(Tensor<bool> condition, Tensor<T> whenTrue, Tensor<T> whenFalse, Tensor<T> destination) =>
        Elementwise.Into(ElementwiseOp.Where, condition, whenTrue, whenFalse, destination);
}

public partial class Tensor<T>
{
    /// <summary>Raises each element to <paramref name="min"/>, then lowers it to <paramref name="max"/>. Either may be absent.</summary>
    /// <remarks>A NaN element or bound gives NaN, <c>min &gt; max</c> gives <c>max</c>, and a tie keeps the element. Tensor bounds broadcast.</remarks>
    /// <exception cref="ArgumentException">
    /// Both bounds are absent, a scalar bound is outside the promoted type's range, the shapes do not broadcast,
    /// or the result cannot have the type that is asked for. With no type named, also if a tensor bound moves an integer outside its range.
    /// </exception>
    public DenseTensor<T> Clamp(Operand min = default, Operand max = default) => Elementwise.New<T>(ElementwiseOp.ClampUnnamed, this, min, max, like: this);

    /// <inheritdoc cref="Clamp(Operand, Operand)"/>
    /// <typeparam name="TOut">With scalar bounds, the promoted type. With a tensor bound, any type of its kind or above.</typeparam>
    public DenseTensor<TOut> Clamp<TOut>(Operand min = default, Operand max = default) => Elementwise.New<TOut>(ElementwiseOp.Clamp, this, min, max, like: this);

    /// <inheritdoc cref="Clamp{TOut}(Operand, Operand)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap any input.</remarks>
    public void Clamp<TOut>(Operand min, Operand max, Tensor<TOut> destination) => Elementwise.Into(ElementwiseOp.Clamp, this, min, max, destination);

    /// <inheritdoc cref="Clamp(Operand, Operand)"/>
    public void ClampInPlace(Operand min = default, Operand max = default) => Clamp(min, max, this);

    /// <summary><c>(x - mean) / std</c> with cast, broadcast and change of layout, in one pass.</summary>
    /// <typeparam name="TOut">A float type. The arithmetic is in <c>float</c>, or in <c>double</c> if this or any tensor is.</typeparam>
    /// <exception cref="ArgumentException">An operand is absent, the shapes do not broadcast, or the result is not a float.</exception>
    public DenseTensor<TOut> Normalize<TOut>(Operand mean, Operand std) => Elementwise.New<TOut>(ElementwiseOp.Normalize, this, mean, std, like: this);

    /// <inheritdoc cref="Normalize{TOut}(Operand, Operand)"/>
    /// <remarks>The destination has the result's exact shape, and any layout. It may overlap any input.</remarks>
    public void Normalize<TOut>(Operand mean, Operand std, Tensor<TOut> destination) => Elementwise.Into(ElementwiseOp.Normalize, this, mean, std, destination);
}
