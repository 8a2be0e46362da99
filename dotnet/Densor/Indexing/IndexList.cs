namespace Densor;

/// <summary>An index list that came as one span, or as a first item and the rest.</summary>
internal readonly ref struct IndexList
{
    private readonly ReadOnlySpan<TensorIndex> _head;
    private readonly ReadOnlySpan<TensorIndex> _tail;

    public IndexList(ReadOnlySpan<TensorIndex> items) => _head = items;

    public IndexList(ref readonly TensorIndex first, ReadOnlySpan<TensorIndex> rest)
    {
        _head = new ReadOnlySpan<TensorIndex>(in first);
        _tail = rest;
    }

    public int Count => _head.Length + _tail.Length;

    public TensorIndex this[int index] => index < _head.Length ? _head[index] : _tail[index - _head.Length];
}
