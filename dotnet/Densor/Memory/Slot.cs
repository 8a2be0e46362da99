namespace Densor;

/// <summary>One of the <see cref="Recycler"/>'s arrays, and whether any tensor is over it.</summary>
internal sealed class Slot(Array array, long bytes)
{
    /// <summary>It tracks resurrection, since a finalizer may still use a tensor.</summary>
    private readonly WeakReference<Lease?> _lease = new(null, trackResurrection: true);
    private readonly WeakReference<Array> _array = new(array);
    private volatile bool _withdrawn;

    public Type Type { get; } = array.GetType();

    public int Length { get; } = array.Length;

    public long Bytes => bytes;

    /// <summary>Keeps the array from being collected, from when it is lent until the recycler lets go.</summary>
    public Array? Hold { get; set; }

    public bool IsLent => _lease.TryGetTarget(out _);

    /// <summary>The array, unless it has been withdrawn or collected.</summary>
    public Array? Array => !_withdrawn && _array.TryGetTarget(out Array? alive) ? alive : null;

    public Lease Lend(Array own)
    {
        var lease = new Lease(this);
        _lease.SetTarget(lease);
        Hold = own;
        return lease;
    }

    public void Withdraw()
    {
        if (!_withdrawn)
        {
            _withdrawn = true;
            Hold = null;
        }
    }
}
