using System.Text.RegularExpressions;

namespace Densor.Tests;

/// <summary>Holds the source of both languages to the layers of docs/architecture.md.</summary>
public class LayerTests
{
    /// <summary>From the bottom up. An entry may use only itself and the lines before its own.</summary>
    private static readonly string[] RustLayers =
    [
        "types tuning", "math", "layout", "cpu", "memory", "engine", "ops/elementwise ops/operand", "ops/axis ops/index ops/progression ops/row",
        "ops/image ops/boxes ops/maps ops/signal ops/random ops/matmul",
        "ops/colour ops/geometry ops/regions", "ops/draw", "ops/table", "ops/call ops/call_axis", "ops/fuse ops/list ops/triangle", "npy api", "lib",
    ];

    /// <summary>The same. The dot is the project's own folder, where the parts of a partial class count too.</summary>
    private static readonly string[] CSharpLayers =
        ["Native", "Layouts Memory", ".", "Operations", "Indexing", "Files", "Vision Audio Generation", "Lazy", "Compatibility"];

    [Fact]
    public void RustModules_ImportOnlyFromBelow_AndInNoCircle()
    {
        Dictionary<string, string> files = Sources("rust/densor/src", "rs");
        Dictionary<string, string[]> imports = RustImports(files);
        Assert.Contains("engine/staging", imports["engine/copy"]);
        Assert.Empty(Upward(RustLayers, imports.SelectMany(file => file.Value.Select(used => (file.Key, used)))));
        Assert.Empty(OnACircle(imports));
        Assert.Empty(OnACircle(RustImports(Sources("rust/densor-ffi/src", "rs"))));
        Assert.All(files.Where(file => file.Key.EndsWith("/mod", StringComparison.Ordinal)), file => Assert.DoesNotMatch(@"\b(fn|struct|enum|trait|impl|const)\b", file.Value));
    }

    [Fact]
    public void Unsafe_StaysInTheLayersThatAreMadeForIt()
    {
        IEnumerable<string> places = Sources("rust/densor/src", "rs")
            .Where(file => Regex.IsMatch(file.Value, @"\bunsafe\b"))
            .Select(file => file.Key.Split('/')[0]);
        Assert.Equal(["api", "cpu", "engine", "memory", "types"], places.Distinct().Order());
    }

    [Fact]
    public void CSharpFolders_UseOnlyTheTypesBelow()
    {
        static string Place(string file) => file == "Errors" ? "Native/Errors" : file.Contains('/') ? file : $"./{file}";
        Dictionary<string, string> files = Sources("dotnet/Densor", "cs").ToDictionary(file => Place(file.Key), file => file.Value);
        ILookup<string, string> homes = files
            .SelectMany(file => Regex.Matches(file.Value, @"^(?:\w+ )*(?:class|struct|enum|interface|record) (\w+)", RegexOptions.Multiline).Select(type => (Name: type.Groups[1].Value, File: file.Key)))
            .ToLookup(type => type.Name, type => type.File);
        var uses = files.SelectMany(file => Regex.Matches(file.Value, @"(?<![.\w])(\w+)(?![\w(])|new (\w+)")
            .Select(name => name.Groups[1].Value + name.Groups[2].Value).Distinct().Where(homes.Contains)
            .Where(name => !Regex.IsMatch(file.Value, $@"readonly (ref )?(?!{name})\w+ {name};"))
            .Select(name => (File: file.Key, Used: homes[name].MinBy(home => Find(CSharpLayers, home).Height)!))).ToArray();
        Assert.Contains(("Operations/Elementwise", "./DenseTensor"), uses);
        Assert.Empty(Upward(CSharpLayers, uses));
    }

    [Fact]
    public void ACircleOrAnUpwardImport_IsCaught()
    {
        Dictionary<string, string[]> imports = RustImports(new() { ["cpu/a"] = "use super::{b::B};", ["cpu/b"] = "use crate::{cpu::a, memory::View};", ["memory/mod"] = "" });
        Assert.Equal(["cpu/a", "cpu/b"], OnACircle(imports));
        Assert.Equal(["cpu/b uses memory/mod"], Upward(RustLayers, imports.SelectMany(file => file.Value.Select(used => (file.Key, used)))));
    }

