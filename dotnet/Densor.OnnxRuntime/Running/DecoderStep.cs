namespace Densor;

/// <summary>One step of a decoder that has Optimum's names: what follows from the caller's inputs and from the step before.</summary>
internal sealed class DecoderStep
{
    private const string Present = "present.", Past = "past_key_values.";
    private const string AttentionMask = "attention_mask", PositionIds = "position_ids", CachePosition = "cache_position", UseCacheBranch = "use_cache_branch";

    private readonly int _batch, _pastLength;
    private readonly bool _usesCache;

    /// <summary>[batch, the past tokens and this step's]: 1 for a token that is attended to. It is kept though the model takes none.</summary>
    private readonly DenseTensor<long> _mask;

    public DecoderStep(Signature signature, Dictionary<string, Tensor> given, IEnumerable<Port> cache, DecoderStep? last)
    {
        Tensor? tokens = given.GetValueOrDefault("input_ids") ?? given.GetValueOrDefault("inputs_embeds");
        if (tokens is not { Rank: >= 2 })
        {
            throw signature.Mismatch("A step needs input 'input_ids', of shape [batch, tokens], or 'inputs_embeds'");
        }

        _batch = tokens.Dimensions[0];
        int? givenLength = GivenLength(given, cache);
        if (givenLength is null && last is not null && last._batch != _batch)
        {
            throw signature.Mismatch($"Input 'input_ids' has a batch of {_batch}, but the cache has one of {last._batch}: call Reset to start another sequence");
        }

        _pastLength = givenLength ?? last?._mask.Dimensions[1] ?? 0;
        _usesCache = given.GetValueOrDefault(UseCacheBranch) is Tensor<bool> chosen ? chosen.AnyTrue() : _pastLength > 0;
        _mask = Tensor.Ones<long>(_batch, _pastLength + tokens.Dimensions[1]);
        if (given.GetValueOrDefault(AttentionMask) is { Rank: 2 } mask)
        {
            if (!mask.Dimensions.SequenceEqual(_mask.Dimensions))
            {
                throw signature.Mismatch(
                    $"Input '{AttentionMask}' has shape {ElementKind.List(mask.Dimensions)}, but must cover the {_pastLength} tokens of the cache " +
                    $"and this step's: {ElementKind.List(_mask.Dimensions)}");
            }

            ElementKind.Of(_mask).Write(mask, _mask);
        }
        else if (last?._mask.Dimensions.SequenceEqual([_batch, _pastLength]) == true)
        {
            last._mask.CopyTo(_mask[.., .._pastLength]);
        }
    }

    /// <summary>Each <c>present.*</c> output with its <c>past_key_values.*</c> input.</summary>
    public static (string Output, string Input)[] CacheNames(Signature signature)
    {
        (string, string)[] pairs =
        [
            .. signature.Outputs
                .Where(output => output.Name.StartsWith(Present, StringComparison.Ordinal))
                .Select(output => (Output: output.Name, Input: Past + output.Name[Present.Length..]))
                .Where(pair => signature.FindInput(pair.Input) is not null),
        ];
        return pairs.Length > 0 ? pairs : throw signature.Mismatch(
            $"The model has no outputs '{Present}*' that return as inputs '{Past}*': export it with its past, or name the pairs to StatefulSession's constructor");
    }

    /// <summary>Adds the inputs that the model has and the caller left out.</summary>
    public void FillIn(ModelCall call)
    {
        Offer(call, AttentionMask, _ => _mask);
        Offer(call, PositionIds, _ => _mask.CumSum(1)[.., _pastLength..] - 1);
        Offer(call, CachePosition, _ => Tensor.Arange<long>(_pastLength, _mask.Dimensions[1]));
        Offer(call, UseCacheBranch, input => Tensor.Full([.. input.Sizes.Select(_ => 1)], _usesCache));
    }

    /// <summary>The size of a free axis of the empty cache, if it is the batch or the length.</summary>
    public int? FirstSize(Port cache, int axis) => axis == LengthAxis(cache) ? 0 : axis == 0 ? _batch : null;

    /// <summary>Whether this part of the cache stays. A merged decoder gives the encoder's part only in the step that does not use the cache.</summary>
    public bool Keeps(Port cache) => _usesCache && IsEncoders(cache);

    private static void Offer(ModelCall call, string name, Func<Port, Tensor> make)
    {
        if (call.Signature.FindInput(name) is { Kind: { } kind } input && call.Input(name) is null)
        {
            Tensor tensor = make(input);
            call.Add(input, tensor.ElementType == kind.Type ? tensor : kind.Copy(tensor));
        }
    }

    /// <summary>The length of the decoder's cache, if the caller gives that.</summary>
    private static int? GivenLength(Dictionary<string, Tensor> given, IEnumerable<Port> cache) =>
        cache.FirstOrDefault(part => !IsEncoders(part) && part.Sizes.Length > 1 && given.ContainsKey(part.Name)) is { } first
            ? given[first.Name].Dimensions[LengthAxis(first)]
            : null;

    /// <summary>The one free axis after the batch, or else the usual place in [batch, heads, length, width].</summary>
    private static int LengthAxis(Port cache) =>
        Enumerable.Range(0, cache.Sizes.Length).Where(axis => axis > 0 && cache.Sizes[axis] < 0).ToArray() is [int only] ? only : cache.Sizes.Length - 2;

    private static bool IsEncoders(Port cache) => cache.Name.Contains(".encoder.", StringComparison.Ordinal);
}
