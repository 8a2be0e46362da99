using System.Text;
using Densor;
using Microsoft.ML.OnnxRuntime;
using Samples;
using SemanticSearch;

if (args is not ([_, _] or [_, _, "--model", _]) || string.IsNullOrWhiteSpace(args[1]))
{
    Console.Error.WriteLine("usage: SemanticSearch FILE \"QUERY\" [--model FOLDER]");
    return 2;
}

try
{
    (int Index, string Text)[] lines =
        [.. File.ReadLines(args[0], new UTF8Encoding(false, throwOnInvalidBytes: true)).Index().Where(line => !string.IsNullOrWhiteSpace(line.Item))];
    if (lines.Length == 0 || lines.Any(line => line.Text.Contains('\0')))
    {
        throw new InvalidDataException($"{args[0]} has no text to search, or is not UTF-8 text");
    }

    using var embedder = new Embedder(args is [_, _, _, string folder] ? folder : await Model.DownloadAsync());
    Tensor<float> query = embedder.Embed([args[1]])[0, ..];

    // Lines of like length share a batch, so that little of it is padding.
    lines = [.. lines.OrderBy(line => line.Text.Length)];
    var scores = new DenseTensor<float>(lines.Length);
    const int Batch = 32;
    for (int first = 0; first < lines.Length; first += Batch)
    {
        Tensor<float> embeddings = embedder.Embed([.. lines.Skip(first).Take(Batch).Select(line => line.Text)]);
        // The embeddings have length 1, so this is their cosine.
        scores[first..(first + Batch)] = embeddings.MatMul(query);
        Progress.Show("Reading", first + embeddings.Dimensions[0], lines.Length);
    }

    (DenseTensor<float> best, DenseTensor<long> positions) = scores.TopK(Math.Min(5, lines.Length));
    foreach ((float score, long position) in best.Zip(positions))
    {
        Console.WriteLine(FormattableString.Invariant($"{score:F4}  line {lines[position].Index + 1}: {lines[position].Text.Trim()}"));
    }

    return 0;
}
catch (DecoderFallbackException)
{
    Console.Error.WriteLine($"error: {args[0]} is not UTF-8 text: save it as UTF-8");
    return 1;
}
catch (Exception failure) when (failure is IOException or InvalidDataException or UnauthorizedAccessException or ArgumentException or OnnxRuntimeException)
{
    Console.Error.WriteLine($"error: {failure.Message}");
    return 1;
}
