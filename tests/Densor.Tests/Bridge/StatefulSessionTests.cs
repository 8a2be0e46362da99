using Microsoft.ML.OnnxRuntime;
using static Densor.Tests.Models;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests;

public class StatefulSessionTests
{
    [Fact]
    public void State_StartsAsZerosAndReturnsUntilReset()
    {
        using InferenceSession session = Accumulator("batch 2");
        using var stateful = new StatefulSession(session, ("next_state", "state"));
        ModelOutputs first = stateful.Run(("x", A(3, 2)));
        Assert.Equal(["y"], first.Keys);
        Holds(stateful.Run(("x", A(3, 2))).Get<int>("y"), [3, 2], 0, 2, 4, 6, 8, 10);
        Holds(first.Get<int>("y"), [3, 2], 0, 1, 2, 3, 4, 5);

        stateful.Reset();
        Holds(stateful.Run(("x", A(1, 2))).Get<int>("y"), [1, 2], 0, 1);
        Holds(stateful.Run(("x", A(1, 2)), ("state", A(1, 2) + 10)).Get<int>("y"), [1, 2], 10, 12);
        Holds(stateful.Run(("x", A(1, 2))).Get<int>("y"), [1, 2], 10, 13);

        stateful.Dispose();
        Assert.Throws<ObjectDisposedException>(() => stateful.Run(("x", A(1, 2))));
        Holds(session.Run(("x", A(1, 2)), ("state", A(1, 2))).Get<int>("y"), [1, 2], 0, 2);
    }

    [Theory]
    [InlineData("? 2")]
    [InlineData("rows 2")]
    public void AFreeAxisThatNoInputNames_MakesTheErrorAskForTheState(string shape)
    {
        using InferenceSession session = Accumulator(shape);
        using var stateful = new StatefulSession(session, ("next_state", "state"));
        Refused<ArgumentException>("Input 'state' is state, and no input that is given tells the size of its axis 0", () => stateful.Run(("x", A(1, 2))));
        stateful.Run(("x", A(1, 2)), ("state", A(1, 2)));
        Holds(stateful.Run(("x", A(1, 2))).Get<int>("y"), [1, 2], 0, 3);
    }

    [Fact]
    public void AFailedRun_LeavesTheStateAsItWas()
    {
        using InferenceSession session = Accumulator("batch 2");
        using var stateful = new StatefulSession(session, ("next_state", "state"));
        stateful.Run(("x", A(2, 2)));
        Assert.Throws<OnnxRuntimeException>(() => stateful.Run(("x", A(3, 2))));
        Assert.Throws<OnnxRuntimeException>(() => stateful.Run(("x", A(3, 2)), ("state", A(2, 2) + 50)));
        Assert.Throws<ArgumentException>(() => stateful.Run(("x", A(2, 3))));
        Holds(stateful.Run(("x", A(2, 2))).Get<int>("y"), [2, 2], 0, 2, 4, 6);
    }

    [Fact]
    public void StateThatIsAnInput_DoesNotShareTheCallersMemory()
    {
        // The model gives the run before's x, and its strings.
        using InferenceSession session = new OnnxModel().Input("x", Onnx.Int32, "2").Input("last", Onnx.Int32, "2").Input("word", Onnx.String, "1").Input("said", Onnx.String, "1")
            .Node("y = Identity last").Node("echo = Identity said").Output("y", Onnx.Int32).Output("echo", Onnx.String).Output("x", Onnx.Int32).Output("word", Onnx.String).Open();
        using var stateful = new StatefulSession(session, ("x", "last"), ("word", "said"));
        DenseTensor<int> x = Of(3, 4);
        Holds(stateful.Run(("x", x), ("word", Of("one"))).Get<string>("echo"), [1], "");
        x.Fill(9);
        Collect();
        ModelOutputs second = stateful.Run(("x", x), ("word", Of("two")));
        Holds(second.Get<int>("y"), [2], 3, 4);
        Holds(second.Get<string>("echo"), [1], "one");
    }

    [Fact]
    public void ThreadsTakeTurns()
    {
        using InferenceSession session = Accumulator("batch 2");
        using var stateful = new StatefulSession(session, ("next_state", "state"));
        Parallel.For(0, 400, _ => stateful.Run(("x", A(1, 2))));
        Holds(stateful.Run(("x", A(1, 2))).Get<int>("y"), [1, 2], 0, 401);
    }

    [Fact]
    public void BadPairs_AreRefused()
    {
        using InferenceSession session = Accumulator("batch 2"), cast = Open(OnnxModel.Of("Cast", [Onnx.Int32], Onnx.Float, ("to", (long)Onnx.Float)));
        Refused<ArgumentException>("no output 'state'", () => _ = new StatefulSession(session, ("state", "next_state")));
        Refused<ArgumentException>("Input 'state' is named twice", () => _ = new StatefulSession(session, ("next_state", "state"), ("y", "state")));
        Refused<ArgumentException>("Output 'next_state' is named twice", () => _ = new StatefulSession(session, ("next_state", "state"), ("next_state", "x")));
        Refused<ArgumentException>("holds float, so it cannot return as 'a'", () => _ = new StatefulSession(cast, ("y", "a")));
        Refused<ArgumentException>("no outputs 'present.*'", () => StatefulSession.WithKeyValueCache(session));
    }

