using System.Collections;
using System.Diagnostics.CodeAnalysis;
using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>A run's outputs by name, in the model's order. They own their memory, so they outlive the session and need no disposing.</summary>
[SuppressMessage("Naming", "CA1710", Justification = "Users know these as a model's outputs.")]
public sealed class ModelOutputs : IReadOnlyDictionary<string, Tensor>
{
    private readonly Signature _signature;
    private readonly Port[] _outputs;
    private readonly Tensor[] _tensors;

    /// <summary>Copies the first of the values, one for each output.</summary>
    internal ModelOutputs(Signature signature, Port[] outputs, IReadOnlyList<OrtValue> values)
    {
        _signature = signature;
        _outputs = outputs;
        _tensors = new Tensor[outputs.Length];
        for (int i = 0; i < outputs.Length; i++)
        {
            _tensors[i] = outputs[i].Kind!.Read(values[i]);
        }
    }

    /// <inheritdoc/>
    public int Count => _outputs.Length;

    /// <inheritdoc/>
    public IEnumerable<string> Keys => _outputs.Select(output => output.Name);

    /// <inheritdoc/>
    public IEnumerable<Tensor> Values => _tensors.Select(tensor => tensor);

    /// <summary>An output, as a <see cref="DenseTensor{T}"/> of the model's element type.</summary>
    /// <exception cref="KeyNotFoundException">The run gave no such tensor.</exception>
    public Tensor this[string key] => TryGetValue(key, out Tensor? tensor) ? tensor : throw new KeyNotFoundException($"{Absent(key)}.\n{_signature}");

    /// <summary>An output, with its element type. Between <c>float</c> and <see cref="Half"/> it is converted, to a new tensor.</summary>
    /// <exception cref="ArgumentException">The run gave no such tensor, it has another element type, or a finite value would overflow.</exception>
    public DenseTensor<T> Get<T>(string name)
    {
        Tensor tensor = TryGetValue(name, out Tensor? found) ? found : throw _signature.Mismatch(Absent(name));
        if (tensor is DenseTensor<T> same)
        {
            return same;
        }

        _signature.CheckOutput(_signature.Output(name), typeof(T));
        return Conversion.Copy<T>(tensor, name);
    }

    /// <inheritdoc/>
    public bool ContainsKey(string key) => TryGetValue(key, out _);

    /// <inheritdoc/>
    public bool TryGetValue(string key, [MaybeNullWhen(false)] out Tensor value)
    {
        ArgumentNullException.ThrowIfNull(key);
        int position = Array.FindIndex(_outputs, output => output.Name == key);
        value = position < 0 ? null : _tensors[position];
        return position >= 0;
    }

    /// <inheritdoc/>
    public IEnumerator<KeyValuePair<string, Tensor>> GetEnumerator() => Keys.Zip(_tensors, KeyValuePair.Create).GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private string Absent(string name) => _signature.FindOutput(name) switch
    {
        null => $"The model has no output '{name}'",
        { Kind: null } output => $"Output '{name}' is no tensor that Densor has, but {output.Type}: use ONNX Runtime's own Run for it",
        _ => $"Output '{name}' is state, or was not asked for: this run gave '{string.Join("', '", Keys)}'",
    };
}
