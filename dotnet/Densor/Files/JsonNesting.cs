using System.Text.Json;

namespace Densor;

/// <summary>Learns a shape from nested arrays as they are read, and refuses ragged ones.</summary>
internal sealed class JsonNesting
{
    private const int Unknown = -1;

    /// <summary>The size of each axis, once its first array has ended.</summary>
    private readonly List<int> _sizes = [];
    private int _rank = Unknown;

    public int[] Shape => [.. _sizes];

    public void Element(int depth)
    {
        _rank = _rank == Unknown ? depth : _rank;
        if (depth != _rank)
        {
            throw Ragged($"a value stands at depth {depth}, where an array stood before");
        }
    }

    public void StartArray(int axis)
    {
        if (axis == _rank)
        {
            throw Ragged($"an array stands at depth {axis}, where a value stood before");
        }

        if (axis == Layout.MaxRank)
        {
            throw new JsonException($"The arrays are nested deeper than a tensor's greatest rank, {Layout.MaxRank}.");
        }

        if (axis == _sizes.Count)
        {
            _sizes.Add(Unknown);
        }
    }

    public void EndArray(int axis, int count)
    {
        // Only an empty array ends before the rank is known.
        _rank = _rank == Unknown ? axis + 1 : _rank;
        _sizes[axis] = _sizes[axis] == Unknown ? count : _sizes[axis];
        if (count != _sizes[axis])
        {
            throw Ragged($"axis {axis} has {_sizes[axis]} elements in one array and {count} in another");
        }
    }

    private static JsonException Ragged(string cause) => new($"The arrays are ragged, and make no tensor: {cause}.");
}
