# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets root, jobs.sh sets scratch, and the check sets packages.
# Uses Densor as its users do: from outside the checkout.

# consumer NAME: copies tests/Consumer, which refers to the NuGets in $packages, and enters the copy.
# It has its own package cache, or it would test a copy cached earlier, and no cargo. Call it in a job.
consumer() {
    local folder=$scratch/$1 entry entries kept=
    mkdir -p "$folder"
    cp "$root"/tests/Consumer/{Consumer.csproj,Program.cs} "$folder"
    cd "$folder" || exit
    export NUGET_PACKAGES=$scratch/$1-cache
    export RestoreSources="$packages;${RestoreSources:-https://api.nuget.org/v3/index.json}"
    IFS=: read -ra entries <<<"$PATH"
    for entry in "${entries[@]}"; do
        [[ -e $entry/cargo ]] || kept+=${kept:+:}$entry
    done
    export PATH=$kept
}

# Holds each platform's share of the package, which is all but the other platforms' libraries, to the limit.
test_package_size() {
    local package=("$packages"/Densor.[0-9]*.nupkg)
    has unzip || need_debian unzip
    unzip -v "${package[0]}" | awk -v shared="$(wc -c <"${package[0]}")" -v most=4000000 '
        split($NF, path, "/") == 4 && path[1] == "runtimes" { library[path[2]] = $3; shared -= $3 }
        END {
            for (platform in library) {
                bytes = shared + library[platform]
                printf "A package for %s has %d bytes, of the %d that it may have\n", platform, bytes, most
                if (bytes > largest) largest = bytes
            }
            exit !(largest > 0 && largest < most)
        }'
}

test_package() {
    say "Running a program on the packed NuGet"
    consumer package
    dotnet run
    if [[ $(uname -sm) == "Linux x86_64" ]]; then
        say "Running it again, trimmed and compiled by NativeAOT"
        dotnet publish --verbosity quiet --runtime linux-x64 --output published -property:PublishAot=true
        published/Consumer
    fi
}

test_crate() {
    say "Running the crate's doc example from a project that depends on it by git URL"
    cargo new --quiet --vcs none "$scratch/user"
    cd "$scratch/user" || exit
    echo "densor = { git = \"file://${root// /%20}\" }" >>Cargo.toml
    {
        echo 'fn main() -> densor::Result<()> {'
        # shellcheck disable=SC2016 # The backticks are Markdown's.
        sed -n '/^\/\/! ```$/,/^\/\/! ```$/ { /```/d; s|^//!||; s|^ # ||; p; }' "$root/rust/densor/src/lib.rs"
        echo '}'
    } >src/main.rs
    nice cargo run --quiet --target-dir "$root/target/consumer"
}
