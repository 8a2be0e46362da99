# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets root and tools, jobs.sh scratch, and dotnet_tests.sh tests_folder.
# Builds and packs every platform's library, and runs those that can be run from x64 Debian or Ubuntu.

arm_emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)

# The tests look for their data in the folders above them.
staging=$root/artifacts/platforms

# publish_consumer RID OPTION...: publishes it into $staging/RID under the tests' name, so that they can take its place.
publish_consumer() {
    consumer "$1"
    dotnet publish --verbosity quiet --output "$staging/$1" -property:AssemblyName=Densor.Tests "${@:2}"
}

# test_published RID SECONDS COMMAND...: runs the published consumer, then the tests on its runtime and its libraries.
test_published() {
    local file folder=$staging/$1 patience=$2
    shift 2
    # An emulator that cannot go on tends to hang.
    timeout --verbose "$patience" "$@" </dev/null | cat
    rm "$folder"/Densor.Tests.{dll,deps.json}
    for file in "$tests_folder"/{*.dll,xunit.runner.json}; do
        [[ -e $folder/${file##*/} ]] || cp "$file" "$folder"
    done
    xunit timeout --verbose "$patience" "$@" -trait Platforms=All </dev/null
}

test_windows() {
    say "Running win-x64 under Wine"
    # Under Wine 8, .NET fails when it frees the methods that reflection emits.
    publish_consumer win-x64 -property:UseAppHost=false -property:DynamicCodeSupport=false
    # Without this override Wine exits 0 after an unhandled exception.
    export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES="winedbg.exe=d;mscoree=;mshtml=" LC_ALL=C.UTF-8
    trap 'wineserver --kill || true' EXIT
    wineboot --init
    WINEDLLOVERRIDES="winedbg.exe=d"
    # Rust's standard library imports a DLL that Wine 8 lacks. A forwarder stands in for it, in this prefix alone.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >random.def
    x86_64-w64-mingw32-gcc -shared random.def -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    cd "$staging/win-x64" || exit
    # It also hangs soon after an exception has passed through reflection's Invoke, as one does from a failed or skipped
    # test, and in the random expressions.
    test_published win-x64 600 wine "$tools/dotnet-windows/dotnet/dotnet.exe" Densor.Tests.dll -stopOnFail -class- '*.FusionTests'
}

test_arm() {
    say "Running linux-arm64 under qemu"
    publish_consumer linux-arm64 --runtime linux-arm64 --self-contained
    # qemu is quicker when the JIT maps its code only once.
    export DOTNET_EnableWriteXorExecute=0
    # Without a deps.json, a self-contained program starts only from outside its folder. .NET's hashes need OpenSSL.
    cd "$root" || exit
    test_published linux-arm64 2400 "${arm_emulator[@]}" -E LD_LIBRARY_PATH="$tools/openssl-arm/lib" "$staging/linux-arm64/Densor.Tests"
}

test_musl() {
    musl-gcc "$root/tests/Consumer/musl_host.c" -o "$scratch/musl_host"
    "$scratch/musl_host" "$native/runtimes/linux-musl-x64/native/libdensor_ffi.so"
}

# test_kernels_emulated ARCHITECTURE: runs a share of the Rust tests on NEON, or on an x64 CPU without AVX.
test_kernels_emulated() {
    use_cross_toolchain "tests-$1"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=${arm_emulator[*]}
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu Nehalem"
    DENSOR_TEST_STEP=13 nice cargo-zigbuild test --locked --quiet --profile tested --package densor --lib --target "$1-unknown-linux-gnu.2.27"
}

install_emulators() {
    need_debian wine wine64 qemu-user libc6-arm64-cross libstdc++6-arm64-cross musl-tools
    conda_env dotnet-windows --platform win-64 dotnet-runtime=10.0.0
    conda_env openssl-arm --platform linux-aarch64 openssl=3
}

# test_platforms RUN_PROFILE OTHERS_PROFILE: see begin_cross_builds.
test_platforms() {
    need_dotnet
    share_compiler_server
    # These libraries may not be optimised, so their packages stay out of artifacts/packages.
    native=$staging/native packages=$staging/packages
    rm -rf "$staging"
    install_cross_toolchain
    install_emulators
    begin_cross_builds "$@"
    begin test_kernels_emulated aarch64
    begin test_kernels_emulated x86_64
    dotnet build tests/Densor.Tests --verbosity quiet --configuration Release -property:RunAnalyzers=false -property:DensorNativeFolder="$native"
    finish cross_build_lane
    cross_notices >"$native/THIRD-PARTY-NOTICES.txt"
    pack_libraries "$native" "$packages" ""
    [[ $2 != release ]] || begin test_package_size
    begin test_arm
    begin test_windows
    begin test_musl
    finish
}
