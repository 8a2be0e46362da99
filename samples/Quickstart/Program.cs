using System.Diagnostics;
using Densor;
using Densor.Vision;
using static Densor.TensorIndex;

if (args is [_, _, ..] or ["-h" or "--help"])
{
    Console.Error.WriteLine("usage: Quickstart [IMAGE]");
    return 2;
}

try
{
    long start = Stopwatch.GetTimestamp();
    DenseTensor<byte> photo = ImageFile.Load(args is [string path] ? path : Path.Join(AppContext.BaseDirectory, "cat.jpg"));

    // Resize, crop, scale to between 0 and 1, and put the channels first: a model's input.
    DenseTensor<float> input = ImagePreprocessor.CenterCrop(256, 224, Resampling.PillowBilinear).Run(photo);

    // And back, to look at what the model would see.
    Tensor<byte> picture = (input[0, ..].Permute(1, 2, 0) * 255).Round().To<byte>();

    // Every pixel whose red is above 200.
    Tensor<byte> bright = photo[photo[Ellipsis, 0] > 200];

    TimeSpan time = Stopwatch.GetElapsedTime(start);
    Console.WriteLine($"photo    {Shape(photo)}, sum {photo.SumAll<long>()}");
    Console.WriteLine($"input    {Shape(input)}, mean {input.MeanAll():F4}");
    Console.WriteLine($"picture  {Shape(picture)}, sum {picture.SumAll<long>()}");
    Console.WriteLine($"bright   {Shape(bright)}, sum {bright.SumAll<long>()}");
    Console.WriteLine($"{time.TotalMilliseconds:F1} ms with start-up, SIMD level {TensorRuntime.SimdLevel}, up to {TensorRuntime.MaxThreads} threads");

    string folder = Directory.CreateDirectory("quickstart-output").FullName;
    Npy.Save(Path.Join(folder, "input.npy"), input);
    ImageFile.Save(Path.Join(folder, "input.png"), picture);
    Console.WriteLine($"Saved input.npy and input.png in {folder}");
    return 0;
}
catch (Exception failure) when (failure is IOException or InvalidDataException or NotSupportedException or UnauthorizedAccessException or ArgumentException)
{
    Console.Error.WriteLine(failure.Message);
    return 1;
}

static string Shape(Tensor tensor) => $"shape [{string.Join(", ", tensor.Dimensions.ToArray())}]";
