# shellcheck shell=bash
# Prints the licences of everything that is linked into the native library.

# notice TITLE FILE...
notice() {
    local file
    printf '\n======== %s\n' "$1"
    for file in "${@:2}"; do
        [[ -f $file ]] || fail "the notices need $file, for $1"
        echo && cat "$file"
    done
}

# Gives each long paragraph once: the same few licences cover dozens of crates.
without_repeats() {
    awk 'BEGIN { RS = ""; ORS = "\n\n" }
        { words = $0; gsub(/[ \t\n]+/, "", words) }
        length(words) > 150 && seen[words]++ { if (!skipping) print "[The same text as above.]"; skipping = 1; next }
        { skipping = 0; print }'
}

# The standard library's own notices cover the crates inside it too.
rust_notices() {
    local docs
    docs=$(rustc --print sysroot)/share/doc/rust
    if [[ ! -f $docs/COPYRIGHT-library.html ]]; then
        # Some distributions leave them out. Such a package is fine for its maker's own use.
        say "This Rust has no $docs/COPYRIGHT-library.html. To pass the package on with its licences, pack with rustup's."
        notice "The Rust standard library: MIT or Apache-2.0 (https://www.rust-lang.org/policies/licenses)"
        return
    fi
    notice "The Rust standard library, $(rustc --version)" "$docs"/licenses/{MIT,Apache-2.0,Unicode-3.0,BSD-2-Clause}.txt
    sed -e 's/<[^>]*>//g' -e "s/&#34;/\"/g; s/&#39;/'/g; s/&#60;/</g; s/&#62;/>/g; s/&#38;/\&/g" \
        "$docs/COPYRIGHT-library.html"
    notice "LLVM's compiler-rt and libunwind: Apache-2.0, above, with this exception" "$docs/licenses/LLVM-exception.txt"
    notice "GCC's start-up code and runtime library" "$docs"/licenses/{GCC-exception-3.1,GPL-3.0-or-later}.txt
    # The crate of these glyphs lacks their licence, which Rust has for its own fonts.
    notice "The glyphs of Noto Sans Mono, (c) The Noto Project Authors, in noto-sans-mono-bitmap: OFL-1.1" "$docs/licenses/OFL-1.1.txt"
}

# The crates of every platform.
crate_notices() {
    local name version licence file files
    cargo fetch --locked --quiet
    cargo tree --locked --package densor-ffi --edges normal,no-proc-macro --target all --prefix none --format '{p} {l}' |
        sed 's/ (\*)$//' | grep -v '^densor' | sort -u | while read -r name version licence; do
        files=()
        for file in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${version#v}"/{LICEN,COPY,NOTICE}*; do
            [[ ! -f $file ]] || files+=("$file")
        done
        notice "$name $version: $licence (https://crates.io/crates/$name)" ${files[@]+"${files[@]}"}
    done
}

notices() {
    echo "Densor's native library contains the Rust standard library, the compiler's runtime libraries, and these crates."
    echo "By jpeg-encoder, this software is based in part on the work of the Independent JPEG Group."
    { rust_notices; crate_notices; } | sed 's/^[[:space:]]*//; s/[[:space:]]*$//' | without_repeats
}

# The same, and what the cross toolchain links in.
cross_notices() (
    use_cross_toolchain
    local zig
    zig=$(zig_folder)
    notices
    notice "Zig's compiler runtime (Linux and win-arm64)" "$zig/LICENSE"
    notice "LLVM libunwind (Linux and win-arm64)" "$zig/lib/libunwind/LICENSE.TXT"
    notice "glibc's static stubs (linux-x64 and linux-arm64)" "$zig/lib/libc/glibc/LICENSES"
    notice "musl (linux-musl-x64)" "$zig/lib/libc/musl/COPYRIGHT"
    notice "The MinGW-w64 runtime (Windows)" "$zig/lib/libc/mingw/COPYING" /usr/share/doc/mingw-w64-common/copyright
)