    /// <summary>Each file's code without comments, strings, tests, what inner modules take from it, and the paths by which a macro finds itself, by its path without the extension.</summary>
    private static Dictionary<string, string> Sources(string folder, string extension) => Directory
        .GetFiles(InCheckout(folder), $"*.{extension}", SearchOption.AllDirectories)
        .Select(path => (Name: Path.GetRelativePath(InCheckout(folder), path).Replace('\\', '/')[..^(extension.Length + 1)], Text: File.ReadAllText(path)))
        .Where(file => !Regex.IsMatch(file.Name, @"(^|/)(tests|bin|obj)(/|$)"))
        .ToDictionary(file => file.Name, file => Regex.Replace(file.Text, @"//.*|    (pub )?use super::.*|\$crate\S*|""(?:\\.|[^""\\\n])*""|#\[cfg\(test\)\]\s*mod \w+ \{[\s\S]*", ""));

    /// <summary>The files that each names by a path. A folder's mod.rs stands for all that it re-exports.</summary>
    private static Dictionary<string, string[]> RustImports(Dictionary<string, string> files)
    {
        IEnumerable<string> Imports(string file, string code)
        {
            string module = Regex.Replace(file, "/?(mod|lib)$", "");
            for (string before = ""; before != code;)
            {
                before = code;
                code = Regex.Replace(code, @"([\w:]+::)\{([^{}]*)\}", group => string.Join(", ", group.Groups[2].Value.Split(',').Select(item => group.Groups[1].Value + item.Trim())));
            }

            IEnumerable<string> paths = Regex.Matches(code, @"\b(?:crate|super)(?:::\w+)+").Select(path => path.Value.Split("::").Aggregate(
                module, (at, part) => part == "crate" ? "" : part == "super" ? Regex.Replace(at, @"/?\w+$", "") : $"{at}/{part}".TrimStart('/')));
            string Home(string path) => files.ContainsKey(path) ? path : files.ContainsKey($"{path}/mod") ? $"{path}/mod" : path.Contains('/') ? Home(path[..path.LastIndexOf('/')]) : "lib";
            IEnumerable<string> children = Regex.Matches(code, @"\bmod (\w+);").Select(child => $"{module}/{child.Groups[1].Value}".TrimStart('/')).Where(child => !child.EndsWith("tests", StringComparison.Ordinal));
            return paths.Concat(children).Select(Home).Where(used => used != file).Distinct();
        }

        return files.ToDictionary(file => file.Key, file => Imports(file.Key, file.Value).ToArray());
    }

    private static (string Entry, int Height) Find(string[] layers, string file) => layers
        .SelectMany((line, height) => line.Split(' ').Select(entry => (Entry: entry, Height: height)))
        .Where(it => file == it.Entry || file.StartsWith($"{it.Entry}/", StringComparison.Ordinal))
        .DefaultIfEmpty(file == "ops/mod" ? ("ops", layers.Length - 3) : ("", -1)).Single();

    private static string[] Upward(string[] layers, IEnumerable<(string File, string Used)> uses) =>
    [
        .. from use in uses.Distinct()
           let own = Find(layers, use.File)
           let other = Find(layers, use.Used)
           where own.Height < 0 || other.Height < 0 || (own.Entry != other.Entry && own.Height <= other.Height && use.File != "ops/mod")
           select $"{use.File} uses {use.Used}",
    ];

    /// <summary>What is left once every file that imports nothing, or that nothing imports, has been taken away.</summary>
    private static string[] OnACircle(Dictionary<string, string[]> imports)
    {
        HashSet<string> left = [.. imports.Keys];
        while (left.RemoveWhere(file => !imports[file].Any(left.Contains) || !left.Any(other => imports[other].Contains(file))) > 0)
        {
        }

        return [.. left.Order()];
    }
}
