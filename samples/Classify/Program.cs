using System.Text.Json;
using Classify;
using Microsoft.ML.OnnxRuntime;

if (args is not [string folder, _, ..])
{
    Console.Error.WriteLine("usage: Classify FOLDER IMAGE...");
    return 2;
}

int status = 0;
Report(folder, () =>
{
    using var classifier = new Classifier(Directory.Exists(folder) ? folder : throw new DirectoryNotFoundException("there is no such folder"));
    foreach (string path in args[1..])
    {
        Report(path, () =>
        {
            (string Label, float Probability)[] best = classifier.Top(path);
            Console.WriteLine(path);
            foreach ((string label, float probability) in best)
            {
                Console.WriteLine($"  {probability:F4}  {label}");
            }
        });
    }
});
return status;

// One bad image does not stop the others.
void Report(string path, Action work)
{
    try
    {
        work();
    }
    catch (Exception failure) when (failure is IOException or InvalidDataException or UnauthorizedAccessException or ArgumentException
        or NotSupportedException or InvalidOperationException or JsonException or OnnxRuntimeException)
    {
        Console.Error.WriteLine(failure.Message.StartsWith($"{path}: ", StringComparison.Ordinal) ? failure.Message : $"{path}: {failure.Message}");
        status = 1;
    }
}
