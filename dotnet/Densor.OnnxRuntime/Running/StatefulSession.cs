using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>Runs a model whose outputs return as the next run's inputs. That state stays inside ONNX Runtime, uncopied.</summary>
/// <remarks>It follows one sequence, so calls from several threads take turns. Any number of them may share one session.</remarks>
public sealed class StatefulSession : IDisposable
{
    private readonly InferenceSession _session;
    private readonly State[] _states;

    /// <summary>The tensor outputs that are not state.</summary>
    private readonly Port[] _results;

    private readonly Lock _lock = new();
    private bool _isKeyValueCache;
    private DecoderStep? _lastStep;
    private bool _disposed;

    /// <summary>Pairs each output that is state with the input that it returns as.</summary>
    /// <param name="session">It stays yours to dispose.</param>
    /// <param name="state">The names of each pair.</param>
    /// <exception cref="ArgumentException">A name is unknown or used twice, or the two of a pair differ in element type.</exception>
    public StatefulSession(InferenceSession session, params ReadOnlySpan<(string Output, string Input)> state)
    {
        Signature signature = Signature.Of(session);
        var states = new List<State>();
        foreach ((string outputName, string inputName) in state)
        {
            Port output = signature.Output(outputName), input = signature.Input(inputName);
            signature.Check(output, states.Exists(other => other.Output == output) ? "is named twice" : null);
            signature.Check(input, states.Exists(other => other.Input == input) ? "is named twice" : null);
            signature.Check(output, output.Kind != input.Kind ? $"holds {output.Kind!.Name}, so it cannot return as '{input.Name}', which takes {input.Kind!.Name}" : null);
            states.Add(new State(output, input));
        }

        _session = session;
        _states = [.. states];
        _results = [.. signature.TensorOutputs.Except(states.Select(it => it.Output))];
    }

    /// <summary>For a decoder with Optimum's names: each <c>present.*</c> returns as <c>past_key_values.*</c>, which starts with a length of 0.</summary>
    /// <remarks>
    /// A run fills in what the model has and the caller leaves out: <c>attention_mask</c>, <c>position_ids</c>, <c>cache_position</c> and
    /// <c>use_cache_branch</c>. A merged decoder's encoder keys and values are kept from the first step.
    /// </remarks>
    /// <exception cref="ArgumentException">The model has no such outputs and inputs.</exception>
    public static StatefulSession WithKeyValueCache(InferenceSession session) =>
        new(session, DecoderStep.CacheNames(Signature.Of(session))) { _isKeyValueCache = true };

    /// <summary>Runs one step, and gives the outputs that are not state. A run that fails leaves the state as it was.</summary>
    /// <param name="inputs">
    /// A state input among them replaces what is held. One that is neither given nor held starts as zeros, and a free axis of it takes
    /// the size of the given inputs' axis of the same name.
    /// </param>
    /// <exception cref="ArgumentException">An input does not suit the model, or a state's size cannot be known and so it must be given.</exception>
    /// <exception cref="OnnxRuntimeException">The model failed.</exception>
    public ModelOutputs Run(params ReadOnlySpan<(string Name, Tensor Value)> inputs)
    {
        lock (_lock)
        {
            ObjectDisposedException.ThrowIf(_disposed, this);
            using var call = new ModelCall(_session);
            call.Add(inputs);
            Dictionary<string, Tensor> given = inputs.ToArray().ToDictionary();
            DecoderStep? step = _isKeyValueCache ? new DecoderStep(call.Signature, given, _states.Select(state => state.Input), _lastStep) : null;
            step?.FillIn(call);
            foreach (State state in _states.Where(state => !given.ContainsKey(state.Input.Name)))
            {
                if (state.Value is null)
                {
                    call.Add(state.Input, FirstState(call.Signature, state.Input, given, step));
                }
                else
                {
                    call.Add(state.Input, state.Value);
                }
            }

            ModelOutputs results = Advance(call, step);
            _lastStep = step;
            return results;
        }
    }

    /// <summary>Drops the state, so that the next run is a first one.</summary>
    public void Reset()
    {
        lock (_lock)
        {
            Array.ForEach(_states, state => state.Hold(null));
            _lastStep = null;
        }
    }

    /// <summary>Frees the state now, and leaves the session open. Without this, the state is freed once it is collected.</summary>
    public void Dispose()
    {
        lock (_lock)
        {
            Reset();
            _disposed = true;
        }
    }

    private static Tensor FirstState(Signature signature, Port input, Dictionary<string, Tensor> given, DecoderStep? step)
    {
        int[] shape = [.. input.Sizes];
        for (int axis = 0; axis < shape.Length; axis++)
        {
            if (shape[axis] < 0)
            {
                shape[axis] = step?.FirstSize(input, axis) ?? SizeOfAxis(signature, input.AxisNames[axis], given)
                    ?? throw signature.Mismatch(input, $"is state, and no input that is given tells the size of its axis {axis}: give its first value to this run");
            }
        }

        return input.Kind!.Zeros(shape);
    }

    private static int? SizeOfAxis(Signature signature, string axisName, Dictionary<string, Tensor> given)
    {
        foreach ((string name, Tensor tensor) in given)
        {
            if (!string.IsNullOrEmpty(axisName) && Array.IndexOf(signature.Input(name).AxisNames, axisName) is >= 0 and int axis)
            {
                return tensor.Dimensions[axis];
            }
        }

        return null;
    }

    /// <summary>Runs the model, and takes over the new state once nothing more can fail.</summary>
    private ModelOutputs Advance(ModelCall call, DecoderStep? step)
    {
        State[] renewed = [.. _states.Where(state => step?.Keeps(state.Input) != true)];
        List<OrtValue> unheld = [.. call.Fetch([.. _results, .. renewed.Select(state => state.Output)])];
        try
        {
            var results = new ModelOutputs(call.Signature, _results, unheld);
            Dictionary<State, OrtValue> next = renewed.Zip(unheld.Skip(_results.Length)).ToDictionary();
            foreach (State state in _states)
            {
                // A value that lies in this run's inputs, or is one of them, would not outlast it.
                ElementKind kind = state.Input.Kind!;
                OrtValue value = next.GetValueOrDefault(state) ?? call.Input(state.Input.Name)!;
                if (next.ContainsKey(state) ? call.HasPinned(kind.Address(value)) : value != state.Value)
                {
                    next[state] = kind.CopyToValue(kind.View(value));
                    unheld.Add(next[state]);
                }
            }

            foreach ((State state, OrtValue value) in next)
            {
                state.Hold(value);
                unheld.Remove(value);
            }

            return results;
        }
        finally
        {
            unheld.ForEach(value => value.Dispose());
        }
    }

    private sealed class State(Port output, Port input)
    {
        public Port Output => output;

        public Port Input => input;

        public OrtValue? Value { get; private set; }

        public void Hold(OrtValue? value)
        {
            Value?.Dispose();
            Value = value;
        }
    }
}
