// A host that loads its own assembly again as a plugin. The host's part never names Densor, so it runs from a folder without it.
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using Densor.Plugin;

try
{
    switch (args)
    {
        case ["load-from", string densor]:
            Assembly.LoadFrom(densor);
            Console.WriteLine(Jobs.Compute());
            return 0;
        case ["collectible", .. string[] dependencies]:
            Console.WriteLine(Unloads(RunCollectible(dependencies)) ? "unloaded" : "still loaded");
            return 0;
        case ["own-resolver", string library]:
            System.Runtime.InteropServices.NativeLibrary.SetDllImportResolver(
                Assembly.Load("Densor"), (_, _, _) => System.Runtime.InteropServices.NativeLibrary.Load(library));
            Console.WriteLine(Jobs.Compute());
            return 0;
        case ["save", string path, string length]:
            Jobs.Save(path, int.Parse(length, null));
            return 0;
        default:
            Console.Error.WriteLine("usage: Densor.Plugin load-from DLL | collectible [DLL] | own-resolver LIBRARY | save PATH LENGTH");
            return 2;
    }
}
catch (Exception failure) when (failure is DllNotFoundException or IOException or UnauthorizedAccessException)
{
    Console.WriteLine($"{failure.GetType().Name}: {failure.Message}");
    return 1;
}

[MethodImpl(MethodImplOptions.NoInlining)]
static WeakReference RunCollectible(string[] dependencies)
{
    var context = new AssemblyLoadContext("plugin", isCollectible: true);
    Array.ForEach(dependencies, path => context.LoadFromAssemblyPath(path));
    Type jobs = context.LoadFromAssemblyPath(typeof(Jobs).Assembly.Location).GetType(typeof(Jobs).FullName!)!;
    Console.WriteLine(jobs.GetMethod(nameof(Jobs.Compute))!.CreateDelegate<Func<string>>()());
    context.Unload();
    return new WeakReference(context, trackResurrection: true);
}

static bool Unloads(WeakReference context)
{
    for (int round = 0; round < 20 && context.IsAlive; round++)
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    return !context.IsAlive;
}
