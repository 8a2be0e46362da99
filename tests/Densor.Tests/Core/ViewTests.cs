using System.Buffers;

namespace Densor.Tests;

public class ViewTests
{
    private record struct Bgra(byte B, byte G, byte R, byte A);

    [Fact]
    public void NoDetections_ClampIndexAndPrint()
    {
        Tensor<float> column = new DenseTensor<float>([0, 4]).Clamp(0, 1)[.., 2];
        Holds(column, [0]);
        Assert.Equal("Tensor<float> [0]\n[]", column.ToString());
    }

    [Fact]
    public void ReshapingASlice_KeepsItsElements() => Holds(A(3, 3)[.., 1..].Reshape(6), [6], 1, 2, 4, 5, 7, 8);

    [Fact]
    public void SlicesOfSlices_AddTheirOffsets() => Holds(A(8)[3..][1..3].Clamp(max: 4), [2], 4, 4);

    [Fact]
    public void TheElementIndexer_ChecksEachAxisAndCountsFromTheEnd()
    {
        DenseTensor<int> a = A(2, 3);
        Refused<IndexOutOfRangeException>("index 3 is outside axis 1, which has size 3", () => _ = a[0, 3]);
        Refused<IndexOutOfRangeException>("index ^4 is outside axis 1", () => _ = a[0, ^4]);
        Refused<IndexOutOfRangeException>("index ^0", () => _ = a[0, ^0]);
        Refused<IndexOutOfRangeException>("t[0, ^1, ..]", () => _ = a[1]);
        Assert.Equal([5, 5, 5, 5, 5], new[] { a[1, -1], a[^1, 2], a[1L, 2L], a[new[] { 1, 2 }], a[1L, ^1].Item() });
        Assert.Equal((23, 119, 31), (A(2, 3, 4)[1, 2, 3], A(2, 3, 4, 5)[1, 2, 3, 4], A(2, 2, 2, 2, 2)[1, 1, 1, 1, 1]));
    }

    [Fact]
    public void BasicIndexing_SharesMemoryAndAdvancedIndexingDoesNot()
    {
        DenseTensor<int> a = A(2, 3);
        a[None, Slice(step: -1), 1..][0, 0, 0] = 40;
        a.Transpose(0, -1).Unsqueeze(-1).Squeeze(2)[2, 0] = 20;
        a.Index([0, 1])[0, 0] = 99;
        Holds(a, [2, 3], 0, 1, 20, 3, 40, 5);
    }

    [Fact]
    public void Ranges_AreClippedAsPythonSlicesAre()
    {
        Holds(A(3)[^0..], [0]);
        Holds(A(3)[..^0], [3], 0, 1, 2);
        Holds(A(3)[^9..9], [3], 0, 1, 2);
        Holds(A(3)[2..1], [0]);
    }

    [Fact]
    public void ArraysAndLists_IndexAxes()
    {
        Holds(A(2, 3)[.., [2, 0]], [2, 2], 2, 0, 5, 3);
        Holds(A(2, 3).Index(new long[] { -1 }), [1, 3], 3, 4, 5);
        Holds(A(2, 3)[new[] { false, true }], [1, 3], 3, 4, 5);
        Refused<IndexOutOfRangeException>("index 7 is outside axis 2, which has size 4", () => _ = A(2, 3, 4)[0, None, .., [7]]);
    }

    [Fact]
    public void Reshape_IsAViewWheneverStridesCanSayIt()
    {
        var random = new Random(1);
        for (int round = 0; round < 2000; round++)
        {
            int[] axes = [0, 1, 2], shape = [1, 1, 1, 1];
            random.Shuffle(axes.AsSpan(0, random.Next(4)));
            DenseTensor<int> whole = A(4, 3, 4);
            Tensor<int> view = whole[[.. axes.Select(_ => Slice(step: random.GetItems([1, 1, 1, -1, 2, 9], 1)[0]))]].Permute(axes);
            for (int left = (int)view.Length, factor; left > 1; left /= factor)
            {
                shape[random.Next(4)] *= factor = left % 2 == 0 ? 2 : 3;
            }

            int[] places = Values(view);
            Tensor<int> reshaped = view.Reshape(shape);
            Holds(reshaped, shape, places);
            // Each value is its own offset, so the only possible strides are the differences of first neighbours.
            DenseTensor<int> dense = new(places, shape);
            int[] strides = [.. shape.Select((size, axis) => size == 1 ? 0 : places[dense.Strides[axis]] - places[0])];
            bool expressible = places.Index().All(it => it.Item == places[0] + strides.Select((stride, axis) => it.Index / dense.Strides[axis] % shape[axis] * stride).Sum());
            whole.Fill(-1);
            Assert.Equal(expressible, reshaped.GetValue(0) == -1);
        }
    }

