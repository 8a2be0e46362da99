using System.Diagnostics;

namespace Densor.Tests;

internal static class Support
{
    private static readonly string Root = new Func<string>(() =>
    {
        string folder = AppContext.BaseDirectory;
        while (!File.Exists(Path.Join(folder, "Cargo.toml")))
        {
            folder = Path.GetDirectoryName(folder) ?? throw new DirectoryNotFoundException("The tests run outside the checkout.");
        }

        return folder;
    })();

    public static string InCheckout(string path) => Path.Join(Root, path);

    /// <summary>0, 1, 2 and so on, in a shape.</summary>
    public static DenseTensor<int> A(params int[] shape) => new(Enumerable.Range(0, shape.Aggregate(1, (a, b) => a * b)).ToArray(), shape);

    /// <summary>The elements in row-major order, read one at a time.</summary>
    public static T[] Values<T>(Tensor<T> tensor) => [.. tensor[Ellipsis].Select(element => element)];

    public static void Holds<T>(Tensor<T> tensor, int[] shape, params T[] values)
    {
        Assert.Equal(shape, tensor.Dimensions.ToArray());
        Assert.Equal(values, Values(tensor));
    }

    public static void Refused<TException>(string words, Action call)
        where TException : Exception => Assert.Contains(words, Assert.ThrowsAny<TException>(call).Message);

    /// <summary>Once warm. A background collection can add to a thread's count, so one clean try in five is enough.</summary>
    public static void AllocatesNothing(Action call)
    {
        long Try()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            call();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        Assert.Contains(0, Enumerable.Range(0, 5).Select(_ => Try()));
    }

    public static void AtEachThreadCount(Action check)
    {
        int before = TensorRuntime.MaxThreads;
        try
        {
            foreach (int threads in new[] { 1, 2, 7 })
            {
                TensorRuntime.MaxThreads = threads;
                check();
            }
        }
        finally
        {
            TensorRuntime.MaxThreads = before;
        }
    }

    /// <summary>Runs one of the programs that are built beside the tests.</summary>
    public static (int Code, string Text) RunProgram(string name, string[] arguments, string? folder = null, params (string Name, string Value)[] variables) =>
        Run("dotnet", [Path.Join(AppContext.BaseDirectory, name + ".dll"), .. arguments], folder, variables);

    /// <summary>Runs a script of tests/reference, or skips the test where the Python packages of scripts/test are absent.</summary>
    public static void RunPython(string script, params string[] arguments)
    {
        Assert.SkipUnless(Environment.GetEnvironmentVariable("DENSOR_TEST_PYTHON") is not null, "It needs the Python packages that scripts/test installs.");
        (int code, string text) = Run(Environment.GetEnvironmentVariable("DENSOR_TEST_PYTHON")!, [InCheckout($"tests/reference/{script}"), .. arguments]);
        Assert.True(code == 0, text);
    }

    public static (int Code, string Text) Run(string program, string[] arguments, string? folder = null, params (string Name, string Value)[] variables)
    {
        var start = new ProcessStartInfo(program, arguments) { RedirectStandardOutput = true, RedirectStandardError = true, WorkingDirectory = folder };
        foreach ((string name, string value) in variables)
        {
            start.Environment[name] = value;
        }

        using Process process = Process.Start(start)!;
        Task<string> errors = process.StandardError.ReadToEndAsync();
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        return (process.ExitCode, (output + errors.Result).ReplaceLineEndings("\n"));
    }
}

internal sealed class Scratch : IDisposable
{
    public string Folder { get; } = Directory.CreateTempSubdirectory("densor test ").FullName;

    public string this[string name] => Path.Join(Folder, name);

    public void Dispose() => Directory.Delete(Folder, recursive: true);
}
