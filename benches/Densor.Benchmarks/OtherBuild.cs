using System.Reflection;
using System.Runtime.Loader;

namespace Densor.Benchmarks;

/// <summary>A copy of the benchmark's <paramref name="program"/>, bound to the Densor.dll and the native library in another folder.</summary>
internal sealed class OtherBuild(string folder, string program) : AssemblyLoadContext
{
    /// <summary>Prepares a workload on that build, unless it lacks a method that the workload calls.</summary>
    public Entrant? Enter(string peer, string workload)
    {
        Assembly copy = LoadFromAssemblyPath(program);
        var prepare = copy.GetType(typeof(OtherBuild).FullName!)!.GetMethod(nameof(Prepare))!.CreateDelegate<Func<string, Func<double, double>?>>();
        return prepare(workload) is { } time ? new Entrant(peer, time) : null;
    }

    /// <summary>Runs in the second copy, so it takes and gives only the runtime's own types.</summary>
    public static Func<double, double>? Prepare(string name)
    {
        foreach (Group group in Group.All)
        {
            try
            {
                if (Array.Find(group.Workloads, workload => workload.Name == name)?.Prepare(1).Densor is { } densor)
                {
                    densor.Repeat(1);
                    return Entrant.Of(densor).Time;
                }
            }
            catch (Exception missing) when (missing is MissingMemberException or TypeLoadException)
            {
                // The workload is newer than this build.
            }
        }

        return null;
    }

    protected override Assembly? Load(AssemblyName assemblyName) =>
        assemblyName.Name == "Densor" ? LoadFromAssemblyPath(Path.Join(folder, "Densor.dll")) : null;

    protected override nint LoadUnmanagedDll(string unmanagedDllName) => unmanagedDllName == "densor_ffi"
        ? LoadUnmanagedDllFromPath(Directory.GetFiles(folder, "*densor_ffi.*").Single())
        : 0;
}
