//! Every operation, declared once. A row gives its summary, its operands and the dtypes that they may have, the
//! result's dtype, its form in C#, and its rule. `scripts/bindings` writes the C# from the same rows.

use super::axis::{self, AxisCall};
use super::elementwise::{self, Call, Step, angles, comparison, floats, masks, phases, question, rounding};
use super::row::{hash_names, operations};
use crate::math::{self, Exp};
use crate::types::{Number, Result};

/// What the codes mean. The bindings refuse a library that has another.
pub const TABLE_HASH: u64 = hash_names(hash_names(0xcbf2_9ce4_8422_2325, ElementwiseOp::ROWS), AxisOp::ROWS);

operations! {
    /// An operation on each element. Its operands promote and broadcast together.
    ElementwiseOp: fn(&Call) -> Result<Step>;

    /// Adds element by element. Integers wrap, and bool is OR.
    Add(left, right: Any) -> Same, Operator("+") = elementwise::add;
    /// Subtracts element by element. Integers wrap, and bool is refused.
    Subtract(left, right: NotBool) -> Same, Operator("-") = elementwise::subtract;
    /// Multiplies element by element. Integers wrap, and bool is AND.
    Multiply(left, right: Any) -> Same, Operator("*") = elementwise::multiply;
    /// Divides element by element. This is true division: integers need a cast, or <c>FloorDivide</c>.
    Divide(left, right: Float) -> Same, Operator("/") = elementwise::divide;
    /// Negates each element. Integers wrap, and bool is refused.
    Negate(tensor: NotBool) -> Same, Operator("-") = elementwise::negate;
    /// The magnitude of each element. The least signed integer wraps to itself.
    Abs(x: NotBool) -> Same, Method = elementwise::abs;

    /// Python's <c>//</c>: the quotient, rounded down. An integer zero throws <see cref="DivideByZeroException"/>.
    FloorDivide(x, other: NotBool) -> Same, Method = elementwise::floor_divide;
    /// Python's <c>%</c>, which has the divisor's sign. An integer zero throws <see cref="DivideByZeroException"/>.
    Remainder(x, other: NotBool) -> Same, Method = elementwise::remainder;
    /// Each element to a power. Integers wrap, and refuse a negative scalar.
    Pow(x, exponent: NotBool) -> Same, Method = elementwise::power;

    /// Rounds each element down.
    Floor(x: NotBool) -> Same, Method = rounding!(math::floor);
    /// Rounds each element up.
    Ceiling(x: NotBool) -> Same, Method = rounding!(math::ceiling);
    /// Rounds each element to the nearest whole number, and to the even one on a tie.
    Round(x: NotBool) -> Same, Method = rounding!(math::round);

    /// The square root of each element; NaN for a negative one.
    Sqrt(x: Float) -> Same, Method = floats!(|x| x.sqrt());
    /// <c>e</c> to the power of each element.
    Exp(x: Float) -> Same, Method = phases!(Exp::exp_reduce, Exp::exp_expand);
    /// <c>1 / (1 + exp(-x))</c> of each element.
    Sigmoid(x: Float) -> Same, Method = phases!(Exp::sigmoid_reduce, Exp::sigmoid_expand);
    /// The natural logarithm of each element; NaN for a negative one.
    Log(x: Float) -> Same, Method = phases!(math::log_reduce, math::log_expand);
    /// The logarithm to base 10 of each element; NaN for a negative one.
    Log10(x: Float) -> Same, Method = phases!(math::log_reduce, math::log10_expand);
    /// The hyperbolic tangent of each element.
    Tanh(x: Float) -> Same, Method = phases!(math::tanh_reduce, math::tanh_expand);
    /// The sine of each element, which is in radians and may be of any size.
    Sin(x: Float) -> Same, Method = angles!(math::sin_fast, math::sin_exact);
    /// The cosine of each element, which is in radians and may be of any size.
    Cos(x: Float) -> Same, Method = angles!(math::cos_fast, math::cos_exact);

    /// A mask of the elements that are NaN.
    IsNaN(x: Any) -> Mask, Method = question!(|x| x.is_nan());
    /// A mask of the elements that are neither infinite nor NaN.
    IsFinite(x: Any) -> Mask, Method = question!(|x| x.is_finite());

    /// A mask of the elements that are less than the other operand. NaN never is.
    Less(x, other: Any) -> Mask, Comparison("<", "Greater") = comparison!(|a, b| a.less(b));
    /// A mask of the elements that are at most the other operand. NaN never is.
    LessOrEqual(x, other: Any) -> Mask, Comparison("<=", "GreaterOrEqual") = comparison!(|a, b| a.less_or_equal(b));
    /// A mask of the elements that are greater than the other operand. NaN never is.
    Greater(x, other: Any) -> Mask, Comparison(">", "Less") = comparison!(|a, b| b.less(a));
    /// A mask of the elements that are at least the other operand. NaN never is.
    GreaterOrEqual(x, other: Any) -> Mask, Comparison(">=", "LessOrEqual") = comparison!(|a, b| b.less_or_equal(a));
    /// A mask of the elements that are equal to the other operand. NaN never is.
    Equal(x, other: Any) -> Mask, Comparison("==", "Equal") = comparison!(|a, b| a.equal(b));
    /// A mask of the elements that are not equal to the other operand. NaN always is.
    NotEqual(x, other: Any) -> Mask, Comparison("!=", "NotEqual") = comparison!(|a, b| !a.equal(b));

    /// A mask of the elements that are true in both of two masks.
    And(left, right: Any) -> Mask, MaskOperator("&") = masks!(|a, b| a & b);
    /// A mask of the elements that are true in either or both of two masks.
    Or(left, right: Any) -> Mask, MaskOperator("|") = masks!(|a, b| a | b);
    /// A mask of the elements that are true in exactly one of two masks.
    Xor(left, right: Any) -> Mask, MaskOperator("^") = masks!(|a, b| a ^ b);
    /// A mask of the elements that are false.
    Not(mask: Any) -> Mask, MaskOperator("!") = masks!(|a| !a);

    /// Casts each element.
    To(x: Any) -> Asked, Handwritten = elementwise::convert;
    /// Raises each element to a bound, then lowers it to another. Either may be absent.
    Clamp(x: Any) -> Asked, Handwritten = elementwise::clamp;
    /// The same, for a caller who named no type, and so gets the input's.
    ClampUnnamed(x: Any) -> Asked, Handwritten = elementwise::clamp_unnamed;
    /// Each element from one of two operands, as a condition says.
    Where(condition, when_true, when_false: Mixed) -> Asked, Handwritten = elementwise::choose;
    /// <c>(x - mean) / std</c>.
    Normalize(x, mean, std: Mixed) -> AskedFloat, Handwritten = elementwise::normalize;
}

