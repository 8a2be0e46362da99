using System.Runtime.InteropServices;

namespace Densor.Tests;

/// <summary>Elements that end at a page which no access may touch, with another such page before them.</summary>
internal sealed unsafe class GuardedMemory : IDisposable
{
    private readonly byte* _pages;
    private readonly nuint _inside;

    public GuardedMemory(int length)
    {
        nuint page = (nuint)Environment.SystemPageSize, bytes = (nuint)length * sizeof(int);
        _inside = (bytes + page - 1) / page * page;
        _pages = (byte*)NativeMemory.AlignedAlloc(_inside + (2 * page), page);
        Protect(allowed: false);
        Tensor = Densor.Tensor.FromPointer((int*)(_pages + page + _inside - bytes), length, [length], [1]);
    }

    public Tensor<int> Tensor { get; }

    public void Dispose()
    {
        Protect(allowed: true);
        NativeMemory.AlignedFree(_pages);
    }

    [DllImport("libc")]
    private static extern int mprotect(byte* address, nuint length, int protection);

    [DllImport("kernel32")]
    private static extern int VirtualProtect(byte* address, nuint length, int protection, int* before);

    private void Protect(bool allowed)
    {
        nuint page = (nuint)Environment.SystemPageSize;
        foreach (nuint start in new nuint[] { 0, page + _inside })
        {
            int before;
            Assert.True(OperatingSystem.IsWindows() ? VirtualProtect(_pages + start, page, allowed ? 4 : 1, &before) != 0 : mprotect(_pages + start, page, allowed ? 3 : 0) == 0);
        }
    }
}
