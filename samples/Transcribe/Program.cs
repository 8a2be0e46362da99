using System.Text;
using Densor;
using Densor.Audio;
using Microsoft.ML.OnnxRuntime;
using Samples;
using Transcribe;

if (args is not ([_] or [_, "--model", _]) || args[0] is "" or "-h" or "--help")
{
    Console.Error.WriteLine("usage: Transcribe FILE [--model FOLDER]");
    return 2;
}

try
{
    DenseTensor<float> sound = AudioFile.Load(args[0], Whisper.SampleRate);
    if (sound.Length == 0 || !sound.IsFinite().AllTrue())
    {
        throw new InvalidDataException($"{args[0]} has {(sound.Length == 0 ? "no samples" : "samples that are NaN or infinite")}");
    }

    Tensor<float>[] clips = sound.SplitAtPauses(Whisper.ClipLength);

    using var whisper = new Whisper(args is [_, _, string folder] ? folder : await Whisper.DownloadAsync());
    var lines = new List<string>();
    foreach (Tensor<float> clip in clips)
    {
        Progress.Show("Transcribing", lines.Count, clips.Length);
        lines.Add(whisper.Text(whisper.Tokens(clip)));
    }

    Progress.Show("Transcribing", clips.Length, clips.Length);
    Console.OutputEncoding = Encoding.UTF8;
    lines.ForEach(Console.WriteLine);
    return 0;
}
catch (Exception failure) when (failure is IOException or InvalidDataException or NotSupportedException or UnauthorizedAccessException or ArgumentException or OnnxRuntimeException)
{
    Console.Error.WriteLine($"error: {failure.Message.ReplaceLineEndings(" ")}");
    return 1;
}
