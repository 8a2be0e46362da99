using Densor.Native;

namespace Densor.Generation;

/// <summary>Random tensors from the stream of <c>torch.Generator().manual_seed(seed)</c> on the CPU.</summary>
/// <remarks>Each call goes on where the last ended, and calls from several threads take turns. It is not for secrets.</remarks>
public sealed class TensorRandom
{
    /// <summary>The native generator's state, whose length it checks.</summary>
    private const int StateWords = 627;

    private readonly uint[] _state = new uint[StateWords];

    /// <summary>Starts a stream. As in PyTorch, only the low 32 bits of <paramref name="seed"/> count.</summary>
    public unsafe TensorRandom(long seed)
    {
        fixed (uint* state = _state)
        {
            Kernels.SeedRandom(seed, state, StateWords);
        }
    }

    /// <summary>Values from 0 up to but not including 1: those of <c>torch.rand</c>, bit for bit.</summary>
    /// <exception cref="ArgumentException">A size is negative, the rank is above 32, or an array cannot hold the elements.</exception>
    public DenseTensor<float> Uniform(params ReadOnlySpan<int> dimensions) => Draw(normal: false, Unwritten(dimensions));

    /// <summary>Fills a destination of any layout with what <see cref="Uniform(ReadOnlySpan{int})"/> gives for its shape.</summary>
    /// <exception cref="ArgumentException">The destination's own elements overlap.</exception>
    public void Uniform(Tensor<float> destination) => Draw(normal: false, destination);

    /// <summary>Values of mean 0 and variance 1: those of <c>torch.randn</c>, within 2e-5.</summary>
    /// <exception cref="ArgumentException">A size is negative, the rank is above 32, or an array cannot hold the elements.</exception>
    public DenseTensor<float> Normal(params ReadOnlySpan<int> dimensions) => Draw(normal: true, Unwritten(dimensions));

    /// <summary>Fills a destination of any layout with what <see cref="Normal(ReadOnlySpan{int})"/> gives for its shape.</summary>
    /// <exception cref="ArgumentException">The destination's own elements overlap.</exception>
    public void Normal(Tensor<float> destination) => Draw(normal: true, destination);

    private static DenseTensor<float> Unwritten(ReadOnlySpan<int> dimensions) => DenseTensor<float>.Unwritten(Layout.Sized(dimensions).Dimensions);

    private unsafe TTensor Draw<TTensor>(bool normal, TTensor destination)
        where TTensor : Tensor<float>
    {
        ArgumentNullException.ThrowIfNull(destination);
        lock (_state)
        {
            fixed (uint* state = _state)
            {
                Kernels.FillRandom(normal, state, StateWords, destination.Borrow());
            }
        }

        return destination;
    }
}
