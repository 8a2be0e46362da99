using System.Runtime.CompilerServices;
using Densor.Native;

namespace Densor;

/// <summary>The C# name and the size in bytes of a dtype that is known only at run time.</summary>
internal sealed class ElementTypes : IDTypeVisitor<(string Name, int Size)>
{
    public static (string Name, int Size) Of(DType dtype) => DTypes.Visit(dtype, new ElementTypes());

    (string Name, int Size) IDTypeVisitor<(string Name, int Size)>.Visit<T>() => (DTypes.NameOf<T>(), Unsafe.SizeOf<T>());
}
