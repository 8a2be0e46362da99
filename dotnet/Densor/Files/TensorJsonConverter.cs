using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Text.Json.Serialization;
using static System.Text.Json.Serialization.Metadata.JsonMetadataServices;

namespace Densor;

/// <summary>
/// Writes a tensor as nested arrays, like NumPy's <c>tolist()</c>, and reads them into a <see cref="DenseTensor{T}"/>.
/// The tensor classes name it themselves, so it needs no registering. It is public for System.Text.Json's source generator.
/// </summary>
/// <remarks>Each element is written and read as a value of its type is, under the same options. Ragged arrays are a <see cref="JsonException"/>.</remarks>
public sealed class TensorJsonConverter : JsonConverterFactory
{
    /// <inheritdoc/>
    public override bool CanConvert(Type typeToConvert) => typeof(Tensor).IsAssignableFrom(typeToConvert);

    /// <inheritdoc/>
    public override JsonConverter CreateConverter(Type typeToConvert, JsonSerializerOptions options)
    {
        ArgumentNullException.ThrowIfNull(typeToConvert);
        return new Converter(typeToConvert.IsGenericType ? typeToConvert.GenericTypeArguments[0] : null);
    }

    /// <summary>The common types are spelled out, so that NativeAOT compiles them and a generated context need not list them.</summary>
    private static JsonArrays ArraysOf(Type element, JsonSerializerOptions options) => Type.GetTypeCode(element) switch
    {
        _ when element.IsEnum => ByReflection(element, options),
        TypeCode.Boolean => new JsonArrays<bool>(options, BooleanConverter),
        TypeCode.Byte => new JsonArrays<byte>(options, ByteConverter),
        TypeCode.SByte => new JsonArrays<sbyte>(options, SByteConverter),
        TypeCode.UInt16 => new JsonArrays<ushort>(options, UInt16Converter),
        TypeCode.Int16 => new JsonArrays<short>(options, Int16Converter),
        TypeCode.UInt32 => new JsonArrays<uint>(options, UInt32Converter),
        TypeCode.Int32 => new JsonArrays<int>(options, Int32Converter),
        TypeCode.UInt64 => new JsonArrays<ulong>(options, UInt64Converter),
        TypeCode.Int64 => new JsonArrays<long>(options, Int64Converter),
        TypeCode.Single => new JsonArrays<float>(options, SingleConverter),
        TypeCode.Double => new JsonArrays<double>(options, DoubleConverter),
        TypeCode.String => new JsonArrays<string?>(options, StringConverter),
        _ when element == typeof(Half) => new JsonArrays<Half>(options, HalfConverter),
        _ when element == typeof(BF16) => new BF16Arrays(ArraysOf(typeof(float), options)),
        _ => ByReflection(element, options),
    };

    private static JsonArrays ByReflection(Type element, JsonSerializerOptions options)
    {
        if (!RuntimeFeature.IsDynamicCodeSupported)
        {
            throw new NotSupportedException($"Under NativeAOT, JSON takes tensors of bools, integers, floats and strings, not of {element.Name}.");
        }

        return (JsonArrays)Activator.CreateInstance(typeof(JsonArrays<>).MakeGenericType(element), options, null)!;
    }

    /// <param name="element">The declared element type, which the base class <see cref="Tensor"/> lacks.</param>
    private sealed class Converter(Type? element) : JsonConverter<Tensor>
    {
        /// <summary>Made on first use, since options cannot be asked for an element's converter while they are making this one.</summary>
        private JsonArrays? _declared;

        public override bool CanConvert(Type typeToConvert) => typeof(Tensor).IsAssignableFrom(typeToConvert);

        public override Tensor Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
            Declared(options)?.Read(ref reader)
            ?? throw new NotSupportedException("JSON does not say what a tensor's element type is. Declare one, such as DenseTensor<float>, in place of Tensor.");

        public override void Write(Utf8JsonWriter writer, Tensor value, JsonSerializerOptions options) =>
            (Declared(options) ?? ArraysOf(value.ElementType, options)).Write(writer, value);

        private JsonArrays? Declared(JsonSerializerOptions options) => element is null ? null : _declared ??= ArraysOf(element, options);
    }

    /// <summary>System.Text.Json has no bfloat16, and a float holds each one exactly.</summary>
    private sealed class BF16Arrays(JsonArrays floats) : JsonArrays
    {
        public override Tensor Read(ref Utf8JsonReader reader) => ((Tensor<float>)floats.Read(ref reader)).To<BF16>();

        public override void Write(Utf8JsonWriter writer, Tensor tensor) => floats.Write(writer, ((Tensor<BF16>)tensor).To<float>());
    }
}

[JsonConverter(typeof(TensorJsonConverter))]
public abstract partial class Tensor;

[JsonConverter(typeof(TensorJsonConverter))]
public partial class Tensor<T>;

[JsonConverter(typeof(TensorJsonConverter))]
public sealed partial class DenseTensor<T>;
