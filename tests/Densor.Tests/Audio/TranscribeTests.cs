using System.Text.Json;
using Densor.Audio;
using Transcribe;
using Onnx = Microsoft.ML.OnnxRuntime.Tensors.TensorElementType;

namespace Densor.Tests;

public sealed class TranscribeTests : IDisposable
{
    private const int Rate = Whisper.SampleRate;

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData(448, new long[] { 5, 10, 7, 1, 2, 4, 8, 3, 6 })]
    [InlineData(6, new long[] { 5, 10 })]
    public void Decoding_StopsAtTheEndOfTheTextOrAtTheGreatestLength(int maxLength, long[] expected)
    {
        WriteTinyWhisper(maxLength);
        using var whisper = new Whisper(_scratch.Folder);
        Assert.Equal(expected, whisper.Tokens(new DenseTensor<float>(Rate)));
    }

    [Fact]
    public void TheProgram_PrintsALineForEachClip()
    {
        WriteTinyWhisper(maxLength: 6);
        AudioFile.Save(_scratch["long.wav"], new DenseTensor<float>(31 * Rate), Rate);
        Assert.Equal((0, "fk\nfk\nTranscribing: done\n"), RunProgram("Transcribe", ["long.wav", "--model", "."], _scratch.Folder));
    }

    [Fact]
    public void TheProgram_SaysWhyAFileIsNoUse()
    {
        AudioFile.Save(_scratch["empty.wav"], new DenseTensor<float>(0), Rate);
        Assert.Equal((1, "error: empty.wav has no samples\n"), RunProgram("Transcribe", ["empty.wav"], _scratch.Folder));
    }

    [Fact]
    [Trait("Needs", "Models")]
    public async Task Speech_GivesPythonsTokens_AndIsNotCutInAWord()
    {
        string folder = await Whisper.DownloadAsync();
        DenseTensor<float> speech = AudioFile.Load(InCheckout("tests/reference/speech.wav"), Rate);
        using (var whisper = new Whisper(folder))
        {
            Assert.Equal(JsonSerializer.Deserialize<long[]>(File.ReadAllText(InCheckout("tests/reference/transcript.json"))), whisper.Tokens(speech));
        }

        // The second sentence lies across the 30th second.
        AudioFile.Save(_scratch["long.wav"], Tensor.Concat<float>([speech, new DenseTensor<float>((29 * Rate) - (int)speech.Length), speech]), Rate);
        (int code, string text) = RunProgram("Transcribe", [_scratch["long.wav"], "--model", folder]);
        Assert.Equal((0, "The weather is very nice today.\nThe weather is very nice today.\nTranscribing: done\n"), (code, text));
    }

    /// <summary>
    /// Each token is the sum of those before, modulo 13, and reads as that letter of the alphabet. After the start, 3, the language
    /// is therefore 3, and the prompt adds up to 18.
    /// </summary>
    private void WriteTinyWhisper(int maxLength)
    {
        OnnxModel encoder = new OnnxModel().Input("input_features", Onnx.Float, "batch 80 3000").Constant("frames", 2)
            .Node("last_hidden_state = ReduceMean input_features frames").Output("last_hidden_state", Onnx.Float);
        Directory.CreateDirectory(_scratch["onnx"]);
        File.WriteAllBytes(_scratch["onnx/encoder_model.onnx"], encoder.ToBytes());
        File.WriteAllBytes(_scratch["onnx/decoder_model_merged.onnx"], TinyDecoder.Merged(13).ToBytes());
        File.WriteAllText(_scratch["vocab.json"], JsonSerializer.Serialize(Enumerable.Range(0, 13).ToDictionary(id => (char)('a' + id))));
        File.WriteAllText(_scratch["generation_config.json"], $$"""
            {
                "decoder_start_token_id": 3, "lang_to_id": { "en": 2, "fr": 3 }, "task_to_id": { "transcribe": 4 }, "no_timestamps_token_id": 8,
                "eos_token_id": 12, "max_length": {{maxLength}}, "suppress_tokens": [11], "begin_suppress_tokens": [12]
            }
            """);
    }
}
