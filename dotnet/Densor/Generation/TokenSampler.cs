using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor.Generation;

/// <summary>Picks a language model's next token from its logits, as transformers does. Any number of threads may share one.</summary>
/// <remarks>The steps are repetition penalty, temperature, top-k, top-p, min-p and softmax. At least one token always stays.</remarks>
public sealed record TokenSampler
{
    /// <summary>What the logits are divided by. At 0 the first of the greatest is certain.</summary>
    /// <exception cref="ArgumentOutOfRangeException">It is negative or not finite.</exception>
    public double Temperature { get; init => field = Checked(value, value is >= 0 and <= double.MaxValue, "finite and at least 0"); } = 1;

    /// <summary>How many of the likeliest tokens stay, with any that tie with the last of them. At 0 all do.</summary>
    /// <exception cref="ArgumentOutOfRangeException">It is negative.</exception>
    public int TopK { get; init => field = Checked(value, value >= 0, "at least 0"); }

    /// <summary>The fewest likeliest tokens stay whose probabilities reach this. Of tied tokens, the higher ids stay.</summary>
    /// <exception cref="ArgumentOutOfRangeException">It is not from 0 to 1.</exception>
    public double TopP { get; init => field = Checked(value, value is >= 0 and <= 1, "from 0 to 1"); } = 1;

    /// <summary>Tokens stay whose probability is at least this share of the greatest.</summary>
    /// <exception cref="ArgumentOutOfRangeException">It is not from 0 to 1.</exception>
    public double MinP { get; init => field = Checked(value, value is >= 0 and <= 1, "from 0 to 1"); }

    /// <summary>It divides the positive logit, and multiplies the negative one, of each distinct id in the history.</summary>
    /// <exception cref="ArgumentOutOfRangeException">It is not finite and above 0.</exception>
    public double RepetitionPenalty { get; init => field = Checked(value, value is > 0 and <= double.MaxValue, "finite and above 0"); } = 1;

    private SamplerSettings Settings => new() { Temperature = Temperature, TopK = (nuint)TopK, TopP = TopP, MinP = MinP, RepetitionPenalty = RepetitionPenalty };

    /// <summary>The history of a call that gives none. A penalty would then do nothing, so it is refused.</summary>
    private ReadOnlySpan<long> NoHistory => RepetitionPenalty == 1
        ? []
        : throw Errors.Argument($"RepetitionPenalty is {RepetitionPenalty}, which needs a history: pass the ids so far, or [] if there are none");

    /// <summary>The probability of each token, for a sampler with no repetition penalty.</summary>
    /// <exception cref="ArgumentException">There is a repetition penalty, or the form with a history refuses the logits.</exception>
    public DenseTensor<float> Probabilities(Tensor<float> logits) => Probabilities(logits, NoHistory);

    /// <summary>The probability with which <see cref="Next(Tensor{float}, Random, ReadOnlySpan{long})"/> draws each token, as a new tensor.</summary>
    /// <param name="logits">One for each token, in rank 1. Minus infinity rules a token out, and tokens at plus infinity share all the probability.</param>
    /// <param name="history">The ids so far, for the repetition penalty. Those past the logits are skipped.</param>
    /// <exception cref="ArgumentException">The rank is not 1, a logit is NaN, all are ruled out, or an id of the history is negative.</exception>
    public unsafe DenseTensor<float> Probabilities(Tensor<float> logits, ReadOnlySpan<long> history)
    {
        SamplerSettings settings = Settings;
        return Kernels.TokenProbabilities<float>(&settings, Checked(logits).Borrow(), Borrowed.Of(history, [history.Length, 1]));
    }

    /// <summary>Writes what <see cref="Probabilities(Tensor{float}, ReadOnlySpan{long})"/> gives to a destination.</summary>
    /// <remarks>The destination has the shape of the logits, and any layout. It may overlap them.</remarks>
    public unsafe void Probabilities(Tensor<float> logits, ReadOnlySpan<long> history, Tensor<float> destination)
    {
        ArgumentNullException.ThrowIfNull(destination);
        SamplerSettings settings = Settings;
        Kernels.TokenProbabilities(&settings, Checked(logits).Borrow(), Borrowed.Of(history, [history.Length, 1]), destination.Borrow());
    }

    /// <summary>Draws a token, for a sampler with no repetition penalty.</summary>
    /// <exception cref="ArgumentException">There is a repetition penalty, or the form with a history refuses the logits.</exception>
    public long Next(Tensor<float> logits, Random random) => Next(logits, random, NoHistory);

    /// <summary>Draws a token: the lowest id whose cumulative probability exceeds one <see cref="Random.NextDouble"/>. It allocates nothing managed.</summary>
    /// <param name="logits">One for each token, in rank 1. Minus infinity rules a token out, and tokens at plus infinity share all the probability.</param>
    /// <param name="random">It is called once, even at temperature 0.</param>
    /// <param name="history">The ids so far, for the repetition penalty. Those past the logits are skipped.</param>
    /// <exception cref="ArgumentException">The rank is not 1, a logit is NaN, all are ruled out, or an id of the history is negative.</exception>
    public unsafe long Next(Tensor<float> logits, Random random, ReadOnlySpan<long> history)
    {
        Checked(logits);
        ArgumentNullException.ThrowIfNull(random);
        (SamplerSettings settings, double draw) = (Settings, random.NextDouble());
        nuint token;
        Kernels.NextToken(&settings, logits.Borrow(), Borrowed.Of(history, [history.Length, 1]), draw, &token);
        return (long)token;
    }

    private static Tensor<float> Checked(Tensor<float> logits)
    {
        ArgumentNullException.ThrowIfNull(logits);
        return logits.Rank == 1
            ? logits
            : throw Errors.Argument($"the logits have shape {Errors.List(logits.Dimensions)}, but must have rank 1; take one position, as in logits[0, ^1, ..]", nameof(logits));
    }

    private static T Checked<T>(T value, bool valid, string rule, [CallerMemberName] string name = "") =>
        valid ? value : throw new ArgumentOutOfRangeException(name, FormattableString.Invariant($"{name} is {value}, but must be {rule}"));
}