    [Fact]
    public void Reshape_WorksOutOneSize()
    {
        Assert.Equal([3, 4], A(2, 6).Reshape(-1, 4).Dimensions.ToArray());
        Assert.Equal([0, 2], A(0, 4).Reshape(-1, 2).Dimensions.ToArray());
        Assert.All(new int[][] { [5, -1], [-1, -1], [0, -1], [13], [-2, -6] }, shape => Assert.ThrowsAny<ArgumentException>(() => A(2, 6).Reshape(shape)));
        Assert.Throws<ArgumentException>(() => A(0).Reshape(0, -1));
    }

    [Fact]
    public void TryGetMemory_SharesOnlyRowMajorElements()
    {
        Assert.True(A(3, 2)[1.., None].TryGetMemory(out Memory<int> memory));
        Assert.Equal([2, 3, 4, 5], memory.ToArray());
        Assert.False(A(3, 2)[.., 1].TryGetMemory(out _));
        Assert.False(A(3, 2).ToDenseTensor(reverseStride: true).TryGetMemory(out _));
    }

    [Fact]
    public unsafe void Reinterpret_ViewsTheSameBytes()
    {
        Tensor<Bgra> pixels = new Bgra[] { new(1, 2, 3, 4), new(5, 6, 7, 8), new(9, 10, 11, 12) }.ToTensor()[Slice(step: -2)];
        Tensor<byte> bytes = pixels.Reinterpret<byte>();
        Holds<byte>(bytes, [2, 4], 9, 10, 11, 12, 1, 2, 3, 4);
        bytes[1, 0] = 99;
        Holds(bytes.Reinterpret<Bgra>(), [2], new Bgra(9, 10, 11, 12), new Bgra(99, 2, 3, 4));
        Holds<ushort>(bytes[1, 1..3].Reinterpret<ushort>(), [], 0x0302);
        Assert.True(bytes[0, 1..].TryGetMemory(out Memory<byte> memory));
        using (MemoryHandle pinned = memory.Pin())
        {
            Assert.Equal(10, *(byte*)pinned.Pointer);
        }

        Refused<ArgumentException>("references", () => new DenseTensor<string>(1).Reinterpret<long>());
        Refused<ArgumentException>("references", () => new DenseTensor<long>(1).Reinterpret<object>());
        Refused<ArgumentException>("last axis", () => bytes[.., ..3].Reinterpret<int>());
        Refused<ArgumentException>("last axis", () => bytes[.., Slice(step: -1)].Reinterpret<int>());
    }

    [Fact]
    public void Text_ShowsShapeAndElidedValuesInAnyCulture()
    {
        var before = System.Globalization.CultureInfo.CurrentCulture;
        System.Globalization.CultureInfo.CurrentCulture = new("") { NumberFormat = { NumberDecimalSeparator = ",", NegativeSign = "~" } };
        try
        {
            Assert.Equal("DenseTensor<float> [2, 2]\n[[-0.5, 0.5],\n [1.5, 2.5]]", (A(2, 2).To<float>() - 0.5).ToString());
            Assert.Equal("DenseTensor<int> [1001]\n[0, 1, 2, ..., 998, 999, 1000]", A(1001).ToString());
            Assert.Equal("DenseTensor<string> [2]\n[\"a\", null]", new[] { "a", null }.ToTensor().ToString());
            Assert.Equal("DenseTensor<BF16> []\n-1.5", ((Tensor<BF16>)(BF16)(-1.5)).ToString());
            Assert.Equal("Tensor<int> [2, 7] = [[0, 2, 4, ..., 8, 10, 12], [1, 3, 5, ..., 9, 11, 13]]", TensorText.Summarise(A(7, 2).Transpose(0, 1), oneLine: true));
            Assert.InRange(Tensor.FromMemory(new int[1], [.. Enumerable.Repeat(2, 32)], new int[32]).ToString().Length, 1000, 200_000);
        }
        finally
        {
            System.Globalization.CultureInfo.CurrentCulture = before;
        }
    }
}
