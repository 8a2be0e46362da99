namespace Densor.Probe.Conformance;

/// <summary>Runs a case in every form that its operation has, and compares the outcomes.</summary>
internal static class Judge
{
    /// <summary>What is wrong, or null if the case passes.</summary>
    public static string? FaultOf(Case item)
    {
        Case[] operands = [.. new[] { item.Find("input"), item.Find("left"), item.Find("right"), item.Find("tensors")?.Items[0] }.OfType<Case>()];
        string input = operands.Select(operand => operand.Find("dtype")?.Text).First(dtype => dtype is not null)!;
        string? output = (item.Find("out_dtype") ?? item.Find("to") ?? item.Find("expect")?["dtype"])?.Text;
        // An error must not be merely that of asking for the wrong type.
        string[] outputs = output is null ? Typed.Names : [output];
        return outputs.Select(each => FaultOf(item, input, each)).FirstOrDefault(fault => fault is not null);
    }

    private static string? FaultOf(Case item, string input, string output)
    {
        string? error = item.Find("error")?.Text;
        try
        {
            foreach ((string key, Tensor result) in Typed.Of(input).Run(item, Typed.Of(output)))
            {
                if (error is not null)
                {
                    return $"expected an {error} error, got {result}";
                }

                if (!Typed.Of(item[key]["dtype"].Text).Matches(item[key], result, item.Find("tolerance")))
                {
                    return $"expected {item[key].AsTensor()}\ngot {result}";
                }
            }

            return null;
        }
        catch (Exception failure) when (failure is ArgumentException or IndexOutOfRangeException)
        {
            return error == (failure is ArgumentException ? "argument" : "index") ? null : failure.ToString();
        }
    }
}
