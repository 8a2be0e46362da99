using System.Diagnostics;
using System.Security.Cryptography;
using Densor.Audio;
using Densor.Generation;

namespace Densor.Probe;

internal static class AudioProbes
{
    /// <summary>A hash of results whose bits are the same at every SIMD level.</summary>
    public static string Bits()
    {
        DenseTensor<float> noise = new TensorRandom(1).Normal(50021);
        DenseTensor<float>[] results =
        [
            noise, noise.Resample(44100, 16000), noise.Resample(997, 1009),
            new TokenSampler { TopP = 0.9, Temperature = 0.3 }.Probabilities(noise), new TokenSampler { TopK = 99, MinP = 0.3 }.Probabilities(noise),
        ];
        return Convert.ToHexString(SHA256.HashData(Tensor.Concat<float>(results).Reinterpret<byte>().ToArray()));
    }

    /// <summary>Takes an hour of sound to each kind of features. It gives the MB of all the tensors, and by which the peak memory grew.</summary>
    public static (long Tensors, long Growth) AnHour()
    {
        Run(seconds: 30);
        long before = Peak();
        long bytes = Run(seconds: 3600);
        return (bytes >> 20, (Peak() - before) >> 20);
    }

    /// <summary>The MB of a sound file's result, and by which the peak memory grew.</summary>
    public static string LoadAt16Kilohertz(string path)
    {
        Run(seconds: 30);
        long before = Peak();
        long bytes = AudioFile.Load(path, 16000).Length * sizeof(float);
        return $"{bytes >> 20} {(Peak() - before) >> 20}";
    }

    private static long Peak()
    {
        using var process = Process.GetCurrentProcess();
        return process.PeakWorkingSet64;
    }

    private static long Run(int seconds)
    {
        DenseTensor<float> sound = new TensorRandom(1).Uniform(seconds * 22050), slower = sound.Resample(22050, 16000);
        Tensor[] all =
        [
            sound, slower, AudioFeatures.Whisper().Run(slower.Reshape(-1, 480000)),
            AudioFeatures.KaldiFbank().Run(slower), AudioFeatures.MelSpectrogram(16000, 400, 160, 80).Run(slower),
        ];
        return all.Sum(tensor => tensor.Length * sizeof(float));
    }
}
