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

    private static string? FaultOf(Case item, string input, string output) =>
        Typed.Of(input).Run(item, Typed.Of(output)).Select(form => FaultOf(item, form)).DefaultIfEmpty("it has no form").FirstOrDefault(fault => fault is not null);

    private static string? FaultOf(Case item, Form form)
    {
        string? error = item.Find("error")?.Text;
        try
        {
            Tensor result = form.Run();
            return error is not null ? $"expected an {error} error, got {result}"
                : Typed.Of(item[form.Key]["dtype"].Text).Matches(item[form.Key], result, item.Find("tolerance")) ? null
                : $"expected {item[form.Key].AsTensor()}\ngot {result}";
        }
        catch (Exception failure) when (failure is ArgumentException or IndexOutOfRangeException or DivideByZeroException)
        {
            return error == (failure is ArgumentException ? "argument" : failure is DivideByZeroException ? "zero" : "index") ? null : failure.ToString();
        }
    }
}