    [Fact]
    public void AKeyValueCache_FillsInTheMaskAndPositions()
    {
        using InferenceSession session = TinyDecoder.Masked(10).Open();
        using StatefulSession decoder = StatefulSession.WithKeyValueCache(session);
        for (int sequence = 0; sequence < 2; sequence++, decoder.Reset())
        {
            ModelOutputs prompt = decoder.Run(("input_ids", A(1, 3) + 5));
            Assert.Equal(["logits", "history", "mask", "positions"], prompt.Keys);
            Holds(prompt.Get<long>("positions"), [1, 3], 0, 1, 2);

            ModelOutputs step = decoder.Run(("input_ids", A(1, 2)));
            Holds(step.Get<long>("history"), [1, 5], 5, 6, 7, 0, 1);
            Holds(step.Get<long>("mask"), [1, 5], 1, 1, 1, 1, 1);
            Holds(step.Get<long>("positions"), [1, 2], 3, 4);
        }
    }

    [Theory]
    [InlineData(Onnx.Int64)]
    [InlineData(Onnx.Int32)]
    public void APaddedBatch_KeepsItsMaskThroughFailures(Onnx maskType)
    {
        using InferenceSession session = TinyDecoder.Masked(10, maskType).Open();
        using StatefulSession decoder = StatefulSession.WithKeyValueCache(session);
        DenseTensor<long> mask = new long[,] { { 0, 1 }, { 1, 1 } }.ToTensor();
        Holds(decoder.Run(("input_ids", A(2, 2)), ("attention_mask", mask)).Get<long>("positions"), [2, 2], -1, 0, 0, 1);
        mask.Fill(0);
        Refused<ArgumentException>("call Reset", () => decoder.Run(("input_ids", A(3, 1))));
        Refused<ArgumentException>("must cover the 2 tokens of the cache and this step's: [2, 3]", () => decoder.Run(("input_ids", A(2, 1)), ("attention_mask", A(2, 1))));
        Refused<ArgumentException>("needs input 'input_ids'", () => decoder.Run());

        ModelOutputs step = decoder.Run(("input_ids", A(2, 1)));
        Holds(step["mask"] as Tensor<long> ?? step.Get<int>("mask").To<long>(), [2, 3], 0, 1, 1, 1, 1, 1);
        Holds(step.Get<long>("positions"), [2, 1], 1, 2);
        Holds(decoder.Run(("input_ids", A(2, 1)), ("position_ids", A(2, 1) + 40)).Get<long>("positions"), [2, 1], 40, 41);
    }

    [Fact]
    public void AGivenCache_CountsAsThePast()
    {
        using InferenceSession session = TinyDecoder.Masked(10).Open();
        using StatefulSession decoder = StatefulSession.WithKeyValueCache(session);
        decoder.Run(("input_ids", A(1, 1)), ("past_key_values.0.key", Tensor.Full([1, 1, 3, 1], 8f)));
        ModelOutputs step = decoder.Run(("input_ids", A(1, 1) + 2));
        Holds(step.Get<long>("history"), [1, 5], 8, 8, 8, 0, 2);
        Holds(step.Get<long>("positions"), [1, 1], 4);
    }

    [Fact]
    public void AMergedDecoder_KeepsTheEncodersKeysFromTheFirstStep()
    {
        using InferenceSession session = TinyDecoder.Merged(10).Open();
        using StatefulSession decoder = StatefulSession.WithKeyValueCache(session);
        (string, Tensor) ids = ("input_ids", A(1, 2)), states = ("encoder_hidden_states", Of(7f, 8, 9).Reshape(1, 3, 1));
        ModelOutputs[] steps = [decoder.Run(ids, states), decoder.Run(ids, states), decoder.Run(ids, states)];
        Assert.Equal([false, true, true], steps.Select(step => step.Get<bool>("branch").Item()));
        Holds(steps[0].Get<float>("encoded"), [1, 1, 0, 1]);
        Holds(steps[2].Get<float>("encoded"), [1, 1, 3, 1], 7, 8, 9);
        Holds(steps[2].Get<long>("places"), [2], 4, 5);

        DenseTensor<float> given = Tensor.Full([1, 1, 2, 1], 5f);
        decoder.Run(ids, states, ("past_key_values.0.encoder.key", given));
        given.Fill(0);
        Holds(decoder.Run(ids, states).Get<float>("encoded"), [1, 1, 2, 1], 5, 5);
    }

    private static InferenceSession Accumulator(string stateShape) => RunningSum("batch 2", stateShape).Open();
}
