namespace Densor.Benchmarks;

/// <summary>A named piece of work. <c>What</c> is a few words for the manual. <c>Prepare</c> takes a factor on its size.</summary>
internal sealed record Workload(string Name, string What, Func<int, Contest> Prepare)
{
    /// <summary>A workload of one size.</summary>
    public Workload(string name, string what, Func<Contest> prepare)
        : this(name, what, _ => prepare())
    {
    }
}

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
/// <param name="movedBytes">Bytes read plus bytes written, which only the growth report uses.</param>
internal sealed class Contest(Contender densor, long movedBytes)
{
    public const string DensorName = "Densor";

    public Contest(Action densor, Func<Tensor> result, long movedBytes = 0)
        : this(Contender.Of(DensorName, densor, result), movedBytes)
    {
    }

    public Contender Densor => densor;

    /// <summary>The size of a copy that moves as many bytes.</summary>
    public long CopyBytes => movedBytes / 2;

    /// <summary>Makes the .NET peers, with inputs of their own.</summary>
    public Func<IEnumerable<Contender>> Peers { get; init; } = () => [];

    /// <summary>The "module.function" in benches/ that gives the spellings, and its arguments: tensors, or anything that JSON holds.</summary>
    public (string Function, Dictionary<string, object> Arguments)? Python { get; init; }

    /// <summary>The error allowed in a peer's result, as a share of the largest magnitude in Densor's.</summary>
    public double Tolerance { get; init; }

    /// <summary>The error allowed beside that, as a plain difference.</summary>
    public double AbsoluteTolerance { get; init; }

    /// <summary>Replaces <see cref="AbsoluteTolerance"/> for the peers that follow another rule by design.</summary>
    public Dictionary<string, double> PeerTolerances { get; init; } = [];

    /// <summary>The share of the elements that may differ by more, as labels do at a near tie.</summary>
    public double DifferingShare { get; init; }

    /// <summary>Whether Densor's call allocates its result.</summary>
    public bool Allocates { get; init; }
}
