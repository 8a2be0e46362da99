# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets root, and scripts/test sets scratch.
# Uses Densor as its users do: from outside the checkout.

# consumer NAME FILE...: makes a project of these files that refers to the packed NuGet, and enters it.
# It has its own package cache, or it would test a copy cached earlier, and no cargo. Call it in a subshell.
consumer() {
    local folder=$scratch/$1 entry entries kept=
    shift
    mkdir -p "$folder"
    cp -R "$root/tests/Consumer/Consumer.csproj" "$@" "$folder"
    cd "$folder" || exit
    export NUGET_PACKAGES=$scratch/packages
    export RestoreSources="$root/artifacts/packages;${RestoreSources:-https://api.nuget.org/v3/index.json}"
    IFS=: read -ra entries <<<"$PATH"
    for entry in "${entries[@]}"; do
        [[ -e $entry/cargo ]] || kept+=${kept:+:}$entry
    done
    export PATH=$kept
}

# Passes on the output of the Quickstart job, and fails unless it has PyTorch's sums.
check_sums() {
    local output
    output=$(cat)
    echo "$output"
    [[ $output == *"sum 16113077"*"sum 812971"* ]] || fail "the sums are not 16113077 and 812971"
}

test_package() (
    say "Running the Quickstart job from the packed NuGet"
    consumer quickstart "$root"/samples/Quickstart/{*.cs,cat.npy}
    dotnet run | check_sums
    if [[ $(uname -sm) == "Linux x86_64" ]]; then
        say "Running it again, trimmed and compiled by NativeAOT"
        dotnet publish --verbosity quiet --runtime linux-x64 --output published -property:PublishAot=true
        published/Consumer | check_sums
    fi
)

test_crate() (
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
    # The checkout's own target folder has its dependencies built already.
    nice cargo run --quiet --target-dir "$root/target"
)
