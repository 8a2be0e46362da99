# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets root.
# Makes the two NuGet packages.

read_property() { dotnet msbuild "$root/dotnet/Densor" -getProperty:"$1" | tr -d '\r'; }

# pack_libraries NATIVE PACKAGES VERSION [OPTION...]: packs NATIVE/runtimes and NATIVE's notices into the folder PACKAGES.
pack_libraries() {
    local native=$1 packages=$2 version=$3 project
    shift 3
    # NuGet never looks again at a version that it has cached. The assemblies' version stays, so binaries keep binding.
    [[ $version ]] || version=$(dated_version "$(read_property Version)")
    say "Packing version $version"
    rm -rf "$root/artifacts/pack" "$packages"
    for project in Densor Densor.OnnxRuntime; do
        dotnet pack "$root/dotnet/$project" --verbosity quiet --output "$packages" --artifacts-path "$root/artifacts/pack" \
            -property:PackageVersion="$version" -property:DensorPacking=true -property:DensorNativeFolder="$native" "$@"
    done
    wc -c "$packages"/* "$native"/runtimes/*/native/*
}
