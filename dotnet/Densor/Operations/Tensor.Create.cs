using Densor.Native;

namespace Densor;

// New row-major tensors of constants and of evenly spaced values.
public abstract partial class Tensor
{
    /// <summary>A tensor of default elements: 0, false or null.</summary>
    /// <exception cref="ArgumentException">A size is negative, the rank is above 32, or an array cannot hold the elements.</exception>
    public static DenseTensor<T> Zeros<T>(params ReadOnlySpan<int> dimensions) => new(dimensions);

    /// <summary>A tensor whose elements are all 1, or true.</summary>
    /// <inheritdoc cref="Zeros" path="/exception"/>
    public static DenseTensor<T> Ones<T>(params ReadOnlySpan<int> dimensions) => Full(dimensions, ((Tensor<int>)1).To<T>().Item());

    /// <summary>A tensor whose elements are all <paramref name="value"/>.</summary>
    /// <inheritdoc cref="Zeros" path="/exception"/>
    public static DenseTensor<T> Full<T>(ReadOnlySpan<int> dimensions, T value)
    {
        Layout repeated = Layout.Sized(dimensions);
        return Elements<T>.Copy(Borrowed.Of(new ReadOnlySpan<T>(in value), repeated.Axes), Layout.Sized(dimensions).Dense(reverseStride: false));
    }

    /// <summary>The values from <paramref name="start"/> in steps of 1, short of <paramref name="stop"/>. There may be none.</summary>
    /// <inheritdoc cref="Arange{T}(T, T, T)" path="/exception"/>
    public static DenseTensor<T> Arange<T>(T start, T stop) => Arange(start, stop, Ones<T>().Item());

    /// <summary>The values <c>start + i * step</c>, short of <paramref name="stop"/>. There are none if the step leads away from it.</summary>
    /// <remarks>Integers are exact. Floats number <c>ceiling((stop - start) / step)</c>, worked out in <c>double</c> as in Python. That <c>0.1f</c> is not quite 0.1 adds no value.</remarks>
    /// <exception cref="ArgumentException">The step is 0, an argument is not finite, the type is bool, or an array cannot hold the elements.</exception>
    public static DenseTensor<T> Arange<T>(T start, T stop, T step)
    {
        Numeric<T>();
        return Kernels.Arange<T>(Borrowed.Of<T>([start, stop, step], [3, 1]), (nuint)Array.MaxLength);
    }

    /// <inheritdoc cref="Arange{T}(T, T, T)"/>
    /// <remarks>The destination has the result's exact shape, and any layout.</remarks>
    public static void Arange<T>(T start, T stop, T step, Tensor<T> destination) =>
        Kernels.Arange(Borrowed.Of<T>([start, stop, step], [3, 1]), int.MaxValue, Destination(destination));

    /// <summary><paramref name="count"/> evenly spaced values from <paramref name="start"/> to <paramref name="stop"/>, both included.</summary>
    /// <remarks>One value is <paramref name="start"/>. For an integer type the ends are truncated first, and then each value is.</remarks>
    /// <exception cref="ArgumentException">The count is negative or more than an array holds, an end is outside the type's range, or the type is bool.</exception>
    public static DenseTensor<T> Linspace<T>(double start, double stop, int count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        Numeric<T>();
        return Kernels.Linspace<T>(start, stop, (nuint)count);
    }

    /// <inheritdoc cref="Linspace{T}(double, double, int)"/>
    /// <remarks>The destination has the result's exact shape, and any layout.</remarks>
    public static void Linspace<T>(double start, double stop, int count, Tensor<T> destination)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        Kernels.Linspace(start, stop, (nuint)count, Destination(destination));
    }
}
