using Microsoft.ML.OnnxRuntime;

namespace Densor;

// A run into the caller's tensors.
internal sealed partial class ModelCall
{
    /// <summary>Runs the model into the destinations: directly where it can, and else into a value that is then copied.</summary>
    public void RunInto(ReadOnlySpan<(string Name, Tensor Value)> outputs)
    {
        CheckReady(outputs.Length);
        int inputs = _owned.Count;
        var destinations = new List<Destination>(outputs.Length);
        foreach ((string name, Tensor tensor) in outputs)
        {
            Port output = Signature.Output(name);
            Signature.Check(output, destinations.Exists(earlier => earlier.Output == output) ? "is given twice" : null);
            destinations.Add(Place(output, tensor, inputs));
        }

        Fill(destinations.FindAll(destination => destination.Route != Route.FromInput));

        // All are checked before any is written, and an input is read before a destination that overlaps it changes.
        var results = new List<(Destination To, Tensor Result)>();
        foreach (Destination destination in destinations.Where(destination => destination.Route != Route.Direct))
        {
            ElementKind kind = destination.Output.Kind!;
            Tensor result = destination.Route == Route.FromInput ? kind.Read(destination.Value) : kind.View(destination.Value);
            Signature.Check(destination.Output, Conversion.Loss(result, destination.Kind));
            results.Add((destination, result));
        }

        results.ForEach(it => it.To.Kind.Write(it.Result, it.To.Tensor));
    }

    /// <summary>Checks a destination, and chooses its route. The first <paramref name="inputs"/> of the run's values are inputs.</summary>
    private Destination Place(Port output, Tensor tensor, int inputs)
    {
        ElementKind kind = Signature.CheckDestination(output, tensor);
        if (!kind.IsContiguous(tensor))
        {
            CheckWritable(output, tensor, kind);
        }

        // For an output that is an input, ONNX Runtime would hand on the input's value, and leave ours unwritten.
        if (Input(output.Name) is { } passedOn)
        {
            CheckShape(output, tensor, passedOn, cause: null);
            return new Destination(output, tensor, kind, passedOn, Route.FromInput);
        }

        if (kind == output.Kind && RunValue.TryShare(kind, tensor) is { } shared)
        {
            int overlapped = _owned.FindLastIndex(other => other.Overlaps(shared.Start, shared.Bytes));
            _owned.Add(shared);
            Signature.Check(output, overlapped >= inputs ? "has a destination that overlaps another output's" : null);
            if (overlapped < 0)
            {
                return new Destination(output, tensor, kind, shared.Value, Route.Direct);
            }
        }

        OrtValue staging = OrtValue.CreateAllocatedTensorValue(OrtAllocator.DefaultInstance, output.Kind!.Onnx, ValueMemory.Shape(tensor));
        _owned.Add(new RunValue(staging));
        return new Destination(output, tensor, kind, staging, Route.Staged);
    }

    private void Fill(List<Destination> destinations)
    {
        if (destinations.Count == 0)
        {
            return;
        }

        try
        {
            session.Run(DefaultOptions, _inputNames, _inputValues, destinations.ConvertAll(it => it.Output.Name), destinations.ConvertAll(it => it.Value));
        }
        catch (OnnxRuntimeException failure)
        {
            // A wrong size on a free axis shows only now, in words that vary. A run without destinations finds it, or fails alike.
            using IDisposableReadOnlyCollection<OrtValue> results = Fetch([.. destinations.Select(destination => destination.Output)]);
            foreach ((Destination destination, OrtValue result) in destinations.Zip(results))
            {
                CheckShape(destination.Output, destination.Tensor, result, failure);
            }

            throw;
        }

        // ONNX Runtime lets one element pass in any rank, and gives the value the result's.
        foreach (Destination destination in destinations)
        {
            if (destination.Tensor.Length == 1)
            {
                CheckShape(destination.Output, destination.Tensor, destination.Value, cause: null);
            }
        }
    }

    /// <summary>A copy onto itself changes nothing, and is refused just as the last one would be, if the view's own elements overlap.</summary>
    private void CheckWritable(Port output, Tensor destination, ElementKind kind)
    {
        try
        {
            kind.Write(destination, destination);
        }
        catch (ArgumentException failure)
        {
            throw Signature.Mismatch($"The destination of output '{output.Name}' cannot be written: {failure.Message}", failure);
        }
    }

    private void CheckShape(Port output, Tensor destination, OrtValue result, Exception? cause)
    {
        int[] shape = ValueMemory.Extent(result).Shape;
        if (!destination.Dimensions.SequenceEqual(shape))
        {
            throw Signature.Mismatch(
                $"Output '{output.Name}' has shape {ElementKind.List(shape)} for these inputs, but its destination has {ElementKind.List(destination.Dimensions)}", cause);
        }
    }

    private enum Route
    {
        /// <summary>The model writes the destination's own memory.</summary>
        Direct,

        /// <summary>The destination is strided, of another type, of strings, or overlaps an input.</summary>
        Staged,

        /// <summary>The output is one of the inputs.</summary>
        FromInput,
    }

    private sealed record Destination(Port Output, Tensor Tensor, ElementKind Kind, OrtValue Value, Route Route);
}
