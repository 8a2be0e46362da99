using System.Diagnostics;
using Densor.Audio;

namespace Densor.Benchmarks.Workloads;

/// <summary>Work on the file that benches/recording.py has soundfile write.</summary>
internal static class SoundFiles
{
    public static Contest FlacToInput()
    {
        string path = Path.GetFullPath("artifacts/recording.flac");
        using var python = Process.Start("python", ["benches/recording.py", path]);
        python.WaitForExit();
        if (python.ExitCode != 0)
        {
            throw new IOException("benches/recording.py failed");
        }

        AudioFeatures whisper = AudioFeatures.Whisper();
        Tensor? input = null;
        return new(() => input = whisper.Run(AudioFile.Load(path, 16000)), () => input!)
        {
            Python = ("audio.file_to_input", new() { ["path"] = path }),
            AbsoluteTolerance = 1e-3,
            Allocates = true,
        };
    }
}
