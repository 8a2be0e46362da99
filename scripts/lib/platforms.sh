# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets root and tools, and scripts/test sets scratch.
# Tests the packages of scripts/pack --all on other platforms, from x64 Debian or Ubuntu.

arm_emulator="qemu-aarch64 -L /usr/aarch64-linux-gnu"

conformance_consumer() {
    consumer "$1" "$root"/tests/Densor.Probe/{*.cs,Conformance,Fusion} "$root"/tests/conformance/*.jsonl.gz
    say "Running the conformance cases on $1"
}

test_windows() (
    conda_env dotnet-windows --platform win-64 dotnet-runtime=10.0.0
    conformance_consumer win-x64
    dotnet publish --verbosity quiet --output published -property:UseAppHost=false
    # Without this override Wine exits 0 after an unhandled exception.
    export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES="winedbg.exe=d;mscoree=;mshtml="
    wineboot --init
    WINEDLLOVERRIDES="winedbg.exe=d"
    # Rust's standard library imports a DLL that Wine 8 lacks. A forwarder stands in for it, in this prefix alone.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >random.def
    x86_64-w64-mingw32-gcc -shared random.def -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    trap 'wineserver --kill' EXIT
    wine "$(find "$tools/dotnet-windows" -name dotnet.exe -print -quit)" published/Consumer.dll conformance ./*.jsonl.gz | cat
)

test_arm() (
    conformance_consumer linux-arm64
    dotnet publish --verbosity quiet --output published --runtime linux-arm64 --self-contained
    $arm_emulator published/Consumer conformance ./*.jsonl.gz
)

test_musl() (
    musl-gcc "$root/tests/Consumer/musl_host.c" -o "$scratch/musl_host"
    "$scratch/musl_host" "$root/artifacts/native/runtimes/linux-musl-x64/native/libdensor_ffi.so"
)

test_kernels_emulated() (
    need_cross_toolchain
    local test=(test --locked --profile emulated --package densor --lib)
    say "Running the Rust tests on linux-arm64, and on a CPU without AVX2"
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=$arm_emulator \
        cargo-zigbuild "${test[@]}" --target aarch64-unknown-linux-gnu.2.27 -- --quiet &
    local arm=$!
    CARGO_TARGET_DIR=$cross_target/without-avx2 CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu Nehalem" \
        cargo-zigbuild "${test[@]}" --target x86_64-unknown-linux-gnu.2.27 -- --quiet
    wait "$arm"
)

test_platforms() {
    need_debian wine wine64 qemu-user libc6-arm64-cross libstdc++6-arm64-cross musl-tools
    "$root/scripts/pack" --all
    test_package
    test_windows
    test_arm
    test_musl
    test_kernels_emulated
}
