using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>Turns the lists among a step's operands into tensors, of the type that the kernels would read their numbers in.</summary>
internal static class Lists
{
    /// <summary>Replaces each list, and gives the step's type with them. It is <c>float</c> where a factor stays that beside 16-bit floats.</summary>
    /// <exception cref="ArgumentException">The step would refuse one of the numbers as a scalar.</exception>
    public static unsafe DType Convert(ElementwiseOp op, Span<Term> terms, DType asked)
    {
        List<ListEntry> entries = [];
        for (int operand = 0; operand < terms.Length; operand++)
        {
            AddEntries(entries, terms[operand], (uint)operand);
        }

        ListTypes types;
        fixed (ListEntry* first = CollectionsMarshal.AsSpan(entries))
        {
            Kernels.ConvertLists(op, first, (nuint)entries.Count, asked, &types);
        }

        for (int operand = 0; operand < terms.Length; operand++)
        {
            if (terms[operand].IsList)
            {
                terms[operand] = DTypes.Visit(types.ListDType, new Numbers(entries.FindAll(entry => entry.Operand == operand)));
            }
        }

        return types.ResultDType;
    }

    private static void AddEntries(List<ListEntry> entries, in Term term, uint operand)
    {
        if ((term.Step?.DType ?? term.Operand.Tensor?.DType) is DType dtype)
        {
            entries.Add(new() { Operand = operand, IsTensor = 1, DType = dtype });
        }
        else if (term.IsList || term.Operand.DType != 0)
        {
            Operand[] numbers = term.Operand.List ?? [term.Operand];
            entries.AddRange(numbers.Select(number => new ListEntry { Operand = operand, DType = number.DType, Bits = number.Bits }));
        }
    }

    /// <summary>Makes a tensor of numbers that have been converted.</summary>
    private sealed class Numbers(List<ListEntry> entries) : IDTypeVisitor<Tensor>
    {
        public Tensor Visit<T>()
            where T : unmanaged => Tensor.FromMemory(entries.Select(entry => Unsafe.As<long, T>(ref entry.Bits)).ToArray(), [entries.Count]);
    }
}
