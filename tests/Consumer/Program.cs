// Uses each part of the package once, as an application would: the kernels and their pool, an error, and the files.
using System.Runtime.InteropServices;
using System.Text.Json;
using System.Text.Json.Serialization;
using Densor;
using Densor.Audio;
using Densor.Vision;

Console.WriteLine($"{RuntimeInformation.RuntimeIdentifier}, SIMD level {TensorRuntime.SimdLevel}, {TensorRuntime.MaxThreads} threads");

DenseTensor<int> ramp = new(Enumerable.Range(0, 1 << 20).ToArray(), [1 << 10, 1 << 10]);
Check("a large call", ramp.Clamp(10, 20).To<long>().SumAll() == (20L << 20) - 155);
Check("a refusal", Throws<IndexOutOfRangeException>(() => ramp.Index([5000])));

using var file = new MemoryStream();
Safetensors.Save(file, new Dictionary<string, Tensor> { ["corner"] = ramp[..2, ..2].To<float>() });
var corner = (DenseTensor<float>)Safetensors.Load(file.ToArray())["corner"];
string json = JsonSerializer.Serialize(corner, Generated.Default.DenseTensorSingle);
Check("writing JSON", json == "[[0,1],[1024,1025]]");
Check("reading JSON", JsonSerializer.Deserialize(json, Generated.Default.DenseTensorSingle)![1, 0] == 1024);

using var png = new MemoryStream();
DenseTensor<byte> picture = ramp[..4, ..6].To<byte>();
ImageFile.Save(png, picture, ImageFileFormat.Png);
Check("an image file", (ImageFile.Load(png.ToArray())[.., .., 0] == picture).AllTrue());

using var wav = new MemoryStream();
AudioFile.Save(wav, new[] { 0.5f, -0.25f }.ToTensor(), 16_000);
Check("a sound file", AudioFile.Load(wav.ToArray(), 16_000).ToArray() is [0.5f, -0.25f]);
Console.WriteLine("The package works");

static void Check(string what, bool holds)
{
    if (!holds)
    {
        throw new InvalidOperationException($"{what} went wrong");
    }
}

static bool Throws<TException>(Action call)
    where TException : Exception
{
    try
    {
        call();
        return false;
    }
    catch (TException)
    {
        return true;
    }
}

[JsonSerializable(typeof(DenseTensor<float>))]
internal sealed partial class Generated : JsonSerializerContext;
