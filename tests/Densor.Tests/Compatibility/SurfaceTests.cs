using System.Reflection;
using System.Runtime.CompilerServices;
using Ort = Microsoft.ML.OnnxRuntime.Tensors;

namespace Densor.Tests;

public class SurfaceTests
{
    private const BindingFlags Everything = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.FlattenHierarchy;

    [Fact]
    public void EveryPublicMemberOfOnnxRuntimesTensors_IsInOurs()
    {
        (Type Theirs, Type Ours)[] pairs =
        [
            (typeof(Ort.Tensor), typeof(Tensor)), (typeof(Ort.Tensor<>), typeof(Tensor<>)),
            (typeof(Ort.DenseTensor<>), typeof(DenseTensor<>)), (typeof(Ort.ArrayTensorExtensions), typeof(ArrayTensorExtensions)),
        ];
        static IEnumerable<string> Surface(Type type) => type.GetMembers(Everything).Select(member => Describe(member, withModifiers: false)).Concat(type.GetInterfaces().Select(Name));
        string[] stated =
        [
            // The type table of TensorBase.
            "TensorTypeInfo GetTypeInfo()", "static TensorTypeInfo GetTypeInfo(Type type)",
            "static TensorElementTypeInfo GetElementTypeInfo(TensorElementType elementType)",
        ];
        Assert.Equal(stated.Order(), pairs.SelectMany(pair => Surface(pair.Theirs).Except(Surface(pair.Ours))).Distinct().Order());
    }

    [Theory]
    [InlineData(typeof(Tensor))]
    [InlineData(typeof(OnnxRuntimeExtensions))]
    public void ThePublicApi_IsTheListedOne(Type inAssembly)
    {
        string name = inAssembly.Assembly.GetName().Name!;
        IEnumerable<string> Lines(Type type) => type.GetMembers(Everything | BindingFlags.DeclaredOnly | BindingFlags.NonPublic)
            .Where(member => member is MethodBase { IsPublic: true } or MethodBase { IsFamily: true } or FieldInfo { IsPublic: true })
            .Select(member => $"    {Describe(member, withModifiers: true)}")
            .Order(StringComparer.Ordinal)
            .Prepend($"{(type.IsSealed ? "sealed " : "")}{Name(type)} : {string.Join(", ", type.GetInterfaces().Select(Name).Order(StringComparer.Ordinal).Prepend(Name(type.BaseType!)))}");
        string[] listing = [.. inAssembly.Assembly.GetExportedTypes().Where(type => !type.Name.StartsWith('<')).OrderBy(Name, StringComparer.Ordinal).SelectMany(Lines)];
        string path = InCheckout($"dotnet/{name}/PublicApi.txt"), found = Path.Join(AppContext.BaseDirectory, $"{name}.PublicApi.txt");
        File.WriteAllLines(found, listing);
        Assert.True(listing.SequenceEqual(File.ReadLines(path)), $"The public API changed. If that is meant, copy {found} to {path}.");
    }

    private static string Name(Type type) => type.HasElementType ? Name(type.GetElementType()!) + type.Name[type.GetElementType()!.Name.Length..]
        : type.IsGenericType ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Name))}>"
        : type.Name;

    private static string Describe(MemberInfo member, bool withModifiers)
    {
        string Parameter(ParameterInfo it) =>
            (it.IsDefined(typeof(ParamArrayAttribute)) || (withModifiers && it.IsDefined(typeof(ParamCollectionAttribute))) ? "params " : "")
            + $"{Name(it.ParameterType)} {it.Name}" + (it.HasDefaultValue ? $" = {it.DefaultValue ?? "default"}" : "");
        if (member is not MethodBase method)
        {
            return $"{member.MemberType} {member.Name}";
        }

        string generics = method.IsGenericMethod ? $"<{string.Join(", ", method.GetGenericArguments().Select(Name))}>" : "";
        string parameters = (method.IsDefined(typeof(ExtensionAttribute)) ? "this " : "") + string.Join(", ", method.GetParameters().Select(Parameter));
        return $"{(method.IsStatic ? "static " : "")}{Name((method as MethodInfo)?.ReturnType ?? typeof(void))} {method.Name}{generics}({parameters})";
    }
}
