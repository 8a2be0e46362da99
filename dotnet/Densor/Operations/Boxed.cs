namespace Densor;

internal static class Boxed
{
    /// <summary>The cast <c>(T)item</c>, which takes more than <c>is T</c> does: an enum for its integer, and null for a reference.</summary>
    public static bool TryCast<T>(object? item, out T value)
    {
        try
        {
            value = (T)item!;
            return true;
        }
        catch (Exception failure) when (failure is InvalidCastException or NullReferenceException)
        {
            value = default!;
            return false;
        }
    }
}
