namespace Densor.Probe.Conformance;

/// <summary>One way to spell a case's operation, and the key of what it should give.</summary>
internal sealed record Form(Func<Tensor> Run, string Key = "expect")
{
    /// <summary>A call into a strided destination, which a refusal must leave as it was.</summary>
    public static Form Into<T>(int[] shape, Action<Tensor<T>> call, string key = "expect")
        where T : unmanaged => new(() =>
    {
        Tensor<T> destination = Typed<T>.Strided(shape);
        try
        {
            call(destination);
            return destination;
        }
        catch (SystemException) when (destination.Any(element => !element.Equals(default(T))))
        {
            throw new InvalidDataException("a refused call wrote to its destination");
        }
    }, key);
}
