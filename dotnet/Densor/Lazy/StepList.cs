using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

/// <summary>An expression on the stack, as the native library takes it: each tensor and each step once, and a step after those that it reads.</summary>
internal unsafe ref struct StepList
{
    public const int MaxSteps = Constants.MaxSteps;
    public const int MaxTensors = Constants.MaxTensors;

    private readonly Span<Step> _steps;
    private Expressions _expressions;
    private Tensors _tensors;
    private int _stepCount;
    private int _tensorCount;

    private StepList(Span<Step> room) => _steps = room;

    /// <summary>The exact numbers of steps and tensors.</summary>
    /// <exception cref="ArgumentException">One is past its limit.</exception>
    public static (int Steps, int Tensors) Count(TensorExpression expression)
    {
        var list = new StepList(stackalloc Step[MaxSteps]);
        list.Add(expression);
        return (list._stepCount, list._tensorCount);
    }

    public static void Run(TensorExpression expression, scoped in Borrowed result)
    {
        Step* steps = stackalloc Step[expression.Size.Steps];
        ListedTensor* tensors = stackalloc ListedTensor[expression.Size.Tensors];
        var list = new StepList(new Span<Step>(steps, expression.Size.Steps));
        list.Add(expression);
        list.PinAndRun(tensors, 0, steps, result);
    }

    private static ArgumentException TooMany(int limit, string what) =>
        Errors.Argument($"an expression may have at most {limit} {what}; evaluate a part of it first, and go on from that tensor");

    private int Add(TensorExpression expression)
    {
        for (int number = _stepCount - 1; number >= 0; number--)
        {
            if (ReferenceEquals(_expressions[number], expression))
            {
                return number;
            }
        }

        // Each operand is within the limits, which bounds the depth.
        var step = new Step
        {
            ElementwiseOp = expression.Op,
            DType = expression.DType,
            First = Source(expression.First),
            Second = Source(expression.Second),
            Third = Source(expression.Third),
        };
        _expressions[_stepCount < MaxSteps ? _stepCount : throw TooMany(MaxSteps, "steps")] = expression;
        _steps[_stepCount] = step;
        return _stepCount++;
    }

    private int Add(Tensor tensor)
    {
        for (int number = 0; number < _tensorCount; number++)
        {
            if (ReferenceEquals(_tensors[number], tensor))
            {
                return number;
            }
        }

        _tensors[_tensorCount < MaxTensors ? _tensorCount : throw TooMany(MaxTensors, "tensors")] = tensor;
        return _tensorCount++;
    }

    private StepSource Source(Term term) => term switch
    {
        { Step: { } step } => new() { SourceKind = SourceKind.Step, Bits = Add(step) },
        { Operand.Tensor: { } tensor } => new() { SourceKind = SourceKind.Tensor, Bits = Add(tensor) },
        { Operand.DType: 0 } => default,
        _ => new() { SourceKind = SourceKind.Scalar, DType = term.Operand.DType, Bits = term.Operand.Bits },
    };

    /// <summary>Pins one tensor in each frame, then makes the call.</summary>
    private readonly void PinAndRun(ListedTensor* tensors, int pinned, Step* steps, scoped in Borrowed result)
    {
        if (pinned < _tensorCount)
        {
            Borrowed tensor = _tensors[pinned].Borrow();
            nint* layout = stackalloc nint[2 * tensor.Rank];
            fixed (byte* data = &Unsafe.AsRef(in tensor.Data))
            {
                tensor.Describe(data, layout, &tensors[pinned].Pinned);
                PinAndRun(tensors, pinned + 1, steps, result);
            }

            GC.KeepAlive(tensor.Owner);
        }
        else
        {
            Kernels.Expression(tensors, (nuint)_tensorCount, steps, (nuint)_stepCount, result);
        }
    }

    [InlineArray(MaxSteps)]
    private struct Expressions
    {
        private TensorExpression _first;
    }

    [InlineArray(MaxTensors)]
    private struct Tensors
    {
        private Tensor _first;
    }
}
