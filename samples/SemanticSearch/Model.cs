using Samples;

namespace SemanticSearch;

/// <summary>The model's files.</summary>
public static class Model
{
    public const string Vocabulary = "vocab.txt", Network = "onnx/model.onnx";

    /// <summary>Downloads the files that are not yet in the user's folder for them, and gives that folder.</summary>
    public static Task<string> DownloadAsync() => Download.ModelAsync("Xenova/all-MiniLM-L6-v2", Vocabulary, Network);
}
