# shellcheck shell=bash
# Runs functions side by side. Each one's output waits in a file, so that it is not mixed with another's.

scratch=$(mktemp -d "${TMPDIR:-/tmp}/densor.XXXXXX")
jobs_begun=()
failed_jobs=

# No job and no compiler server outlives the script.
end_jobs() {
    local status=$?
    if ((${#jobs_begun[@]})); then
        say "Waiting for the jobs that are still running"
        await
    fi
    stop_compiler_server
    rm -rf "$scratch"
    return "$status"
}
trap end_jobs EXIT

# begin FUNCTION [ARGUMENT...]: runs it in the background.
begin() {
    {
        "$@"
        say "$* passed, after $SECONDS s"
    } >"$scratch/$*.log" 2>&1 &
    jobs_begun+=("$!:$*")
}

# await [FUNCTION]: waits for that function's jobs, or for all, and prints their output. It only notes a failure.
await() {
    local job name left=()
    for job in ${jobs_begun[@]+"${jobs_begun[@]}"}; do
        name=${job#*:}
        if [[ ${1-} && ${name%% *} != "$1" ]]; then
            left+=("$job")
            continue
        fi
        wait "${job%%:*}" || failed_jobs+="${failed_jobs:+, }$name"
        cat "$scratch/$name.log"
    done
    jobs_begun=(${left[@]+"${left[@]}"})
}

# finish [FUNCTION]: waits as `await` does, and fails if any job has.
finish() {
    await "$@"
    [[ ! $failed_jobs ]] || fail "failed: $failed_jobs"
}

# Lets all the C# builds of this script share one compiler, whose start costs more than most projects do.
# The server has a pipe of its own, so that stopping it disturbs no other build.
share_compiler_server() { export UseSharedCompilation=true SharedCompilationId=densor-$$; }

stop_compiler_server() {
    [[ ${SharedCompilationId-} == "densor-$$" ]] || return 0
    local sdk
    sdk=$(dotnet --list-sdks | tr -d '\r' | sed -n 's/^\(10\.[^ ]*\) \[\(.*\)\]$/\2\/\1/p' | tail -n 1)
    dotnet "$sdk/Roslyn/bincore/VBCSCompiler.dll" "-pipename:$SharedCompilationId" -shutdown || true
}
