namespace Densor.Tests;

/// <summary><c>==</c> and <c>!=</c> compare elements, and null tests and <c>Equals</c> compare references.</summary>
public class EqualityTests
{
    private readonly DenseTensor<int> _predicted = new[] { 1, 2, 3 }.ToTensor(), _gold = new[] { 1, 2, 9 }.ToTensor();

    [Fact]
    public void TwoTensors_GiveAMask()
    {
        DenseTensor<bool> valid = Tensor.Ones<bool>(3);
        Assert.Equal(2, (valid & (_predicted == _gold)).CountTrue());
        Holds(_predicted[_predicted != _gold], [1], 3);
        Holds(_predicted[.., None] == _gold[..2].To<float>(), [3, 2], true, false, false, true, false, false);
        Refused<NotSupportedException>("floating-point", () => _ = new DenseTensor<string>(1) == new DenseTensor<string>(1));
    }

    [Fact]
    public void AScalar_StandsOnEitherSide()
    {
        Assert.All([_gold == 2, 2 == _gold, _gold == 2.0, !(_gold != 2), !(2L != _gold)], mask => Holds(mask, [3], false, true, false));
        Holds(new[] { float.NaN, -0f }.ToTensor() == 0, [2], false, true);
        Holds(double.NaN != new[] { float.NaN }.ToTensor(), [1], true);
        Holds(300 == new byte[] { 44 }.ToTensor(), [1], false);
    }

    [Fact]
    public void TensorsOfUnknownType_CompareToo()
    {
        Tensor predicted = _predicted, gold = _gold;
        Assert.All([predicted == gold, _predicted == gold, predicted != 3, gold < 9, 9 > gold], mask => Holds(mask, [3], true, true, false));
    }

    [Fact]
    public void Expressions_GiveAnExpression()
    {
        TensorExpression<int> predicted = _predicted.Lazy(), gold = _gold.Lazy();
        TensorExpression<bool>[] masks = [predicted == gold, predicted == _gold, _predicted == gold, gold != 9, 9 != gold, !(predicted != gold)];
        Assert.All(masks, mask => Holds(mask.Evaluate(), [3], true, true, false));
    }

    [Fact]
    public void ANullTest_IsABool_ThatTheCompilerLearnsFrom()
    {
        static bool[] OfTensor(Tensor<int>? it) => [it == null, null == it, it != null && it.Rank == 1, null != it && it.Rank == 1];
        static bool[] OfExpression(TensorExpression<int>? it) => [it == null, null == it, it != null && it.Evaluate().Rank == 1, null != it];
        Assert.All([OfTensor(null), OfExpression(null)], answers => Assert.Equal([true, true, false, false], answers));
        Assert.All([OfTensor(_gold), OfExpression(_gold.Lazy())], answers => Assert.Equal([false, false, true, true], answers));
    }

    [Fact]
    public void Equals_IsByReference()
    {
        Assert.Equal((true, false), (_gold.Equals(_gold), _gold.Equals(_gold.Clone())));
        Assert.Equal(2, new HashSet<Tensor> { _gold, _gold, _gold.Clone() }.Count);
    }
}