operations! {
    /// An operation on each line along an axis.
    AxisOp: fn(&AxisCall) -> Result<()>;

    /// The sum along an axis: 0 if it is empty, and the same bits at any thread count. Integers sum to <c>long</c>.
    Sum(x: Any) -> Total, Reduction = axis::sum;
    /// The sum along an axis of the elements cast to <typeparamref name="TOut"/>. Integers wrap.
    SumAs(x: Any) -> Asked, Reduction = axis::sum;
    /// The mean of floats along an axis: NaN if it is empty.
    Mean(x: Any) -> Fraction, Reduction = axis::mean;
    /// The mean along an axis of the elements cast to <typeparamref name="TOut"/>, which is a float.
    MeanAs(x: Any) -> AskedFloat, Reduction = axis::mean;
    /// The greatest element along an axis, or NaN if there is one.
    Max(x: Any) -> Same, Extreme = axis::extreme::<true, false>;
    /// The least element along an axis, or NaN if there is one.
    Min(x: Any) -> Same, Extreme = axis::extreme::<false, false>;
    /// The position of the first greatest element along an axis, or of the first NaN.
    ArgMax(x: Any) -> Positions, Extreme = axis::extreme::<true, true>;
    /// The position of the first least element along an axis, or of the first NaN.
    ArgMin(x: Any) -> Positions, Extreme = axis::extreme::<false, true>;
    /// <c>exp(x) / sum(exp(x))</c> along an axis, computed so that large elements do not overflow.
    Softmax(x: Float) -> Same, Along = axis::softmax;
    /// The greatest or least elements along an axis, best first.
    TopK(x: NotBool) -> Same, Best = axis::top_k;
    /// The elements along an axis in order.
    Sort(x: Any) -> Same, Sorted = axis::sort;
    /// <c>x - log(sum(exp(x)))</c> along an axis, computed so that large elements do not overflow.
    LogSoftmax(x: Float) -> Same, Along = axis::log_softmax;
    /// <c>x / max(norm, 1e-12)</c> along an axis, so that each line has length 1, or stays zero.
    L2Normalize(x: Float) -> Same, Along = axis::l2_normalize;
    /// The running sum along an axis. Integers sum to <c>long</c>.
    CumSum(x: Any) -> Total, Scan = axis::cum_sum;
    /// The running sum along an axis of the elements cast to <typeparamref name="TOut"/>. Integers wrap.
    CumSumAs(x: Any) -> Asked, Scan = axis::cum_sum;
    /// The Euclidean length along an axis, <c>sqrt(sum(x * x))</c>: 0 if it is empty.
    Norm(x: Float) -> Same, Reduction = axis::norm;
    /// The squared distances from the mean along an axis, summed and divided by its size less the correction.
    Variance(x: Float) -> Same, Spread = axis::variance::<false>;
    /// The standard deviation along an axis: the square root of the variance.
    Std(x: Float) -> Same, Spread = axis::variance::<true>;
    /// Whether any element along an axis is true: false if it is empty.
    Any(mask: Any) -> Mask, MaskReduction = axis::truth::<true>;
    /// Whether every element along an axis is true: true if it is empty.
    All(mask: Any) -> Mask, MaskReduction = axis::truth::<false>;

    /// The sum of all elements: 0 if there are none. Integers sum to <c>long</c>.
    SumAll(x: Any) -> Total, Whole = axis::sum;
    /// The sum of all elements cast to <typeparamref name="TOut"/>. Integers wrap.
    SumAllAs(x: Any) -> Asked, Whole = axis::sum;
    /// The mean of all elements, which are floats: NaN if there are none.
    MeanAll(x: Any) -> Fraction, Whole = axis::mean;
    /// The mean of all elements cast to <typeparamref name="TOut"/>, which is a float.
    MeanAllAs(x: Any) -> AskedFloat, Whole = axis::mean;
    /// The greatest element, or NaN if there is one.
    MaxAll(x: Any) -> Same, WholeExtreme = axis::extreme::<true, false>;
    /// The least element, or NaN if there is one.
    MinAll(x: Any) -> Same, WholeExtreme = axis::extreme::<false, false>;
    /// The row-major position of the first greatest element, or of the first NaN.
    ArgMaxAll(x: Any) -> Positions, WholeExtreme = axis::extreme::<true, true>;
    /// The row-major position of the first least element, or of the first NaN.
    ArgMinAll(x: Any) -> Positions, WholeExtreme = axis::extreme::<false, true>;
    /// Whether any element is true: false if there are none.
    AnyTrue(mask: Any) -> Mask, WholeMask = axis::truth::<true>;
    /// Whether every element is true: true if there are none.
    AllTrue(mask: Any) -> Mask, WholeMask = axis::truth::<false>;
}
