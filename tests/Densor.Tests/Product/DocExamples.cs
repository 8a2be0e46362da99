using System.Globalization;
using System.Text.RegularExpressions;
using Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor.Tests;

/// <summary>DocExamples.targets adds a test for each example. They run beside cat.jpg, a tiny classifier in resnet-50/, and a model.onnx that negates a, giving y.</summary>
public sealed partial class DocExamples : IDisposable
{
    private readonly Scratch _scratch = new();
    private readonly string _before = Environment.CurrentDirectory;

    public DocExamples()
    {
        File.Copy(InCheckout("samples/Quickstart/cat.jpg"), _scratch["cat.jpg"]);
        ImageFiles.TinyClassifier.Write(_scratch["resnet-50"]);
        File.WriteAllBytes(_scratch["model.onnx"], OnnxModel.Of("Neg", [TensorElementType.Float], TensorElementType.Float));
        File.WriteAllBytes(_scratch["running_sum.onnx"], Models.RunningSum("count", "count").ToBytes());
        Environment.CurrentDirectory = _scratch.Folder;
    }

    public void Dispose()
    {
        Environment.CurrentDirectory = _before;
        _scratch.Dispose();
    }

    [Fact]
    public void ThePythonRecipes_GiveTheSameResults() => RunPython("recipes.py", InCheckout("docs/recipes.md"));

    [Fact]
    public void ThePortingPage_GivesPythonsResults()
    {
        // Distinct values of either sign, in no order.
        static Tensor<float> Shuffled(params int[] shape) => A(shape).Map(it => ((it * 7 % 25) - 8.5f) / 2);
        (Tensor<float> x, Tensor<float> w, Tensor<long> i) = (Shuffled(2, 3, 4), Shuffled(4, 3), A(2, 3, 2).Map(it => it * 5L % 7 % 4));
        var results = new Dictionary<string, Tensor> { ["x"] = x, ["w"] = w, ["mask"] = x > 1, ["i"] = i };
        foreach ((int line, object value) in PortedRows(x, w, x > 1, i))
        {
            results[$"{line}"] = value as Tensor ?? (Tensor<double>)Convert.ToDouble(value, CultureInfo.InvariantCulture);
        }

        Npz.Save("results.npz", results);
        RunPython("porting.py", InCheckout("docs/porting.md"), _scratch["results.npz"]);
        RunPython("recipes.py", InCheckout("docs/porting.md"));
    }

    /// <summary>Compares a shape, or values to four decimals.</summary>
    private static void Check(object value, string expected)
    {
        string text = value is Tensor tensor && expected.Contains("shape", StringComparison.Ordinal)
            ? $"shape [{string.Join(", ", tensor.Dimensions.ToArray())}]"
            : Convert.ToString(value, CultureInfo.InvariantCulture)!.Split('\n', 2)[^1];
        text = Fraction().Replace(text, number => double.Parse(number.Value, CultureInfo.InvariantCulture).ToString("0.####", CultureInfo.InvariantCulture));
        Assert.Equal(expected.Trim(), string.Join(' ', text.Split([' ', '\n'], StringSplitOptions.RemoveEmptyEntries)));
    }

    [GeneratedRegex(@"\d+\.\d+(E-\d+)?")]
    private static partial Regex Fraction();
}
