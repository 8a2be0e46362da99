using System.Globalization;

namespace Densor;

/// <summary>A bfloat16: the range of a <c>float</c> with 8 bits of precision. Compute with it by converting to <c>float</c>.</summary>
public readonly struct BF16 : IEquatable<BF16>, IComparable<BF16>, IComparable, IFormattable
{
    private readonly ushort _bits;

    private BF16(uint bits) => _bits = (ushort)bits;

    /// <summary>The same value, exactly.</summary>
    public static explicit operator float(BF16 value) => BitConverter.UInt32BitsToSingle((uint)value._bits << 16);

    /// <summary>The nearest value, ties to even.</summary>
    public static explicit operator BF16(float value)
    {
        uint bits = BitConverter.SingleToUInt32Bits(value);
        return new BF16((float.IsNaN(value) ? bits | 0x40_0000 : bits + 0x7FFF + ((bits >> 16) & 1)) >> 16);
    }

    /// <summary>Rounds to <c>float</c> first, and then again, as a tensor's cast does.</summary>
    public static explicit operator BF16(double value) => (BF16)(float)value;

    /// <summary>Compares the values as <c>float</c> does.</summary>
    public static bool operator ==(BF16 left, BF16 right) => (float)left == (float)right;

    /// <summary>Compares the values as <c>float</c> does.</summary>
    public static bool operator !=(BF16 left, BF16 right) => (float)left != (float)right;

    /// <summary>Compares the values as <c>float</c> does.</summary>
    public static bool operator <(BF16 left, BF16 right) => (float)left < (float)right;

    /// <summary>Compares the values as <c>float</c> does.</summary>
    public static bool operator <=(BF16 left, BF16 right) => (float)left <= (float)right;

    /// <summary>Compares the values as <c>float</c> does.</summary>
    public static bool operator >(BF16 left, BF16 right) => (float)left > (float)right;

    /// <summary>Compares the values as <c>float</c> does.</summary>
    public static bool operator >=(BF16 left, BF16 right) => (float)left >= (float)right;

    /// <inheritdoc/>
    public bool Equals(BF16 other) => ((float)this).Equals((float)other);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is BF16 other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => ((float)this).GetHashCode();

    /// <inheritdoc/>
    public int CompareTo(BF16 other) => ((float)this).CompareTo((float)other);

    int IComparable.CompareTo(object? obj) => ((float)this).CompareTo(obj is BF16 other ? (float)other : obj);

    /// <inheritdoc/>
    public override string ToString() => ToString(null, CultureInfo.CurrentCulture);

    /// <inheritdoc/>
    public string ToString(string? format, IFormatProvider? formatProvider) => ((float)this).ToString(format, formatProvider);
}
