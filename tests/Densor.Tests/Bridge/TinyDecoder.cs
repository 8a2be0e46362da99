using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests;

/// <summary>
/// Language models with Optimum's names, whose cache is simply the tokens so far. The likeliest next token is their sum, modulo the
/// vocabulary's size, so it is wrong if the cache loses or repeats one. Further outputs show what the model was given.
/// </summary>
internal static class TinyDecoder
{
    /// <summary>Takes input_ids, and gives logits and history.</summary>
    public static OnnxModel Plain(int vocabulary, string layer = "0") => new OnnxModel()
        .Input("input_ids", Onnx.Int64, "batch_size sequence_length")
        .Input($"past_key_values.{layer}.key", Onnx.Float, "batch_size 1 past_sequence_length 1")
        .Constant("thin", 1, 3)
        .Constant("along", Onnx.Int64, (Tensor<long>)1)
        .Constant("size", vocabulary)
        .Constant("table", Onnx.Float, Tensor.CreateIdentity<float>(vocabulary))
        .Node("column = Unsqueeze input_ids thin")
        .Node("keys = Cast column", ("to", (long)Onnx.Float))
        .Node($"present.{layer}.key = Concat past_key_values.{layer}.key keys", ("axis", 2))
        .Node($"rows = Squeeze present.{layer}.key thin")
        .Node("history = Cast rows", ("to", (long)Onnx.Int64))
        .Node("sums = CumSum history along")
        .Node("next = Mod sums size")
        .Node("logits = Gather table next")
        .Output("logits", Onnx.Float)
        .Output($"present.{layer}.key", Onnx.Float)
        .Output("history", Onnx.Int64);

    /// <summary>Also takes attention_mask and position_ids, and gives them as mask and positions.</summary>
    public static OnnxModel Masked(int vocabulary, Onnx maskType = Onnx.Int64) => Plain(vocabulary)
        .Echo("attention_mask", maskType, "batch_size total_length", "mask")
        .Echo("position_ids", Onnx.Int64, "batch_size sequence_length", "positions");

    /// <summary>A merged decoder, which gives the encoder's keys only in the branch without a cache. It shows those that it got as encoded.</summary>
    public static OnnxModel Merged(int vocabulary) => Plain(vocabulary, "0.decoder")
        .Input("encoder_hidden_states", Onnx.Float, "batch_size frames 1")
        .Echo("use_cache_branch", Onnx.Bool, "1", "branch")
        .Echo("cache_position", Onnx.Int64, "sequence_length", "places")
        .Echo("past_key_values.0.encoder.key", Onnx.Float, "batch_size 1 frames_out 1", "encoded")
        .Constant("heads", 1)
        .Constant("junk", Onnx.Float, (Tensor<float>)(-1))
        .Node("fresh = Unsqueeze encoder_hidden_states heads")
        .Node("present.0.encoder.key = Where use_cache_branch junk fresh")
        .Output("present.0.encoder.key", Onnx.Float);

    private static OnnxModel Echo(this OnnxModel model, string input, Onnx type, string shape, string output) =>
        model.Input(input, type, shape).Node($"{output} = Identity {input}").Output(output, type);
}
