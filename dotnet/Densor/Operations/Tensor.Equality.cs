using System.Runtime.CompilerServices;

namespace Densor;

// The generated == and != give masks. These keep `t == null` a bool: the literal converts to DBNull, and no operand does.
public abstract partial class Tensor
{
    /// <summary>Whether the tensor is null.</summary>
    [OverloadResolutionPriority(1)]
    public static bool operator ==(Tensor? tensor, DBNull? none) => tensor is null;

    /// <summary>Whether the tensor is null.</summary>
    [OverloadResolutionPriority(1)]
    public static bool operator ==(DBNull? none, Tensor? tensor) => tensor is null;

    /// <summary>Whether the tensor is not null.</summary>
    [OverloadResolutionPriority(1)]
    public static bool operator !=(Tensor? tensor, DBNull? none) => tensor is not null;

    /// <summary>Whether the tensor is not null.</summary>
    [OverloadResolutionPriority(1)]
    public static bool operator !=(DBNull? none, Tensor? tensor) => tensor is not null;

    /// <summary>Whether the other is this very object. <c>==</c> compares elements.</summary>
    public sealed override bool Equals(object? obj) => ReferenceEquals(this, obj);

    /// <inheritdoc/>
    public sealed override int GetHashCode() => RuntimeHelpers.GetHashCode(this);
}
