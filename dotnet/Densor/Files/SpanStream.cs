namespace Densor;

/// <summary>Lets a reader of streams read bytes in memory, without a copy.</summary>
internal static class SpanStream
{
    public static unsafe TResult Read<TResult>(ReadOnlySpan<byte> bytes, Func<Stream, TResult> read)
    {
        fixed (byte* start = bytes)
        {
            // An empty span has no address.
            using Stream stream = bytes.IsEmpty ? new MemoryStream() : new UnmanagedMemoryStream(start, bytes.Length);
            return read(stream);
        }
    }
}
