namespace Densor.Tests;

public class AllocationTests
{
    [Theory]
    [InlineData(4)]
    [InlineData(3000)]
    public void CallsIntoADestination_AndTheElementIndexer_AllocateNothing(int rows)
    {
        DenseTensor<float> x = A(rows, 64).To<float>(), y = new([rows, 64]), bounds = new(64), column = new(rows), top = new([rows, 3]), pair = new([2, rows, 64]);
        DenseTensor<long> ids = A(rows).To<long>(), best = new(rows), places = new([rows, 3]);
        (DenseTensor<bool> mask, DenseTensor<Half> halves, Tensor<float> zero) = (x > 100, new([rows, 64], reverseStride: true), 0);
        (Tensor<float> picked, Tensor<float> joined, float[] flat) = (x[mask], pair.Reshape(-1, 64), new float[x.Length]);
        Action[] calls =
        [
            () => x.Clamp(0, 1, y), () => x.Clamp(bounds, 9.5, halves), () => y.ClampInPlace(max: bounds),
            () => x.CopyTo(halves), () => x.CopyTo(flat), () => y.Fill(1),
            () => x.IndexInto(y, ids), () => x.IndexInto(column, ids, ^1), () => x.IndexInto(picked, mask), () => x.IndexInto(top, .., 1..4),
            () => y[mask] = zero, () => y.IndexPut(x, ids), () => y.IndexAccumulate(bounds, ids, ..),
            () => Tensor.Add(x, 1, y), () => Tensor.Divide(1, x, y), () => Tensor.Where(mask, x, zero, y), () => x.Normalize(bounds, 2, halves),
            () => x.Exp(y), () => x.Pow(x, y), () => ids.Remainder(7, best), () => x.Softmax(0, y), () => x.Sum(1, false, column), () => x.ArgMax(1, false, best), () => x.TopK(3, 1, true, top, places),
            () => Tensor.Stack([x, y], 0, pair), () => Tensor.Concat([x, y], 0, joined),
            () => y[1, 2] = x[-1, 3] + x[^1, 0] + x[1L, 2L] + x.GetValue(5) + pair[1, 2, 3] + zero.Item(),
        ];
        Assert.All(calls, AllocatesNothing);
    }
}
