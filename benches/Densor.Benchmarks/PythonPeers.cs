using System.Diagnostics;
using System.Text.Json;

namespace Densor.Benchmarks;

/// <summary>The process that runs benches/peers.py. It works only while this one waits for it.</summary>
internal sealed class PythonPeers : IDisposable
{
    public const string Copy = "copy";

    private readonly Process _process = Process.Start(new ProcessStartInfo("python", ["benches/peers.py"]) { RedirectStandardInput = true, RedirectStandardOutput = true })!;

    public string Versions => Ask(new { method = "versions" }).GetString()!;

    /// <summary>Sets up the peers, given Densor's result. Their own results go to <paramref name="check"/>.</summary>
    public List<Entrant> Load(Contest contest, Tensor like, Action<string, Tensor> check)
    {
        if (contest.Python is not var (function, arguments))
        {
            return [];
        }

        DirectoryInfo folder = Directory.CreateTempSubdirectory("densor-bench-");
        try
        {
            Dictionary<string, object> settings = [];
            foreach ((string name, object value) in arguments.Append(new("like", like)))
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

            (string Peer, string Result)[] listing =
            [
                .. Ask(new { method = "load", function, folder = folder.FullName, settings }).EnumerateArray()
                    .Select(listed => (listed.GetProperty("peer").GetString()!, listed.GetProperty("result").GetString()!)),
            ];
            foreach ((string peer, string result) in listing.Distinct())
            {
                check(peer, Npy.Load(result));
            }

            return [.. listing.Select((listed, contender) => Enter(listed.Peer, contender))];
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    /// <summary>Sets up plain copies of so many bytes.</summary>
    public List<Entrant> LoadCopy(long size) =>
        [.. Enumerable.Range(0, Ask(new { method = "load_copy", size }).GetInt32()).Select(contender => Enter(Copy, contender))];

    public void Dispose()
    {
        _process.StandardInput.Close();
        _process.WaitForExit();
        _process.Dispose();
    }

    private Entrant Enter(string peer, int contender) =>
        new(peer, seconds => Ask(new { method = "time", contender, seconds, batch_seconds = Entrant.BatchSeconds }).GetDouble());

    private JsonElement Ask(object request)
    {
        _process.StandardInput.WriteLine(JsonSerializer.Serialize(request));
        return JsonDocument.Parse(_process.StandardOutput.ReadLine() ?? throw new IOException("benches/peers.py stopped")).RootElement;
    }
}
