using Densor.Audio;
using Densor.Generation;

namespace Densor.Benchmarks.Groups;

/// <summary>From a sound to a speech model's input, and from logits to a token. Every job allocates its result.</summary>
internal sealed class AudioAndGeneration() : Group("audio", "Audio and generation", order: 50)
{
    private const int Vocabulary = 151936;

    public override Workload[] Workloads =>
    [
        new("whisper", "30 s to [80,3000]", () => Sound("audio.whisper", 16000, AudioFeatures.Whisper().Run, tolerance: 2e-4)),
        new("fbank", "30 s to 80 Kaldi bins", () => Sound("audio.fbank", 16000, AudioFeatures.KaldiFbank().Run, tolerance: 2e-2)),
        new("resample", "30 s from 44,100 to 16,000 Hz", () => Sound("audio.resample", 44100, x => x.Resample(44100, 16000), tolerance: 1e-4)),
        new("top-k-p", "151,936 logits: temperature 0.7, top-k 50, top-p 0.9", () => Probabilities(new() { Temperature = 0.7, TopK = 50, TopP = 0.9 })),
        new("top-p", "151,936 logits: top-p 0.9", () => Probabilities(new() { TopP = 0.9 })),
        new("noise", "normal [1,4,128,128] from a new seed", () => Noise(seed: 42, [1, 4, 128, 128])),
    ];

    private static Contest Sound(string function, int rate, Func<Tensor<float>, Tensor> compute, double tolerance)
    {
        DenseTensor<float> x = new TensorRandom(1).Uniform(30 * rate) - 0.5;
        return Allocating(() => compute(x), function, new() { ["x"] = x }, tolerance);
    }

    private static Contest Probabilities(TokenSampler sampler)
    {
        DenseTensor<float> x = new TensorRandom(1).Normal(Vocabulary) * 3;
        Dictionary<string, object> arguments = new() { ["x"] = x, ["temperature"] = sampler.Temperature, ["k"] = sampler.TopK, ["p"] = sampler.TopP };
        return Allocating(() => sampler.Probabilities(x), "audio.probabilities", arguments, tolerance: 1e-4);
    }

    private static Contest Noise(int seed, int[] shape) =>
        Allocating(() => new TensorRandom(seed).Normal(shape), "audio.noise", new() { ["seed"] = seed, ["shape"] = shape }, tolerance: 2e-5);

    private static Contest Allocating(Func<Tensor> call, string function, Dictionary<string, object> arguments, double tolerance)
    {
        Tensor result = call();
        return new Contest(() => result = call(), () => result) { Python = (function, arguments), AbsoluteTolerance = tolerance, Allocates = true };
    }
}
