namespace Densor.Tests;

/// <summary>What the recorded cases of <c>np.pad</c> do not cover.</summary>
public class PadModeTests
{
    [Fact]
    public void AnyElementType_IsPadded()
    {
        DenseTensor<string> words = new[] { "a", "b", "c" }.ToTensor();
        Assert.Equal("abcbabcbabcbab", string.Concat(words.Pad(0, 8, 3, PadMode.Reflect)));
        Holds(new object[] { 1, "b" }.ToTensor().Pad(-1, 1, 2, PadMode.Edge), [5], 1, 1, "b", "b", "b");
        Holds(new[] { 1.5m, 2m }.ToTensor().Pad(0, 1, 1, PadMode.Reflect), [4], 2m, 1.5m, 2m, 1.5m);
    }

    [Fact]
    public void ALiteralZero_IsTheValue_AndNeverAMode()
    {
        Holds(Tensor.Ones<float>(2).Pad(0, 1, 0, 0), [3], 0, 1, 1);
        Holds(Tensor.Ones<long>(2).Pad(0, 1, 0, 0), [3], 0, 1, 1);
        Refused<ArgumentException>("0 is no PadMode; a constant must be of type bool", () => Tensor.Ones<bool>(2).Pad(0, 1, 0, 0));
    }

    [Fact]
    public void AWidePad_KeepsReflecting()
    {
        const int Width = 100_003;
        static int Mirrored(int position) => 3 - Math.Abs((Math.Abs(position) % 6) - 3);
        DenseTensor<int> padded = A(2, 4).Pad(1, Width, Width, PadMode.Reflect);
        Assert.Equal(Enumerable.Range(-Width, 4 + (2 * Width)).Select(position => 4 + Mirrored(position)).ToArray(), padded[1, ..].ToArray());
    }

    [Fact]
    public void TheDestination_MayHoldTheTensor_AndNothingIsAllocated()
    {
        DenseTensor<int> line = A(7);
        Tensor<int> start = line[..3];
        start.Pad(0, 2, 2, PadMode.Reflect, line);
        Holds(line, [7], 2, 1, 0, 1, 2, 1, 0);
        AllocatesNothing(() => start.Pad(0, 0, 4, PadMode.Reflect, line));
    }

    [Fact]
    public void BadInput_IsRefused_BeforeAnyWrite()
    {
        DenseTensor<int> destination = A(3);
        Refused<ArgumentException>("Edge cannot pad by -1 and 2", () => A(2).Pad(0, -1, 2, PadMode.Edge, destination));
        Refused<ArgumentException>("axis 0 of shape [0] has no elements", () => A(0).Pad(0, 1, 2, PadMode.Reflect, destination));
        Refused<ArgumentException>("the result has shape [4]", () => A(2).Pad(0, 1, 1, PadMode.Edge, destination));
        Assert.ThrowsAny<ArgumentException>(() => A(2).Pad(0, int.MaxValue, int.MaxValue, PadMode.Reflect));
        Holds(destination, [3], 0, 1, 2);
    }
}
