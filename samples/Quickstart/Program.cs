using System.Diagnostics;
using Densor;
using Quickstart;
using static Densor.TensorIndex;

if (args is [_, _, ..] or ["-h" or "--help"])
{
    Console.Error.WriteLine("usage: Quickstart [IMAGE.npy]");
    return 2;
}

string path = args is [string given] ? given : Path.Join(AppContext.BaseDirectory, "cat.npy");
try
{
    Tensor<byte> photo = Pictures.AsRgb(Npy.Load<byte>(path));
    long start = Stopwatch.GetTimestamp();

    // Crop, RGB to BGR, channels first, a batch axis, to float, and clamp: a model's input.
    Tensor<byte> crop = photo[38..262, 113..337];
    DenseTensor<float> input = crop[Ellipsis, [2, 1, 0]].Permute(2, 0, 1)[None].To<float>().Clamp(16, 235);

    // Every pixel whose red is above 200.
    Tensor<byte> bright = photo[photo[Ellipsis, 0] > 200];

    TimeSpan time = Stopwatch.GetElapsedTime(start);
    Console.WriteLine($"photo   {Describe(photo)}");
    Console.WriteLine($"input   {Describe(input)}");
    Console.WriteLine($"bright  {Describe(bright)}");
    Console.WriteLine($"{time.TotalMilliseconds:F1} ms with start-up, SIMD level {TensorRuntime.SimdLevel}, up to {TensorRuntime.MaxThreads} threads");

    string folder = Directory.CreateDirectory("quickstart-output").FullName;
    Npy.Save(Path.Join(folder, "input.npy"), input);
    if (input.Length == 0)
    {
        Console.WriteLine("The crop starts outside this small image, so the picture shows all of it, clamped.");
    }

    Tensor<byte> picture = input.Length == 0 ? photo.Clamp(16, 235) : input[0, Slice(step: -1)].Permute(1, 2, 0).To<byte>();
    Pictures.SavePng(Path.Join(folder, "input.png"), picture);
    Console.WriteLine($"Saved input.npy and input.png in {folder}");
    return 0;
}
catch (Exception failure) when (failure is IOException or InvalidDataException or UnauthorizedAccessException or ArgumentException)
{
    Console.Error.WriteLine($"{path}: {failure.Message}");
    return 1;
}

static string Describe<T>(Tensor<T> tensor) =>
    $"shape [{string.Join(", ", tensor.Dimensions.ToArray())}], sum {tensor.Reshape(-1).Sum<long>(axis: 0).Item()}";
