using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Densor.Native;

namespace Densor;

/// <summary>A result that a kernel asks for once it knows the shape. It lies on the caller's stack, and the generated calls use it.</summary>
internal unsafe ref struct Allocation
{
    private delegate*<ref Allocation, Layout, Borrowed> _make;
    private Layout _like;
    private Tensor? _result;
    private PinnedGCHandle<object?> _pin;

    /// <param name="like">A dense layout that the result shares if it has that shape. Any other result is row-major.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Allocation Of<T>(Layout like) => new() { _make = &Make<T>, _like = like };

    [UnscopedRef]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Borrowed Borrow<T>() => Borrowed.New<T>(ref Unsafe.As<Allocation, byte>(ref this), &Allocate);

    /// <summary>Follows the call, whether or not that failed.</summary>
    public void Unpin() => _pin.Dispose();

    public readonly DenseTensor<T> Result<T>() => (DenseTensor<T>?)_result ?? throw new InvalidOperationException("The call gave no result, which is a bug in Densor.");

    [UnmanagedCallersOnly]
    [SuppressMessage("Design", "CA1031", Justification = "An exception that reached native code would end the process.")]
    private static byte Allocate(Output* output, nint* sizes, nuint rank, Descriptor* made)
    {
        try
        {
            ref Allocation self = ref Unsafe.AsRef<Allocation>(output->Place.Data);
            Borrowed tensor = self._make(ref self, self.LayoutOf(new ReadOnlySpan<nint>(sizes, (int)rank)));
            tensor.Describe((byte*)Unsafe.AsPointer(ref tensor.Data), output->Place.Layout, made);
            return 1;
        }
        catch (Exception failure)
        {
            Library.Defer(failure);
            return 0;
        }
    }

    private static Borrowed Make<T>(ref Allocation self, Layout dense)
    {
        if (self._result is not null)
        {
            throw new InvalidOperationException("The call asked for its result twice, which is a bug in Densor.");
        }

        T[] elements = GC.AllocateUninitializedArray<T>((int)Layout.Count(dense.Dimensions));
        self._result = new DenseTensor<T>(new Storage<T>(elements), dense);
        self._pin = new(elements);
        return Borrowed.Of<T>(elements, dense.Axes);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private readonly Layout LayoutOf(scoped ReadOnlySpan<nint> sizes)
    {
        bool same = _like.Axes?.Length == 2 * sizes.Length;
        for (int axis = 0; same && axis < sizes.Length; axis++)
        {
            same = _like.Axes![axis] == sizes[axis];
        }

        return same && Layout.Count(_like.Dimensions) <= Array.MaxLength ? _like : Layout.Sized(sizes).Dense(reverseStride: false);
    }
}
