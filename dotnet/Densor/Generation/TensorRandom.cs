using Densor.Native;

namespace Densor.Generation;

/// <summary>Random tensors from the stream of <c>torch.Generator().manual_seed(seed)</c> on the CPU.</summary>
/// <remarks>Each call goes on where the last ended, and calls from several threads take turns. It is not for secrets.</remarks>
public sealed class TensorRandom
{
    private readonly uint[] _state = new uint[Constants.RandomStateWords];

    /// <summary>Starts a stream. As in PyTorch, only the low 32 bits of <paramref name="seed"/> count.</summary>
    public unsafe TensorRandom(long seed)
    {
        fixed (uint* state = _state)
        {
            Kernels.SeedRandom(seed, state);
        }
    }

    /// <summary>Values from 0 up to but not including 1: those of <c>torch.rand</c>, bit for bit.</summary>
    /// <exception cref="ArgumentException">A size is negative, the rank is above 32, or an array cannot hold the elements.</exception>
    public DenseTensor<float> Uniform(params ReadOnlySpan<int> dimensions) => Draw(normal: false, dimensions);

    /// <summary>Fills a destination of any layout with what <see cref="Uniform(ReadOnlySpan{int})"/> gives for its shape.</summary>
    /// <exception cref="ArgumentException">The destination's own elements overlap.</exception>
    public void Uniform(Tensor<float> destination) => Draw(normal: false, destination);

    /// <summary>Values of mean 0 and variance 1: those of <c>torch.randn</c>, within 2e-5.</summary>
    /// <exception cref="ArgumentException">A size is negative, the rank is above 32, or an array cannot hold the elements.</exception>
    public DenseTensor<float> Normal(params ReadOnlySpan<int> dimensions) => Draw(normal: true, dimensions);

    /// <summary>Fills a destination of any layout with what <see cref="Normal(ReadOnlySpan{int})"/> gives for its shape.</summary>
    /// <exception cref="ArgumentException">The destination's own elements overlap.</exception>
    public void Normal(Tensor<float> destination) => Draw(normal: true, destination);

    private unsafe DenseTensor<float> Draw(bool normal, ReadOnlySpan<int> dimensions)
    {
        Layout layout = Layout.Sized(dimensions).Dense(reverseStride: false);
        lock (_state)
        {
            fixed (uint* state = _state)
            fixed (int* sizes = layout.Dimensions)
            {
                return Kernels.FillRandom<float>(normal, state, sizes, (nuint)layout.Rank, layout);
            }
        }
    }

    private unsafe void Draw(bool normal, Tensor<float> destination)
    {
        ArgumentNullException.ThrowIfNull(destination);
        lock (_state)
        {
            fixed (uint* state = _state)
            fixed (int* sizes = destination.Dimensions)
            {
                Kernels.FillRandom(normal, state, sizes, (nuint)destination.Rank, destination.Borrow());
            }
        }
    }
}
