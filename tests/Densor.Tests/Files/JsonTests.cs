using System.Text.Json;
using System.Text.Json.Serialization;

namespace Densor.Tests;

public sealed partial class JsonTests
{
    private static readonly JsonSerializerOptions Named = new() { NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals };
    private static readonly JsonSerializerOptions Quoted = new() { NumberHandling = JsonNumberHandling.WriteAsString | JsonNumberHandling.AllowReadingFromString };
    private static readonly JsonSerializerOptions Rounded = new() { Converters = { new RoundingConverter() } };
    private static readonly JsonSerializerOptions SmallBuffer = new() { DefaultBufferSize = 16 };

    [Theory]
    [InlineData("7")]
    [InlineData("[]", 0)]
    [InlineData("[1,2]", 2)]
    [InlineData("[[1,2,3],[4,5,6]]", 2, 3)]
    [InlineData("[[[1]],[[2]]]", 2, 1, 1)]
    [InlineData("[[[],[]]]", 1, 2, 0)]
    public void NestedArrays_AreTheShape(string json, params int[] shape)
    {
        DenseTensor<int> tensor = JsonSerializer.Deserialize<DenseTensor<int>>(json)!;
        Assert.Equal(shape, tensor.Dimensions.ToArray());
        Assert.Equal(json, JsonSerializer.Serialize(tensor));
    }

    [Fact]
    public void AnyLayout_IsWrittenByRows_UnderAnyDeclaredType()
    {
        DenseTensor<int> columns = A(2, 2).ToDenseTensor(reverseStride: true);
        Assert.Equal("[[0,1],[2,3]]", JsonSerializer.Serialize(columns));
        Assert.Equal("[[0,1],[2,3]]", JsonSerializer.Serialize<Tensor>(columns));
        Assert.Equal("[[0,1],[2,3]]", JsonSerializer.Serialize<object>(columns));
        Assert.Equal("[[2,3],[0,1]]", JsonSerializer.Serialize(columns[Slice(step: -1)]));
        Assert.Equal("""{"a":[],"b":null}""", JsonSerializer.Serialize(new Dictionary<string, Tensor?> { ["a"] = A(0, 3), ["b"] = null }));
        Assert.IsType<DenseTensor<int>>(JsonSerializer.Deserialize<Tensor<int>>("[1]"));
        Assert.Null(JsonSerializer.Deserialize<DenseTensor<int>>("null"));
        Refused<NotSupportedException>("DenseTensor<float>", () => JsonSerializer.Deserialize<Tensor>("[1]"));
    }

    [Fact]
    public void EveryElementType_ComesBackExactly()
    {
        static void Is<T>(string json, params T[] values)
        {
            Assert.Equal(json, JsonSerializer.Serialize(new DenseTensor<T>(values, [values.Length])));
            Holds(JsonSerializer.Deserialize<DenseTensor<T>>(json)!, [values.Length], values);
        }

        Is("[true,false]", true, false);
        Is<byte>("[0,255]", 0, 255);
        Is<sbyte>("[-128]", -128);
        Is<ushort>("[65535]", 65535);
        Is<short>("[-32768]", -32768);
        Is("[4294967295]", uint.MaxValue);
        Is("[18446744073709551615]", ulong.MaxValue);
        Is("[-9223372036854775807]", long.MinValue + 1);
        Is("[0.1]", (Half)0.1);
        Is("[0.100097656]", (BF16)0.1f);
        Is("[0.1,1E-45]", 0.1f, float.Epsilon);
        Is("[0.1]", 0.1);
        Is("""["cat",null]""", "cat", null);
        Is("[1.50]", 1.50m);
        Is("[1]", DayOfWeek.Monday);
    }

    [Theory]
    [InlineData("[[1,2],[3]]", "axis 1 has 2 elements in one array and 1 in another")]
    [InlineData("[[],[1]]", "ragged")]
    [InlineData("[[[]],[]]", "ragged")]
    [InlineData("[[],[[]]]", "ragged")]
    [InlineData("[1,[2]]", "ragged")]
    [InlineData("[[1],2]", "ragged")]
    [InlineData("[[],2]", "ragged")]
    [InlineData("[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]", "greatest rank, 32")]
    [InlineData("[256]", "could not be converted")]
    [InlineData("[1.5]", "could not be converted")]
    [InlineData("[null]", "could not be converted")]
    [InlineData("[\"1\"]", "could not be converted")]
    [InlineData("{\"shape\":[1]}", "could not be converted")]
    public void WhatMakesNoTensor_IsAJsonException(string json, string cause) =>
        Refused<JsonException>(cause, () => JsonSerializer.Deserialize<DenseTensor<byte>>(json));

    [Fact]
    public void TheOptions_HoldForEachElement()
    {
        DenseTensor<float> odd = new[] { 1.25f, float.NaN, float.NegativeInfinity }.ToTensor();
        const string Json = """[1.25,"NaN","-Infinity"]""";
        Assert.Throws<ArgumentException>(() => JsonSerializer.Serialize(odd));
        Assert.Throws<JsonException>(() => JsonSerializer.Deserialize<DenseTensor<float>>(Json));
        Assert.All<Tensor>([odd, odd.To<Half>(), odd.To<BF16>(), odd.To<double>()], tensor => Assert.Equal(Json, JsonSerializer.Serialize(tensor, Named)));
        Holds(JsonSerializer.Deserialize<DenseTensor<float>>(Json, Named)!, [3], Values(odd));
        Assert.Equal("""["0","1"]""", JsonSerializer.Serialize(A(2), Quoted));
        Holds(JsonSerializer.Deserialize<DenseTensor<int>>("""["0",1]""", Quoted)!, [2], 0, 1);
        Assert.Equal("[1]", JsonSerializer.Serialize(odd[..1], Rounded));
    }

    [Fact]
    public async Task AStream_MayEndItsBuffersAnywhere()
    {
        using var stream = new MemoryStream(JsonSerializer.SerializeToUtf8Bytes(new[] { A(30, 7) }));
        DenseTensor<int>[]? read = await JsonSerializer.DeserializeAsync<DenseTensor<int>[]>(stream, SmallBuffer, TestContext.Current.CancellationToken);
        Holds(Assert.Single(read!), [30, 7], Values(A(30, 7)));
    }

    [Fact]
    public void AGeneratedContext_NeedNotListTheElementTypes()
    {
        const string Json = """{"Scores":[[0.5,"NaN"]],"Ids":[7]}""";
        Answer answer = JsonSerializer.Deserialize(Json, Generated.Default.Answer)!;
        Holds(answer.Scores, [1, 2], 0.5f, float.NaN);
        Assert.Equal(Json, JsonSerializer.Serialize(answer, Generated.Default.Answer));
    }

    private sealed record Answer(DenseTensor<float> Scores, Tensor<long> Ids);

    [JsonSourceGenerationOptions(NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals)]
    [JsonSerializable(typeof(Answer))]
    private sealed partial class Generated : JsonSerializerContext;

    private sealed class RoundingConverter : JsonConverter<float>
    {
        public override float Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) => reader.GetSingle();

        public override void Write(Utf8JsonWriter writer, float value, JsonSerializerOptions options) => writer.WriteNumberValue(float.Round(value));
    }
}
