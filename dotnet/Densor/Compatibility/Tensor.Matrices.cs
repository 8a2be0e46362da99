namespace Densor;

// ONNX Runtime's identities, diagonals and triangles. They work on the first two axes.
public abstract partial class Tensor
{
    /// <inheritdoc cref="CreateIdentity{T}(int, bool)"/>
    public static Tensor<T> CreateIdentity<T>(int size) => CreateIdentity<T>(size, columMajor: false);

    /// <summary>A square matrix with 1 on its diagonal and default elements elsewhere.</summary>
    /// <exception cref="NotSupportedException"><typeparamref name="T"/> is no number, bool, char or string.</exception>
    public static Tensor<T> CreateIdentity<T>(int size, bool columMajor)
    {
        object? one = typeof(T) == typeof(string) ? "1" : typeof(T) == typeof(char) ? '\u0001' : typeof(T) == typeof(decimal) ? 1m : null;
        return CreateIdentity(size, columMajor, one is null ? ((Tensor<int>)1).To<T>().Item() : (T)one);
    }

    /// <summary>A square matrix with <paramref name="oneValue"/> on its diagonal and default elements elsewhere.</summary>
    public static Tensor<T> CreateIdentity<T>(int size, bool columMajor, T oneValue)
    {
        var result = new DenseTensor<T>([size, size], columMajor);
        result.DiagonalView(0).Fill(oneValue);
        return result;
    }

    /// <inheritdoc cref="CreateFromDiagonal{T}(Tensor{T}, int)"/>
    public static Tensor<T> CreateFromDiagonal<T>(Tensor<T> diagonal) => CreateFromDiagonal(diagonal, 0);

    /// <summary>A tensor of one more axis with <paramref name="diagonal"/> on a diagonal: the main one, or above it for a positive offset.</summary>
    /// <exception cref="ArgumentException">The diagonal has rank 0.</exception>
    public static Tensor<T> CreateFromDiagonal<T>(Tensor<T> diagonal, int offset)
    {
        ArgumentNullException.ThrowIfNull(diagonal);
        long side = diagonal.Rank == 0 ? -1 : diagonal.Dimensions[0] + Math.Abs((long)offset);
        if (side is < 0 or > int.MaxValue)
        {
            throw Errors.Argument($"shape {Errors.List(diagonal.Dimensions)} cannot be the diagonal at offset {offset} of a tensor", nameof(diagonal));
        }

        Tensor<T> result = diagonal.CloneEmpty([(int)side, (int)side, .. diagonal.Dimensions[1..]]);
        diagonal.CopyTo(result.DiagonalView(offset));
        return result;
    }
}

public partial class Tensor<T>
{
    /// <summary>A dense copy in this tensor's stride order.</summary>
    public Tensor<T> Clone() => ToDenseTensor();

    /// <inheritdoc cref="CloneEmpty{TResult}(ReadOnlySpan{int})"/>
    public Tensor<T> CloneEmpty() => CloneEmpty<T>(Dimensions);

    /// <inheritdoc cref="CloneEmpty{TResult}(ReadOnlySpan{int})"/>
    public Tensor<T> CloneEmpty(ReadOnlySpan<int> dimensions) => CloneEmpty<T>(dimensions);

    /// <inheritdoc cref="CloneEmpty{TResult}(ReadOnlySpan{int})"/>
    public Tensor<TResult> CloneEmpty<TResult>() => CloneEmpty<TResult>(Dimensions);

    /// <summary>A dense tensor of default elements in this tensor's stride order, and in its shape unless another is given.</summary>
    public Tensor<TResult> CloneEmpty<TResult>(ReadOnlySpan<int> dimensions) => new DenseTensor<TResult>(dimensions, IsReversedStride);

    /// <inheritdoc cref="GetDiagonal(int)"/>
    public Tensor<T> GetDiagonal() => GetDiagonal(0);

    /// <summary>A copy of a diagonal of the first two axes: the main one, or above it for a positive offset.</summary>
    /// <exception cref="InvalidOperationException">The rank is below 2.</exception>
    /// <exception cref="ArgumentException">The diagonal is empty.</exception>
    public Tensor<T> GetDiagonal(int offset)
    {
        CheckMatrix();
        Tensor<T> diagonal = DiagonalView(offset);
        return diagonal.Dimensions[0] > 0
            ? diagonal.ToDenseTensor(IsReversedStride)
            : throw Errors.Argument($"shape {Errors.List(Dimensions)} has no diagonal at offset {offset}", nameof(offset));
    }

    /// <inheritdoc cref="GetTriangle(int)"/>
    public Tensor<T> GetTriangle() => GetTriangle(0, upper: false);

    /// <summary>A copy with default elements above a diagonal: the main one, or above it for a positive offset.</summary>
    /// <exception cref="InvalidOperationException">The rank is below 2.</exception>
    public Tensor<T> GetTriangle(int offset) => GetTriangle(offset, upper: false);

    /// <inheritdoc cref="GetUpperTriangle(int)"/>
    public Tensor<T> GetUpperTriangle() => GetTriangle(0, upper: true);

    /// <summary>A copy with default elements below a diagonal: the main one, or above it for a positive offset.</summary>
    /// <exception cref="InvalidOperationException">The rank is below 2.</exception>
    public Tensor<T> GetUpperTriangle(int offset) => GetTriangle(offset, upper: true);

    /// <summary>A copy of a diagonal and all that is above it if <paramref name="upper"/>, else below it, with default elements elsewhere.</summary>
    /// <exception cref="InvalidOperationException">The rank is below 2.</exception>
    public Tensor<T> GetTriangle(int offset, bool upper)
    {
        CheckMatrix();
        Tensor<T> result = CloneEmpty();
        for (int row = 0; row < Dimensions[0] && Length > 0; row++)
        {
            long edge = Math.Max(0, (long)row + offset + (upper ? 0 : 1));
            TensorIndex kept = upper ? TensorIndex.Slice(start: edge) : TensorIndex.Slice(stop: edge);
            result[row, kept] = this[row, kept];
        }

        return result;
    }

    /// <summary>Every element, in nested braces and the current culture. <see cref="ToString"/> is shorter for a large tensor.</summary>
    public string GetArrayString(bool includeWhitespace = true) => TensorText.Braced(this, includeWhitespace);

    internal Tensor<T> DiagonalView(int offset)
    {
        (long row, long column) = (Math.Max(0, -(long)offset), Math.Max(0, offset));
        int count = (int)Math.Max(0, Math.Min(Dimensions[0] - row, Dimensions[1] - column));
        long start = count == 0 || Length == 0 ? 0 : Layout.Offset + (row * Strides[0]) + (column * Strides[1]);
        return View(new Layout([count, .. Layout.Dimensions[2..], Strides[0] + Strides[1], .. Layout.Strides[2..]], (int)start));
    }

    private void CheckMatrix()
    {
        if (Rank < 2)
        {
            throw new InvalidOperationException($"Diagonals and triangles need a rank of 2 or more, but the shape is {Errors.List(Dimensions)}.");
        }
    }
}
