using System.Text;
using Densor.Generation;
using Generate;
using Microsoft.ML.OnnxRuntime;

const int MostTokens = 1000;

if (args is not ([_] or [_, "--model", _]) || args[0].Trim() is "" or "-h" or "--help")
{
    Console.Error.WriteLine("usage: Generate \"QUESTION\" [--model FOLDER]");
    return 2;
}

try
{
    string folder = args is [_, _, string given] ? given : await LanguageModel.DownloadAsync();
    using var model = new LanguageModel(folder);
    var chat = new Chat(folder);
    var greedy = new TokenSampler { Temperature = 0 };

    Console.OutputEncoding = Encoding.UTF8;
    foreach (string piece in chat.Answer(model.Continue(chat.Prompt(args[0]), greedy, Random.Shared).Take(MostTokens)))
    {
        Console.Write(piece);
    }

    Console.WriteLine();
    return 0;
}
catch (Exception failure) when (failure is IOException or InvalidDataException or UnauthorizedAccessException or ArgumentException or OnnxRuntimeException)
{
    Console.Error.WriteLine($"error: {failure.Message}");
    return 1;
}
