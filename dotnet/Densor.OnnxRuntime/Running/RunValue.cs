using System.Buffers;
using Microsoft.ML.OnnxRuntime;

namespace Densor;

/// <summary>A value that lasts for one run, with the pinned memory that it shares, if any.</summary>
internal readonly unsafe struct RunValue(OrtValue value, Tensor? shared = null, MemoryHandle pinned = default, long bytes = 0) : IDisposable
{
    public OrtValue Value => value;

    public nint Start => (nint)pinned.Pointer;

    public long Bytes => bytes;

    /// <summary>A value in the tensor's own memory, if its layout allows one.</summary>
    public static RunValue? TryShare(ElementKind kind, Tensor tensor)
    {
        if (!kind.TryPin(tensor, out MemoryHandle pinned, out long bytes))
        {
            return null;
        }

        try
        {
            OrtValue value = OrtValue.CreateTensorValueWithData(OrtMemoryInfo.DefaultInstance, kind.Onnx, ValueMemory.Shape(tensor), (nint)pinned.Pointer, bytes);
            return new RunValue(value, tensor, pinned, bytes);
        }
        catch
        {
            pinned.Dispose();
            throw;
        }
    }

    /// <summary>Whether the shared memory has any of so many bytes from an address on.</summary>
    public bool Overlaps(nint start, long length) => bytes > 0 && length > 0 && (long)start - Start < bytes && (long)Start - start < length;

    public void Dispose()
    {
        value.Dispose();
        MemoryHandle handle = pinned;
        handle.Dispose();

        // A pin need not keep the owner of native memory alive.
        GC.KeepAlive(shared);
    }
}
