# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets root and tools.
# Builds the native library for every platform, from x64 Debian or Ubuntu.

platforms=(linux-x64 linux-arm64 linux-musl-x64 win-x64 win-arm64 osx-x64 osx-arm64)
cross_target=$root/target/cross

# Puts the cross toolchain first on the PATH. Call it in a subshell.
need_cross_toolchain() {
    local rust=1.94.0
    need_debian gcc-mingw-w64-x86-64-win32 mingw-w64-x86-64-dev
    conda_env cross-rust "rust=$rust" "rust-src=$rust" \
        "rust-std-aarch64-unknown-linux-gnu=$rust" "rust-std-aarch64-apple-darwin=$rust" "rust-std-x86_64-apple-darwin=$rust"
    need_python cross
    export PATH=$tools/cross-rust/bin:$PATH CARGO_TARGET_DIR=$cross_target
}

zig_folder() { python -c 'import ziglang; print(ziglang.__path__[0])'; }

# Zig's stubs of Apple's system library, which are all that linking needs. Prints the folder.
macos_stubs() {
    local zig sdk=$tools/macos-stubs name
    zig=$(zig_folder)/lib/libc/darwin
    mkdir -p "$sdk/usr/lib"
    cp "$zig/SDKSettings.json" "$sdk"
    for name in System c m; do
        # This linker predates the arm64e.x1 targets.
        perl -0pe 's/,\s*arm64e\.x1-[a-z]+//g' "$zig/libSystem.tbd" >"$sdk/usr/lib/lib$name.tbd"
    done
    echo "$sdk"
}

# cross_build RID FOLDER: builds the library for a platform into a folder.
cross_build() {
    local triple file=libdensor_ffi.so
    local build=(rustc --locked --release --package densor-ffi --crate-type cdylib)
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
        RUSTC_BOOTSTRAP=1 cargo-zigbuild "${build[@]}" --target "$triple" "$own_std"
        ;;
    osx-x64 | osx-arm64)
        # There is no C compiler for these, so no dependency may need one.
        triple=$([[ $1 == osx-x64 ]] && echo x86_64 || echo aarch64)-apple-darwin file=libdensor_ffi.dylib
        SDKROOT=$(macos_stubs) MACOSX_DEPLOYMENT_TARGET=12.0 \
            cargo "${build[@]}" --target "$triple" --config "target.$triple.linker='rust-lld'"
        ;;
    esac
    mkdir -p "$2"
    cp "$cross_target/$triple/release/$file" "$2"
}

# cross_build_all FOLDER: builds every platform's library into FOLDER/RID/native.
cross_build_all() (
    need_cross_toolchain
    for rid in "${platforms[@]}"; do
        say "Building the native library for $rid"
        cross_build "$rid" "$1/$rid/native"
    done
)
