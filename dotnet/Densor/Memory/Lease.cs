namespace Densor;

/// <summary>A small object that lives exactly as long as the tensors over a <see cref="Recycler"/>'s array.</summary>
internal sealed class Lease(Slot slot)
{
    /// <summary>Takes the array from the recycler for good.</summary>
    public void Keep()
    {
        slot.Withdraw();
        // Until then, the slot must not be found free.
        GC.KeepAlive(this);
    }
}
