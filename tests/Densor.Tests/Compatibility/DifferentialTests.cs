using System.Collections;
using Ort = Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor.Tests;

/// <summary>Runs ONNX Runtime's tensors and ours side by side, and compares results and exception types.</summary>
public class DifferentialTests
{
    [Fact]
    public void Floats() => Compare(i => i / 4f);

    [Fact]
    public void Bytes() => Compare(i => (byte)i);

    [Fact]
    public void Bools() => Compare(i => i % 3 == 0);

    [Fact]
    public void Longs() => Compare(i => (long)i << 40);

    [Fact]
    public void Strings() => Compare(i => $"s{i}");

    private static void Compare<T>(Func<int, T> make)
    {
        for (int seed = 0; seed < 400; seed++)
        {
            var random = new Random(seed);
            int[] Shape() => [.. Enumerable.Range(0, random.Next(7)).Select(_ => random.Next(14) == 0 ? 0 : random.Next(1, 4))];
            (int[] shape, int[] other, bool reverse, bool flip) = (Shape(), Shape(), random.Next(2) == 0, random.Next(2) == 0);
            T[] data = [.. Values(A(shape)).Select(_ => make(random.Next(9)))];
            (int offset, int flat, T value) = (random.Next(-4, 5), random.Next(-1, data.Length + 1), make(random.Next(9)));
            int[] at = [.. shape.Select(size => random.Next(size))], backwards = [.. shape.Reverse()];
            Array array = Array.CreateInstance(typeof(T), shape.Length == 0 ? [1] : shape);
            if (shape.Length > 0 && data.Length > 0)
            {
                array.SetValue(value, at);
            }

            void Same(Func<Ort.DenseTensor<T>, object?> theirs, Func<DenseTensor<T>, object?> ours, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0)
            {
                (Ort.DenseTensor<T> a, DenseTensor<T> b) = (new(data.ToArray(), shape, reverse), new(data.ToArray(), shape, reverse));
                (string expected, string found) = (Outcome<T>(() => theirs(a)), Outcome<T>(() => ours(b)));
                bool accident = expected is nameof(NullReferenceException) or nameof(DivideByZeroException) or nameof(InvalidCastException);
                bool agree = accident ? !found.EndsWith("Exception", StringComparison.Ordinal) || found.StartsWith("Argument", StringComparison.Ordinal) : expected == found;
                Assert.True(agree && Outcome<T>(() => a) == Outcome<T>(() => b), $"line {line}, seed {seed}: expected {expected}\nfound {found}");
            }

            void AsList(Func<IList<T>, object?> call, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0) => Same(call, call, line);
            static object? Do(Action action)
            {
                action();
                return null;
            }

            Same(_ => new Ort.DenseTensor<T>(offset), _ => new DenseTensor<T>(offset));
            Same(_ => new Ort.DenseTensor<T>([.. other, offset], flip), _ => new DenseTensor<T>([.. other, offset], flip));
            Same(_ => new Ort.DenseTensor<T>(data, other, flip), _ => new DenseTensor<T>(data, other, flip));
            Same(_ => Ort.ArrayTensorExtensions.ToTensor<T>(array, flip), _ => array.ToTensor<T>(flip));
            Same(_ => Ort.ArrayTensorExtensions.ToTensor(data), _ => data.ToTensor());
            Same(_ => Ort.Tensor.CreateIdentity<T>(offset, flip), _ => Tensor.CreateIdentity<T>(offset, flip));
            Same(t => Ort.Tensor.CreateFromDiagonal(t, offset), t => Tensor.CreateFromDiagonal(t, offset));
            Same(t => (t.Length, t.Rank, t.IsFixedSize, t.IsReadOnly), t => (t.Length, t.Rank, t.IsFixedSize, t.IsReadOnly));
            Same(t => t.Clone(), t => t.Clone());
            Same(t => t.ToDenseTensor(), t => t.ToDenseTensor());
            Same(t => t.CloneEmpty(), t => t.CloneEmpty());
            Same(t => t.CloneEmpty(other), t => t.CloneEmpty(other));
            Same(t => t.Reshape(other), t => t.Reshape(other));
            Same(t => Do(() => t.Reshape(backwards).SetValue(flat, value)), t => Do(() => t.Reshape(backwards).SetValue(flat, value)));
            Same(t => t.GetDiagonal(offset), t => t.GetDiagonal(offset));
            Same(t => t.GetTriangle(offset), t => t.GetTriangle(offset));
            Same(t => t.GetUpperTriangle(offset), t => t.GetUpperTriangle(offset));
            Same(t => t.GetValue(flat), t => t.GetValue(flat));
            Same(t => t[at], t => t[at]);
            Same(t => t[at] = value, t => t[at] = value);
            Same(t => Do(() => t.Fill(value)), t => Do(() => t.Fill(value)));
            if (shape.Length > 0)
            {
                Same(t => t.GetArrayString(flip), t => t.GetArrayString(flip));
            }

            Same(t => Ort.Tensor<T>.Compare(t, new Ort.DenseTensor<T>(data, shape, flip)), t => Tensor<T>.Compare(t, new DenseTensor<T>(data, shape, flip)));
            Same(t => Ort.Tensor<T>.Equals(t, new Ort.DenseTensor<T>(data, shape, flip)), t => Tensor<T>.Equals(t, new DenseTensor<T>(data, shape, flip)));
            Same(t => Ort.Tensor<T>.Equals(t, t.CloneEmpty(other)), t => Tensor<T>.Equals(t, t.CloneEmpty(other)));
            AsList(list => ((IStructuralComparable)list).CompareTo(array, Comparer<object>.Default));
            AsList(list => ((IStructuralEquatable)list).Equals(flip ? array : "text", EqualityComparer<object>.Default));
            AsList(list => (((IStructuralEquatable)list).GetHashCode(EqualityComparer<object>.Default), ((IStructuralComparable)list).CompareTo(null, Comparer<object>.Default)));
            AsList(list => (list.Count, list.IndexOf(value), list.Contains(value), ((IList)list).IndexOf(value), ((IList)list).Contains(Guid.Empty), string.Join(',', list)));
            AsList(list => (list[flat], ((IReadOnlyList<T>)list)[flat], ((IList)list)[flat] = value));
            AsList(list => ((IList)list)[0] = Guid.Empty);
            AsList(list => Do(list.Clear));
            AsList(list => Do(flip ? () => list.Add(value) : () => list.RemoveAt(0)));
            AsList(list => new T[data.Length + 2] is var room && Do(() => list.CopyTo(room, offset)) is null ? string.Join(',', room) : null);
            AsList(list => new object[data.Length + 2] is var room && Do(() => ((IList)list).CopyTo(room, Math.Abs(offset))) is null ? string.Join(',', room) : null);
        }
    }

    private static string Outcome<T>(Func<object?> call)
    {
        static string Show(ReadOnlySpan<int> shape, ReadOnlySpan<int> strides, bool reversed, Memory<T> buffer) =>
            $"[{string.Join(',', shape.ToArray())}] [{string.Join(',', strides.ToArray())}] {reversed} {string.Join(',', buffer.ToArray())}.";
        string text = "";
        return Record.Exception(() => text = call() switch
        {
            Ort.DenseTensor<T> t => Show(t.Dimensions, t.Strides, t.IsReversedStride, t.Buffer),
            DenseTensor<T> t => Show(t.Dimensions, t.Strides, t.IsReversedStride, t.Buffer),
            var other => $"{other}.",
        })?.GetType().Name ?? text;
    }
}
