using Densor;
using YoloSample;

(int height, int width) = (640, 640);
if (args is not ([] or [not ("-h" or "--help")]) && !(args is [_, string rows, string columns] && int.TryParse(rows, out height) && int.TryParse(columns, out width)))
{
    Console.Error.WriteLine("usage: Detections [OUTPUT.npy [HEIGHT WIDTH]]");
    return 2;
}

string path = args is [string given, ..] ? given : Path.Join(AppContext.BaseDirectory, "synthetic.npy");
if (args.Length == 0)
{
    Console.WriteLine("YoloSample the bundled input, which is synthetic: no model or photograph made it.");
}

try
{
    Tensor<float> output = Npy.Load(path) switch
    {
        Tensor<float> floats => floats,
        Tensor<Half> halves => halves.To<float>(),
        Tensor<double> doubles => doubles.To<float>(),
        Tensor other => throw new InvalidDataException($"it holds {other.ElementType.Name} elements, not floats"),
    };
    (Tensor<float> boxes, Tensor<float> scores, Tensor<long> classes) = Decoder.Decode(output, height, width);

    Console.WriteLine(scores.Length == 0 ? "Nothing scores above the threshold." : "score  class   left    top  right bottom");
    for (int i = 0; i < scores.Length; i++)
    {
        Console.WriteLine($"{scores[i]:F3}  {classes[i],5} {boxes[i, 0],6:F1} {boxes[i, 1],6:F1} {boxes[i, 2],6:F1} {boxes[i, 3],6:F1}");
    }

    return 0;
}
catch (Exception failure) when (failure is IOException or InvalidDataException or UnauthorizedAccessException or ArgumentException)
{
    Console.Error.WriteLine($"{path}: {failure.Message}");
    return 1;
}
