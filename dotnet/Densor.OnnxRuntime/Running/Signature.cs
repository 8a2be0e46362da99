using System.Runtime.CompilerServices;
using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>A model's inputs and outputs, and the checks of what a caller gives for them. It is read once for each session.</summary>
internal sealed class Signature
{
    private static readonly ConditionalWeakTable<InferenceSession, Signature> OfSessions = [];

    private readonly Dictionary<string, Port> _inputs, _outputs;

    private Signature(InferenceSession session)
    {
        Inputs =
        [
            .. session.InputNames.Select(name => Port.Input(name, session.InputMetadata[name])),
            .. session.OverridableInitializerMetadata.Select(initializer => Port.OptionalInput(initializer.Key, initializer.Value)),
        ];
        Outputs = [.. session.OutputNames.Distinct().Select(name => Port.Output(name, session.OutputMetadata[name]))];
        RequiredInputs = [.. Inputs.Where(input => !input.IsOptional)];
        TensorOutputs = [.. Outputs.Where(output => output.Kind is not null)];
        _inputs = Inputs.ToDictionary(input => input.Name);
        _outputs = Outputs.ToDictionary(output => output.Name);
    }

    public Port[] Inputs { get; }

    public Port[] Outputs { get; }

    public Port[] RequiredInputs { get; }

    public Port[] TensorOutputs { get; }

    public static Signature Of(InferenceSession session)
    {
        ArgumentNullException.ThrowIfNull(session);
        Disposal.Check(session);
        return OfSessions.GetValue(session, static session => new Signature(session));
    }

    public Port? FindInput(string name) => _inputs.GetValueOrDefault(name);

    public Port? FindOutput(string name) => _outputs.GetValueOrDefault(name);

    /// <summary>The input of this name, which is a tensor.</summary>
    public Port Input(string name) => TensorPort(_inputs, name, "input");

    /// <summary>The output of this name, which is a tensor.</summary>
    public Port Output(string name) => TensorPort(_outputs, name, "output");

    /// <summary>Checks a tensor against an input, and gives its kind.</summary>
    public ElementKind CheckInput(Port input, Tensor tensor)
    {
        ElementKind? kind = ElementKind.Find(NotNull(input, tensor).ElementType);
        if (kind is null || !Conversion.SuitsInput(kind, input.Kind!))
        {
            bool canCast = kind is not null && kind.Type != typeof(string) && input.Kind!.Type != typeof(string);
            string remedy = canCast ? $": if those values are meant, cast them with To<{input.Kind!.Name}>()" : "";
            throw Mismatch(input, $"holds {ElementKind.NameOf(tensor.ElementType)}, but the model takes {input.Kind!.Name}{remedy}");
        }

        Check(input, input.Misfit(tensor.Dimensions));
        Check(input, tensor.Length > int.MaxValue ? $"has shape {ElementKind.List(tensor.Dimensions)}, whose copy would have more than {int.MaxValue} elements" : null);
        Check(input, Conversion.Loss(tensor, input.Kind!));
        return kind;
    }

    /// <summary>Checks the element type that an output is asked for in, and gives its kind.</summary>
    public ElementKind CheckOutput(Port output, Type wanted)
    {
        ElementKind? kind = ElementKind.Find(wanted);
        return Conversion.SuitsOutput(output.Kind!, kind) ? kind! : throw Mismatch(output, $"holds {output.Kind!.Name}, not {ElementKind.NameOf(wanted)}");
    }

    /// <summary>Checks a destination against an output, and gives its kind.</summary>
    public ElementKind CheckDestination(Port output, Tensor destination)
    {
        ElementKind kind = CheckOutput(output, NotNull(output, destination).ElementType);
        return output.Misfit(destination.Dimensions) is { } misfit ? throw Mismatch($"The destination of output '{output.Name}' {misfit}") : kind;
    }

    /// <summary>Throws if there is a fault: the rest of a sentence about the port.</summary>
    public void Check(Port port, string? fault)
    {
        if (fault is not null)
        {
            throw Mismatch(port, fault);
        }
    }

    public ArgumentException Mismatch(Port port, string fault) => Mismatch($"{port.Role} '{port.Name}' {fault}");

    public ArgumentException Mismatch(string fault, Exception? cause = null) => new($"{fault}.\n{this}", cause);

    public override string ToString() =>
        string.Join('\n', ["inputs:", .. Inputs.Select(input => $"  {input}"), "outputs:", .. Outputs.Select(output => $"  {output}")]);

    private static Tensor NotNull(Port port, Tensor tensor) => tensor ?? throw new ArgumentNullException(nameof(tensor), $"{port.Role} '{port.Name}' is null.");

    private Port TensorPort(Dictionary<string, Port> ports, string name, string role)
    {
        ArgumentNullException.ThrowIfNull(name);
        Port port = ports.GetValueOrDefault(name) ?? throw Mismatch($"The model has no {role} '{name}'");
        return port.Kind is not null ? port : throw Mismatch(port, $"is no tensor that Densor has, but {port.Type}: use ONNX Runtime's own Run for it");
    }
}
