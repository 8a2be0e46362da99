using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Densor.Tests;

/// <summary>A name that both Python and LINQ have gives Python's answer, or does not compile.</summary>
public class LinqTests
{
    [Fact]
    public void MaxAndMinOfFloats_KeepNaN()
    {
        static float[] Ends<T>(Tensor<float> x) => new[] { x.To<T>().Max(), x.To<T>().Min() }.ToTensor().To<float>().ToArray();
        static float[][] OfEachType(Tensor<float> x) => [[x.Max(), x.Min()], Ends<double>(x), Ends<Half>(x), Ends<BF16>(x)];
        Assert.All(OfEachType(new[] { 1, float.NaN }.ToTensor()), ends => Assert.Equal([float.NaN, float.NaN], ends));
        Assert.All(OfEachType(new[] { 1f, -2, 3 }.ToTensor()), ends => Assert.Equal([3, -2], ends));
    }

    [Fact]
    public void OtherTypes_AndFormsWithAFunction_AreLinqs()
    {
        DenseTensor<int> x = A(2, 2);
        Assert.Equal((3, 0, 6, 0), (x.Max(), x.Min(), x.Sum(), x.Max(element => -element)));
        Assert.Equal((false, 2), ((x > 9).Any(element => element), (x > 1).Count(element => element)));
        Assert.Equal("pear", new[] { "apple", "pear" }.ToTensor().Max());
    }

    [Fact]
    public void AnyAndAMasksCount_DoNotCompile()
    {
        string[] calls = ["mask.Any()", "numbers.Any()", "(numbers > 1).Count()", "mask.LongCount()"];
        string errors = Compile($$"""
            using System.Linq;
            using Densor;
            class Program
            {
                object[] Ask(Tensor<bool> mask, DenseTensor<float> numbers) => [numbers.Count(), mask.Any(0), {{string.Join(", ", calls)}}];
            }
            """);
        Assert.Equal(calls.Length, Regex.Count(errors, ": error "));
        Assert.Equal(calls.Length, Regex.Count(errors, ": error .*AnyTrue.*CountTrue.*Length"));
    }

    /// <summary>What the newest installed C# compiler says of a user's source.</summary>
    private static string Compile(string source)
    {
        using var scratch = new Scratch();
        File.WriteAllText(scratch["Program.cs"], source);
        string runtime = RuntimeEnvironment.GetRuntimeDirectory();
        string sdk = Directory.GetDirectories(Path.Join(runtime, "../../../sdk"), "*.*").MaxBy(path => Version.Parse(Path.GetFileName(path).Split('-')[0]))!;
        string[] libraries = ["System.Private.CoreLib", "System.Runtime", "System.Linq"];
        IEnumerable<string> references = libraries.Select(name => Path.Join(runtime, $"{name}.dll")).Append(typeof(Tensor).Assembly.Location);
        string[] arguments = [Path.Join(sdk, "Roslyn/bincore/csc.dll"), "-target:library", "-preferreduilang:en", .. references.Select(path => $"-r:{path}"), "Program.cs"];
        return Run("dotnet", arguments, scratch.Folder).Text;
    }
}
