using System.Text;
using Densor.Native;

namespace Densor;

/// <summary>How much of the machine Densor uses. Neither setting changes any result.</summary>
public static class TensorRuntime
{
    /// <summary>
    /// The most threads that one call uses, the caller's included. It starts as the environment variable
    /// <c>DENSOR_THREADS</c>, or else <see cref="Environment.ProcessorCount"/>, and holds for the whole process.
    /// </summary>
    /// <exception cref="ArgumentOutOfRangeException">It is set below 1.</exception>
    public static unsafe int MaxThreads
    {
        get
        {
            nuint threads;
            Kernels.MaxThreads(&threads);
            return int.CreateSaturating(threads);
        }

        set
        {
            ArgumentOutOfRangeException.ThrowIfLessThan(value, 1);
            Kernels.SetMaxThreads((nuint)value);
        }
    }

    /// <summary>
    /// The vector instructions in use: <c>scalar</c>, <c>sse2</c>, <c>avx2</c>, <c>avx512</c> or <c>neon</c>.
    /// They are the best that the CPU has, up to the one that the environment variable <c>DENSOR_SIMD</c> names.
    /// </summary>
    public static unsafe string SimdLevel
    {
        get
        {
            const int Room = 16;
            byte* name = stackalloc byte[Room];
            nuint length;
            Kernels.SimdLevel(name, Room, &length);
            return Encoding.UTF8.GetString(name, Math.Min((int)length, Room));
        }
    }
}
