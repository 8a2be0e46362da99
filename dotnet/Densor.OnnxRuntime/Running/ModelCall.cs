using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>One run of a model. It checks the inputs as they are added, and owns every value and pin that the run needs.</summary>
internal sealed partial class ModelCall(InferenceSession session) : IDisposable
{
    /// <summary>Nothing changes these, so all runs can share them.</summary>
    private static readonly RunOptions DefaultOptions = new();

    private readonly List<string> _inputNames = [];
    private readonly List<OrtValue> _inputValues = [];
    private readonly List<RunValue> _owned = [];
    private int _requiredInputs;

    public Signature Signature { get; } = Signature.Of(session);

    /// <summary>Whether the run goes on after the caller has returned, who could then dispose a value that an input borrows from.</summary>
    public bool OutlastsCaller { get; init; }

    public void Add(ReadOnlySpan<(string Name, Tensor Value)> inputs)
    {
        foreach ((string name, Tensor tensor) in inputs)
        {
            Add(Signature.Input(name), tensor);
        }
    }

    public void Add(Port input, Tensor tensor)
    {
        ElementKind kind = input.Kind!;
        bool asItIs = Signature.CheckInput(input, tensor) == kind && kind.IsCanonical(tensor) && !(OutlastsCaller && kind.IsBorrowed(tensor));
        RunValue value = (asItIs ? RunValue.TryShare(kind, tensor) : null) ?? Copy(input, tensor);
        _owned.Add(value);
        Add(input, value.Value);
    }

    /// <summary>Adds a value that the caller owns.</summary>
    public void Add(Port input, OrtValue value)
    {
        Signature.Check(input, _inputNames.Contains(input.Name) ? "is given twice" : null);
        _inputNames.Add(input.Name);
        _inputValues.Add(value);
        _requiredInputs += input.IsOptional ? 0 : 1;
    }

    /// <summary>The value that was added for an input, if any.</summary>
    public OrtValue? Input(string name) => _inputNames.IndexOf(name) is >= 0 and int position ? _inputValues[position] : null;

    /// <summary>Whether an address is in a tensor that this run has pinned.</summary>
    public bool HasPinned(nint address) => _owned.Exists(value => value.Overlaps(address, 1));

    /// <summary>Runs the model. The caller disposes the values, which may share the inputs' memory, before this call.</summary>
    public IDisposableReadOnlyCollection<OrtValue> Fetch(Port[] outputs, RunOptions? options = null)
    {
        CheckReady(outputs.Length);
        options ??= DefaultOptions;
        ObjectDisposedException.ThrowIf(options.IsClosed, options);
        IDisposableReadOnlyCollection<OrtValue> values = session.Run(options, _inputNames, _inputValues, Array.ConvertAll(outputs, output => output.Name));
        GC.KeepAlive(options);
        return values;
    }

    /// <summary>Runs the model, and copies its outputs.</summary>
    public ModelOutputs Run(Port[] outputs, RunOptions? options = null)
    {
        using IDisposableReadOnlyCollection<OrtValue> values = Fetch(outputs, options);
        return new ModelOutputs(Signature, outputs, values);
    }

    public void Dispose()
    {
        foreach (RunValue value in _owned)
        {
            value.Dispose();
        }

        _owned.Clear();

        // Its finalizer would free the model under a run.
        GC.KeepAlive(session);
    }

    private RunValue Copy(Port input, Tensor tensor)
    {
        try
        {
            return new RunValue(input.Kind!.CopyToValue(tensor));
        }
        catch (ArgumentException failure)
        {
            throw Signature.Mismatch($"Input '{input.Name}' cannot be passed: {failure.Message.TrimEnd('.')}", failure);
        }
    }

    private void CheckReady(int outputs)
    {
        Disposal.Check(session);
        if (_requiredInputs < Signature.RequiredInputs.Length)
        {
            string[] missing = [.. Signature.RequiredInputs.Select(input => input.Name).Except(_inputNames)];
            throw Signature.Mismatch(missing is [string one] ? $"Input '{one}' is missing" : $"Inputs '{string.Join("', '", missing)}' are missing");
        }

        if (outputs == 0)
        {
            throw Signature.Mismatch("The run has no output that is a tensor");
        }
    }
}
