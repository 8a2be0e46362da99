# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets root.
# Runs the .NET tests once they are built. They change their process's settings, so the parallel ones are processes.

tests_folder=$root/tests/Densor.Tests/bin/Release/net10.0

# xunit COMMAND...: runs the test program that this command starts, and fails if it ran no test.
xunit() {
    local output
    output=$(mktemp "$scratch/xunit.XXXXXX")
    "$@" -noLogo -noColor | tee "$output"
    grep --quiet 'Total: [1-9]' "$output" || fail "no test ran: $*"
}

dotnet_tests() { xunit dotnet "$tests_folder/Densor.Tests.dll" "$@"; }

# Prints the SIMD levels that this CPU has. Asked for one that it lacks, the library takes the next below.
simd_levels() {
    local cap
    for cap in scalar sse2 avx2 avx512; do
        DENSOR_SIMD=$cap dotnet "$tests_folder/Densor.Probe.dll" settings
    done | tr -d '\r' | cut -d ' ' -f 2 | uniq | paste -s -d ' ' -
}

# test_levels LEVEL...: runs the classes that are marked for every platform at each level, with 1, 2, 3... threads.
test_levels() {
    local level threads=0
    for level; do
        threads=$((threads + 1))
        say "Running the recorded and conformance cases with DENSOR_SIMD=$level DENSOR_THREADS=$threads"
        DENSOR_SIMD=$level DENSOR_THREADS=$threads dotnet_tests -trait Platforms=All
    done
}

# begin_dotnet_tests [OPTION...]: begins all of them, but for those that xunit's options leave out. It sets $levels.
begin_dotnet_tests() {
    local found
    DENSOR_TEST_PYTHON=$(command -v python)
    export DENSOR_TEST_PYTHON
    found=$(simd_levels)
    read -ra levels <<<"$found"
    say "Running the .NET tests, after $SECONDS s"
    begin dotnet_tests -trait- Platforms=All "$@"
    begin test_levels "${levels[@]}"
}
