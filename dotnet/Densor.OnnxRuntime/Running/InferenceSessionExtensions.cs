using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>Runs a model on tensors of any layout. Only the session needs disposing, and any number of threads may share it.</summary>
/// <remarks>
/// Names, element types, ranks and fixed sizes are checked before the run. An integer input is converted to the model's integer type
/// if no value changes, and <c>float</c> and <see cref="Half"/> to each other unless a finite value would overflow. Nothing else is.
/// </remarks>
public static class InferenceSessionExtensions
{
    /// <summary>Runs a model of one input, and gives its first output.</summary>
    /// <exception cref="ArgumentException">The model has other inputs, or the input or <typeparamref name="T"/> does not suit it.</exception>
    /// <exception cref="OnnxRuntimeException">The model failed.</exception>
    public static DenseTensor<T> Run<T>(this InferenceSession session, Tensor input)
    {
        ArgumentNullException.ThrowIfNull(input);
        using var call = new ModelCall(session);
        Signature signature = call.Signature;
        Port[] candidates = signature.RequiredInputs.Length > 0 ? signature.RequiredInputs : signature.Inputs;
        if (candidates is not [Port only])
        {
            throw signature.Mismatch($"The model has {candidates.Length} inputs, not one: name each, as in Run((\"name\", tensor), ...)");
        }

        Port output = signature.Output(signature.Outputs[0].Name);
        signature.CheckOutput(output, typeof(T));
        call.Add(signature.Input(only.Name), input);
        using IDisposableReadOnlyCollection<OrtValue> values = call.Fetch([output]);
        return Conversion.Read<T>(output.Kind!, values[0], output.Name);
    }

    /// <summary>Runs a model, and gives each of its outputs that is a tensor.</summary>
    /// <exception cref="ArgumentException">An input is missing, unknown, given twice, or does not suit the model.</exception>
    /// <exception cref="OnnxRuntimeException">The model failed.</exception>
    public static ModelOutputs Run(this InferenceSession session, params ReadOnlySpan<(string Name, Tensor Value)> inputs)
    {
        using var call = new ModelCall(session);
        call.Add(inputs);
        return call.Run(call.Signature.TensorOutputs);
    }

    /// <summary>Runs a model, and gives only the outputs that are named, in the model's order.</summary>
    /// <exception cref="ArgumentException">An input does not suit the model, or an output is unknown or no tensor.</exception>
    /// <exception cref="OnnxRuntimeException">The model failed, or <paramref name="options"/> ended it.</exception>
    public static ModelOutputs Run(
        this InferenceSession session, ReadOnlySpan<(string Name, Tensor Value)> inputs, ReadOnlySpan<string> outputNames, RunOptions? options = null)
    {
        using var call = new ModelCall(session);
        Port[] wanted = Array.ConvertAll(outputNames.ToArray(), call.Signature.Output);
        call.Add(inputs);
        return call.Run(wanted.Length == 1 ? wanted : [.. call.Signature.Outputs.Intersect(wanted)], options);
    }

    /// <summary>Runs a model into your tensors, which have the outputs' shapes and any layout. They may overlap the inputs.</summary>
    /// <remarks>The model writes a contiguous destination directly, so one may be changed though the run then fails.</remarks>
    /// <exception cref="ArgumentException">An input or a destination does not suit the model.</exception>
    /// <exception cref="OnnxRuntimeException">The model failed.</exception>
    public static void Run(this InferenceSession session, ReadOnlySpan<(string Name, Tensor Value)> inputs, ReadOnlySpan<(string Name, Tensor Value)> outputs)
    {
        using var call = new ModelCall(session);
        call.Add(inputs);
        call.RunInto(outputs);
    }

    /// <summary>Runs a model on the thread pool, and gives each of its outputs that is a tensor.</summary>
    /// <remarks>The model reads the inputs' own memory: change neither them nor the session until the task is done.</remarks>
    /// <exception cref="ArgumentException">An input is missing, unknown, given twice, or does not suit the model.</exception>
    /// <exception cref="OperationCanceledException">The run was cancelled. The model stops before its next operator.</exception>
    /// <exception cref="OnnxRuntimeException">The model failed.</exception>
    public static async Task<ModelOutputs> RunAsync(
        this InferenceSession session, IReadOnlyList<(string Name, Tensor Value)> inputs, CancellationToken cancellation = default)
    {
        ArgumentNullException.ThrowIfNull(inputs);
        using var call = new ModelCall(session) { OutlastsCaller = true };
        call.Add(inputs.ToArray());

        // ONNX Runtime's RunAsync needs each output's shape beforehand, and a session of two threads or more.
        using var options = new RunOptions();
        using CancellationTokenRegistration registration = cancellation.Register(() => options.Terminate = true);
        try
        {
            return await Task.Run(() => call.Run(call.Signature.TensorOutputs, options), cancellation).ConfigureAwait(false);
        }
        catch (OnnxRuntimeException failure) when (cancellation.IsCancellationRequested)
        {
            throw new OperationCanceledException("The run was cancelled.", failure, cancellation);
        }
    }

    /// <summary>Lists each input and output on a line: its name, element type and shape. A free axis shows as its name, or as <c>?</c>.</summary>
    public static string Describe(this InferenceSession session) => Signature.Of(session).ToString();
}
