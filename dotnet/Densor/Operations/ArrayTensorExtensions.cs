using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>Copies arrays, spans and memory into tensors.</summary>
public static partial class ArrayTensorExtensions
{
    /// <summary>Copies a span into a new tensor of rank 1.</summary>
    [OverloadResolutionPriority(-1)] // Or a null array of a derived type would pass as an empty span.
    public static DenseTensor<T> ToTensor<T>(this ReadOnlySpan<T> span)
    {
        var layout = new Layout([span.Length, 1], 0);
        return Elements<T>.Copy(Borrowed.Of(span, layout.Axes), layout);
    }

    /// <summary>Copies memory into a new tensor of rank 1. <c>Tensor.FromMemory</c> shares writable memory instead.</summary>
    public static DenseTensor<T> ToTensor<T>(this ReadOnlyMemory<T> memory)
    {
        DenseTensor<T> result = memory.Span.ToTensor();
        // A span does not keep the owner of native memory alive.
        MemoryMarshal.TryGetMemoryManager(memory, out MemoryManager<T>? owner);
        GC.KeepAlive(owner);
        return result;
    }

    /// <summary>Copies rows of one length into a new tensor of rank 2, stored column-major if <paramref name="reverseStride"/>.</summary>
    /// <exception cref="ArgumentException">A row is null, or differs in length from the first.</exception>
    public static DenseTensor<T> JaggedToTensor<T>(this T[][] array, bool reverseStride = false)
    {
        ArgumentNullException.ThrowIfNull(array);
        DenseTensor<T> result = DenseTensor<T>.Unwritten([array.Length, LengthOfFirst(array)]);
        CopyRows(array, result.Dimensions, result.Buffer.Span, "array");
        return reverseStride ? result.ToDenseTensor(reverseStride) : result;
    }

    /// <summary>Copies matrices of one shape into a new tensor of rank 3, stored column-major if <paramref name="reverseStride"/>.</summary>
    /// <exception cref="ArgumentException">A matrix or a row is null, or differs in length from the first.</exception>
    public static DenseTensor<T> JaggedToTensor<T>(this T[][][] array, bool reverseStride = false)
    {
        ArgumentNullException.ThrowIfNull(array);
        int rows = LengthOfFirst(array), columns = array is [{ } first, ..] ? LengthOfFirst(first) : 0;
        DenseTensor<T> result = DenseTensor<T>.Unwritten([array.Length, rows, columns]);
        for (int i = 0; i < array.Length; i++)
        {
            CopyRows(CheckLength(array[i], rows, "array", i), [rows, columns], result.Buffer.Span[(i * rows * columns)..], $"array[{i}]");
        }

        return reverseStride ? result.ToDenseTensor(reverseStride) : result;
    }

    private static int LengthOfFirst<T>(T[][] rows) => rows is [{ } first, ..] ? first.Length : 0;

    private static void CopyRows<T>(T[][] rows, ReadOnlySpan<int> shape, Span<T> destination, string path)
    {
        for (int i = 0; i < shape[0]; i++)
        {
            new ReadOnlySpan<T>(CheckLength(rows[i], shape[1], path, i)).CopyTo(destination[(i * shape[1])..]);
        }
    }

    private static T[] CheckLength<T>(T[]? part, int length, string path, int index) =>
        part is null ? throw Errors.Argument($"{path}[{index}] is null")
        : part.Length != length ? throw Errors.Argument($"{path}[{index}] has length {part.Length}, but the first has {length}: a tensor is rectangular")
        : part;

    /// <summary>Copies an array whose elements are stored as <typeparamref name="T"/>.</summary>
    private static DenseTensor<T> CopyArray<T>(Array array, bool reverseStride)
    {
        Layout layout = LayoutOf(array);
        Layout dense = reverseStride ? Layout.Sized(layout.Dimensions).Dense(reverseStride) : layout;
        ref T first = ref Unsafe.As<byte, T>(ref MemoryMarshal.GetArrayDataReference(array));
        return Elements<T>.Copy(Borrowed.Of(MemoryMarshal.CreateReadOnlySpan(ref first, array.Length), layout.Axes), dense);
    }

    private static DenseTensor<T> CopyAnyArray<T>(Array array, bool reverseStride)
    {
        ArgumentNullException.ThrowIfNull(array);
        if (array.GetType().GetElementType() == typeof(T))
        {
            return CopyArray<T>(array, reverseStride);
        }

        Layout layout = LayoutOf(array);
        var elements = new T[array.Length];
        int next = 0;
        foreach (object? item in array)
        {
            elements[next++] = Boxed.TryCast(item, out T element)
                ? element
                : throw Errors.Argument($"element {next - 1} of the array is {item?.GetType().Name ?? "null"}, not {DTypes.NameOf<T>()}", nameof(array));
        }

        var result = new DenseTensor<T>(elements, layout);
        return reverseStride ? result.ToDenseTensor(reverseStride) : result;
    }

    private static Layout LayoutOf(Array array)
    {
        ArgumentNullException.ThrowIfNull(array);
        Layout layout = Layout.Blank(array.Rank, 0);
        for (int axis = 0; axis < array.Rank; axis++)
        {
            layout.Dimensions[axis] = array.GetLength(axis);
        }

        return layout.Dense(reverseStride: false);
    }
}
