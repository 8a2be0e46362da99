using System.Diagnostics;
using System.Text.Json;

namespace Densor.Benchmarks;

/// <summary>The process that runs benches/peers.py. It works only while this one waits for it.</summary>
internal sealed class PythonPeers : IDisposable
{
    public const string Copy = "copy";

    private readonly Process _process = Process.Start(new ProcessStartInfo("python", ["benches/peers.py"]) { RedirectStandardInput = true, RedirectStandardOutput = true })!;

    public string Versions => Ask(new { method = "versions" }).GetString()!;

    /// <summary>Sets up the copy and, given Densor's result, the peers, whose own results go to <paramref name="check"/>.</summary>
    public List<Entrant> Load(Contest contest, Tensor? like = null, Action<string, Tensor>? check = null)
    {
        DirectoryInfo folder = Directory.CreateTempSubdirectory("densor-bench-");
        try
        {
            string? kind = like is null ? null : contest.Python?.Kind;
            Dictionary<string, object> settings = [];
            foreach ((string name, object value) in kind is null ? [] : contest.Python!.Value.Arguments.Append(new("like", like!)))
            {
                if (value is Tensor tensor)
                {
                    using FileStream file = File.Create(Path.Join(folder.FullName, $"{name}.npy"));
                    Npy.Save(file, tensor);
                }
                else
                {
                    settings[name] = value;
                }
            }

            List<Entrant> entrants = [];
            foreach (JsonElement listed in Ask(new { method = "load", kind, folder = folder.FullName, settings, copy_bytes = contest.CopyBytes }).EnumerateArray())
            {
                (string peer, int contender) = (listed.GetProperty("peer").GetString()!, entrants.Count);
                if (listed.GetProperty("result").GetString() is { } result)
                {
                    check?.Invoke(peer, Npy.Load(result));
                }

                entrants.Add(new Entrant(peer, seconds => Ask(new { method = "time", contender, seconds }).GetDouble()));
            }

            return entrants;
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    public void Dispose()
    {
        _process.StandardInput.Close();
        _process.WaitForExit();
        _process.Dispose();
    }

    private JsonElement Ask(object request)
    {
        _process.StandardInput.WriteLine(JsonSerializer.Serialize(request));
        return JsonDocument.Parse(_process.StandardOutput.ReadLine() ?? throw new IOException("benches/peers.py stopped")).RootElement;
    }
}
