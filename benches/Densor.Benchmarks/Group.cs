using System.Reflection;

namespace Densor.Benchmarks;

/// <summary>
/// Workloads that are judged together, by the geometric mean of their ratios. To add a group, derive a class in
/// Groups/, and put its Python spellings in a module in benches/. Data is random, and f32 with i64 positions unless stated.
/// </summary>
/// <param name="name">What picks the group on the command line.</param>
/// <param name="title">Its heading in the report.</param>
/// <param name="order">Its place among the groups, lowest first.</param>
internal abstract class Group(string name, string title, int order)
{
    protected const int Ki = 1 << 10, Mi = 1 << 20;

    public static Group[] All { get; } =
        [.. Types().Where(type => type.IsSubclassOf(typeof(Group))).Select(type => (Group)Activator.CreateInstance(type)!).OrderBy(group => group.Order)];

    public string Name => name;

    public string Title => title;

    /// <summary>Whether a run with no arguments includes the group, and so docs/performance.md does.</summary>
    public virtual bool Published => true;

    public abstract Workload[] Workloads { get; }

    private int Order => order;

    /// <summary>Beside an older Densor, some of our types cannot load.</summary>
    private static IEnumerable<Type> Types()
    {
        try
        {
            return typeof(Group).Assembly.GetTypes();
        }
        catch (ReflectionTypeLoadException partly)
        {
            return partly.Types.OfType<Type>();
        }
    }
}
