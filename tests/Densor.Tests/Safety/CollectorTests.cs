using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Runtime;

namespace Densor.Tests;

public class CollectorTests
{
    [Fact]
    public void LargeResults_StayWithinANoGcRegionsBudgetForLargeObjects()
    {
        DenseTensor<float> x = new(1 << 18);
        for (int round = 0; round < 50; round++)
        {
            _ = x + 1;
        }

        Assert.True(GC.TryStartNoGCRegion(totalSize: 104 << 20, lohSize: 100 << 20));
        int collections = GC.CollectionCount(0);
        for (int round = 0; round < 64; round++)
        {
            _ = x + 1;
        }

        Assert.Equal((collections, GCLatencyMode.NoGCRegion), (GC.CollectionCount(0), GCSettings.LatencyMode));
        GC.EndNoGCRegion();
    }

    [Theory]
    [InlineData(typeof(Tensor))]
    [InlineData(typeof(OnnxRuntimeExtensions))]
    public void TheLibraries_AskTheCollectorOnlyToAllocateAndKeepAlive(Type inAssembly)
    {
        using var file = new PEReader(File.OpenRead(inAssembly.Assembly.Location));
        MetadataReader metadata = file.GetMetadataReader();
        string[] used =
        [
            .. from member in metadata.MemberReferences.Select(metadata.GetMemberReference)
               where member.Parent.Kind == HandleKind.TypeReference
               where metadata.GetString(metadata.GetTypeReference((TypeReferenceHandle)member.Parent).Name) is "GC" or "GCSettings"
               select metadata.GetString(member.Name),
        ];
        Assert.Contains(nameof(GC.KeepAlive), used);
        Assert.Empty(used.Except([nameof(GC.KeepAlive), nameof(GC.AllocateUninitializedArray)]));
    }
}
