namespace Densor.Benchmarks;

/// <summary>A named piece of work, and the ratio to the fastest peer that Densor aims for. <c>Prepare</c> takes a factor on its size.</summary>
internal sealed record Workload(string Name, string What, double Target, Func<int, Contest> Prepare);

/// <summary>One way to do a workload. <c>Repeat</c> does it so many times; <c>Result</c> reads what it last gave.</summary>
internal sealed record Contender(string Peer, Action<long> Repeat, Func<Tensor> Result)
{
    public static Contender Of(string peer, Action call, Func<Tensor> result) => new(peer, count =>
    {
        for (long i = 0; i < count; i++)
        {
            call();
        }
    }, result);
}

/// <summary>A prepared workload.</summary>
/// <param name="densor">Densor's way.</param>
/// <param name="movedBytes">Bytes read plus bytes written, or 0 where a copy is no useful limit.</param>
internal sealed class Contest(Contender densor, long movedBytes)
{
    public const string DensorName = "Densor";

    public Contest(Action densor, Func<Tensor> result, long movedBytes)
        : this(Contender.Of(DensorName, densor, result), movedBytes)
    {
    }

    public Contender Densor => densor;

    /// <summary>The size of a copy that moves as many bytes.</summary>
    public long CopyBytes => movedBytes / 2;

    /// <summary>Makes the .NET peers, with inputs of their own.</summary>
    public Func<IEnumerable<Contender>> Peers { get; init; } = () => [];

    /// <summary>The function in spellings.py, and its arguments: tensors, or anything that JSON holds.</summary>
    public (string Kind, Dictionary<string, object> Arguments)? Python { get; init; }

    /// <summary>The error allowed in a peer's result, as a share of the largest element.</summary>
    public double Tolerance { get; init; }

    /// <summary>Whether Densor's call allocates its result.</summary>
    public bool Allocates { get; init; }
}
