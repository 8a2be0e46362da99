using System.Runtime.CompilerServices;

namespace Densor;

// As for tensors, `e == null` stays a bool.
public abstract partial class TensorExpression
{
    /// <summary>Whether the expression is null.</summary>
    [OverloadResolutionPriority(1)]
    public static bool operator ==(TensorExpression? expression, DBNull? none) => expression is null;

    /// <summary>Whether the expression is null.</summary>
    [OverloadResolutionPriority(1)]
    public static bool operator ==(DBNull? none, TensorExpression? expression) => expression is null;

    /// <summary>Whether the expression is not null.</summary>
    [OverloadResolutionPriority(1)]
    public static bool operator !=(TensorExpression? expression, DBNull? none) => expression is not null;

    /// <summary>Whether the expression is not null.</summary>
    [OverloadResolutionPriority(1)]
    public static bool operator !=(DBNull? none, TensorExpression? expression) => expression is not null;

    /// <summary>Whether the other is this very object. <c>==</c> compares elements.</summary>
    public sealed override bool Equals(object? obj) => ReferenceEquals(this, obj);

    /// <inheritdoc/>
    public sealed override int GetHashCode() => RuntimeHelpers.GetHashCode(this);
}
