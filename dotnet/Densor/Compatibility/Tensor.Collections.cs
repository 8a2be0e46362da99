using System.Collections;
using Densor.Native;

namespace Densor;

// A tensor as a list of fixed size, in flat order. Results and exception types are ONNX Runtime's.
public partial class Tensor<T> : IList, IList<T>, IReadOnlyList<T>
{
    /// <summary>Always true: elements cannot be added or removed.</summary>
    public bool IsFixedSize => true;

    /// <summary>Always false: elements can be set.</summary>
    public bool IsReadOnly => false;

    int ICollection.Count => checked((int)Length);

    int ICollection<T>.Count => checked((int)Length);

    int IReadOnlyCollection<T>.Count => checked((int)Length);

    bool ICollection.IsSynchronized => false;

    object ICollection.SyncRoot => this;

    T IReadOnlyList<T>.this[int index] => GetValue(index);

    T IList<T>.this[int index]
    {
        get => GetValue(index);
        set => SetValue(index, value);
    }

    object? IList.this[int index]
    {
        get => GetValue(index);
        set => SetValue(index, Boxed.TryCast(value, out T element)
            ? element
            : throw Errors.Argument($"a tensor of {DTypes.NameOf<T>()} cannot hold {value?.GetType().Name ?? "null"}", nameof(value)));
    }

    IEnumerator<T> IEnumerable<T>.GetEnumerator()
    {
        for (long index = 0; index < Length; index++)
        {
            yield return Read(LocateFlat(index));
        }
    }

    IEnumerator IEnumerable.GetEnumerator() => ((IEnumerable<T>)this).GetEnumerator();

    int IList<T>.IndexOf(T item) => Find(item);

    int IList.IndexOf(object? value) => Find(value);

    bool ICollection<T>.Contains(T item) => Find(item) >= 0;

    bool IList.Contains(object? value) => Find(value) >= 0;

    void ICollection<T>.Clear() => Fill(default!);

    void IList.Clear() => Fill(default!);

    void ICollection<T>.CopyTo(T[] array, int arrayIndex)
    {
        CheckRoom(array, arrayIndex);
        CopyTo(array.AsSpan(arrayIndex));
    }

    void ICollection.CopyTo(Array array, int index)
    {
        CheckRoom(array, index);
        if (array is T[] typed)
        {
            CopyTo(typed.AsSpan(index));
            return;
        }

        // Convert every element before the first is stored, so that a failure changes nothing.
        Array converted = Array.CreateInstanceFromArrayType(array.GetType(), (int)Length);
        try
        {
            for (int i = 0; i < Length; i++)
            {
                converted.SetValue(GetValue(i), i);
            }
        }
        catch (InvalidCastException failure)
        {
            throw new ArgumentException($"{array.GetType().Name} cannot hold elements of {DTypes.NameOf<T>()}", nameof(array), failure);
        }

        converted.CopyTo(array, index);
    }

    void ICollection<T>.Add(T item) => throw FixedSize();

    int IList.Add(object? value) => throw FixedSize();

    void IList<T>.Insert(int index, T item) => throw FixedSize();

    void IList.Insert(int index, object? value) => throw FixedSize();

    bool ICollection<T>.Remove(T item) => throw FixedSize();

    void IList.Remove(object? value) => throw FixedSize();

    void IList<T>.RemoveAt(int index) => throw FixedSize();

    void IList.RemoveAt(int index) => throw FixedSize();

    private static InvalidOperationException FixedSize() => new("A tensor has a fixed size: elements cannot be added or removed.");

    private void CheckRoom(Array array, int index)
    {
        ArgumentNullException.ThrowIfNull(array);
        if (array.Rank != 1 || array.Length < index + Length)
        {
            throw Errors.Argument($"an array of rank {array.Rank} and length {array.Length} has no room for {Length} elements from index {index}", nameof(array));
        }
    }

    private int Find(object? value) => value is T || (value is null && default(T) is null) ? Find((T)value!) : -1;

    private int Find(T item)
    {
        CheckVisits();
        for (long index = 0; index < Length; index++)
        {
            if (EqualityComparer<T>.Default.Equals(Read(LocateFlat(index)), item))
            {
                return checked((int)index);
            }
        }

        return -1;
    }
}
