using Densor;
using Densor.Generation;
using Microsoft.ML.OnnxRuntime;
using Samples;

namespace Generate;

/// <summary>Continues a list of tokens with SmolLM2, one token at a time.</summary>
public sealed class LanguageModel : IDisposable
{
    private const string NetworkFile = "onnx/model.onnx";

    private static readonly string[] Files = [NetworkFile, Chat.VocabularyFile, Chat.MergesFile];

    private readonly InferenceSession _session;

    public LanguageModel(string folder)
    {
        ModelFolder.Require(folder, Files);

        // ONNX Runtime would keep a memory plan for each length of the cache, and never use one again.
        using var options = new SessionOptions { EnableMemoryPattern = false, LogSeverityLevel = OrtLoggingLevel.ORT_LOGGING_LEVEL_ERROR };
        _session = new InferenceSession(Path.Join(folder, NetworkFile), options);
    }

    /// <summary>Downloads the files that are not yet in the user's folder for them, and gives that folder.</summary>
    public static Task<string> DownloadAsync() => Download.ModelAsync("HuggingFaceTB/SmolLM2-135M-Instruct", Files);

    /// <summary>The tokens that follow a prompt, without end. Each is computed when it is asked for.</summary>
    public IEnumerable<long> Continue(long[] prompt, TokenSampler sampler, Random random)
    {
        using StatefulSession decoder = StatefulSession.WithKeyValueCache(_session);
        for (long[] unseen = prompt; ;)
        {
            Tensor<float> logits = decoder.Run(("input_ids", unseen.ToTensor().Unsqueeze(0))).Get<float>("logits");
            long token = sampler.Next(logits[0, ^1, ..], random);
            yield return token;
            unseen = [token];
        }
    }

    public void Dispose() => _session.Dispose();
}
