# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets root and tools, and the script sets native.
# Builds the native library for every platform, from x64 Debian or Ubuntu.

install_cross_toolchain() {
    local rust=1.94.0
    need_debian gcc-mingw-w64-x86-64-win32 mingw-w64-x86-64-dev
    conda_env cross-rust "rust=$rust" "rust-src=$rust" \
        "rust-std-aarch64-unknown-linux-gnu=$rust" "rust-std-aarch64-apple-darwin=$rust" "rust-std-x86_64-apple-darwin=$rust"
    (need_python cross)
    (use_cross_toolchain && cargo fetch --locked --quiet --manifest-path "$root/Cargo.toml")
}

# use_cross_toolchain [FOLDER]: puts it first on the PATH, to build in target/cross/FOLDER. Call it in a subshell or a job.
use_cross_toolchain() {
    export PATH=$tools/cross-rust/bin:$tools/python-cross/bin:$PATH CARGO_TARGET_DIR=$root/target/cross/${1-}
}

zig_folder() { python -c 'import ziglang; print(ziglang.__path__[0])'; }

# Zig's stubs of Apple's system library, which are all that linking needs. Prints the folder.
macos_stubs() {
    local zig sdk=$tools/macos-stubs name
    zig=$(zig_folder)/lib/libc/darwin
    mkdir -p "$sdk/usr/lib"
    cp "$zig/SDKSettings.json" "$sdk"
    # The libc crate also links iconv, of which nothing is called. As a copy of the system's, it is never loaded.
    for name in System c m iconv; do
        # This linker predates the arm64e.x1 targets.
        perl -0pe 's/,\s*arm64e\.x1-[a-z]+//g' "$zig/libSystem.tbd" >"$sdk/usr/lib/lib$name.tbd"
    done
    echo "$sdk"
}

# cargo-zigbuild drops rustc's list of a DLL's exports, and the linker then exports every symbol, or fails at 65,536.
# Writes a list of those that C# calls, and prints its path.
dll_exports() {
    local list=$CARGO_TARGET_DIR/exports.def
    mkdir -p "$CARGO_TARGET_DIR"
    {
        echo EXPORTS
        sed -n 's/.*EntryPoint = "\([^"]*\)".*/\1/p' "$root/bindings/generated/Interop.g.cs"
    } >"$list"
    echo "$list"
}

# cross_build RID PROFILE: builds the library for a platform into $native/runtimes/RID/native.
cross_build() {
    local triple file=libdensor_ffi.so
    local build=(rustc --locked --quiet --profile "$2" --package densor-ffi --crate-type cdylib)
    local own_std=-Zbuild-std=std,panic_unwind
    case $1 in
    linux-x64 | linux-arm64)
        triple=$([[ $1 == linux-x64 ]] && echo x86_64 || echo aarch64)-unknown-linux-gnu
        cargo-zigbuild "${build[@]}" --target "$triple.2.27"
        ;;
    linux-musl-x64)
        triple=x86_64-unknown-linux-musl
        RUSTC_BOOTSTRAP=1 RUSTFLAGS="-C target-feature=-crt-static" cargo-zigbuild "${build[@]}" --target "$triple" "$own_std"
        ;;
    win-x64)
        triple=x86_64-pc-windows-gnu file=densor_ffi.dll
        RUSTC_BOOTSTRAP=1 cargo "${build[@]}" --target "$triple" "$own_std"
        ;;
    win-arm64)
        triple=aarch64-pc-windows-gnullvm file=densor_ffi.dll
        RUSTC_BOOTSTRAP=1 cargo-zigbuild "${build[@]}" --target "$triple" "$own_std" -- -C link-arg="$(dll_exports)"
        ;;
    osx-x64 | osx-arm64)
        # There is no C compiler for these, so no dependency may need one.
        triple=$([[ $1 == osx-x64 ]] && echo x86_64 || echo aarch64)-apple-darwin file=libdensor_ffi.dylib
        SDKROOT=$(macos_stubs) MACOSX_DEPLOYMENT_TARGET=12.0 \
            cargo "${build[@]}" --target "$triple" --config "target.$triple.linker='rust-lld'" \
            -- -C link-args="-install_name @rpath/$file"
        ;;
    esac
    mkdir -p "$native/runtimes/$1/native"
    cp "$CARGO_TARGET_DIR/$triple/$2/$file" "$native/runtimes/$1/native"
    say "Built the native library for $1 with the profile $2, after $SECONDS s"
}

# cross_build_lane PROFILE OTHERS_PROFILE RID OTHER...: builds platforms in turn, in a target folder of their own.
cross_build_lane() {
    local rid
    use_cross_toolchain "$3"
    cross_build "$3" "$1"
    for rid in "${@:4}"; do
        cross_build "$rid" "$2"
    done
}

# begin_cross_builds RUN_PROFILE OTHERS_PROFILE: begins all seven, with one cargo profile for the two that the tests run
# under an emulator and one for the others. A release build mostly uses one core, so there are two lanes.
begin_cross_builds() {
    say "Building the native library for seven platforms"
    begin cross_build_lane "$@" linux-arm64 linux-x64 osx-arm64 osx-x64
    begin cross_build_lane "$@" win-x64 linux-musl-x64 win-arm64
}
