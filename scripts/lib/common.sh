# shellcheck shell=bash
# Sourced by every script: finds the checkout, and installs tools into a per-user folder when they are missing.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=${XDG_CACHE_HOME:-$HOME/.cache}/densor
dotnet_sdk=10.0.401

export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_LTTNG=0
# No build server may outlive a script.
export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
if [[ -d $root/../shared/nuget ]]; then
    RestoreSources=${RestoreSources:-$(cd "$root/../shared/nuget" && pwd)}
    export RestoreSources
fi

say() { printf '==> %s\n' "$*" >&2; }

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

need_cargo() {
    has cargo || fail "cargo is not on the PATH. Install Rust 1.94 or later from https://rustup.rs, then open a new terminal."
}

# conda_env NAME ARGUMENT...: keeps $tools/NAME as a conda-forge environment of these packages.
conda_env() {
    local prefix=$tools/$1
    shift
    [[ -f $prefix/.installed && $(<"$prefix/.installed") == "$*" ]] && return
    has micromamba || fail "installing $* needs micromamba: see https://mamba.readthedocs.io"
    say "Installing $* into $prefix"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
    echo "$*" >"$prefix/.installed"
}

has_dotnet_10() { has dotnet && [[ $(dotnet --list-sdks 2>/dev/null) =~ (^|$'\n')10\. ]]; }

need_dotnet() {
    has_dotnet_10 && return
    if has micromamba; then
        conda_env dotnet "dotnet-sdk=$dotnet_sdk"
        export DOTNET_ROOT=$tools/dotnet/lib/dotnet
    else
        export DOTNET_ROOT=$tools/dotnet-$dotnet_sdk
        if [[ ! -f $DOTNET_ROOT/.installed ]]; then
            say "Installing the .NET $dotnet_sdk SDK into $DOTNET_ROOT with Microsoft's installer"
            curl --fail --silent --show-error --location https://dot.net/v1/dotnet-install.sh |
                bash -s -- --version "$dotnet_sdk" --install-dir "$DOTNET_ROOT" --no-path >&2
            touch "$DOTNET_ROOT/.installed"
        fi
    fi
    export PATH=$DOTNET_ROOT:$PATH
}

# need_python NAME: puts a virtual environment with scripts/requirements/NAME.txt first on the PATH.
need_python() {
    local prefix=$tools/python-$1 wanted=$root/scripts/requirements/$1.txt
    if ! cmp -s "$wanted" "$prefix/.installed"; then
        say "Installing the Python packages of scripts/requirements/$1.txt into $prefix"
        if has python3 && python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            python3 -m venv --clear "$prefix"
        else
            conda_env python python=3.12
            "$tools/python/bin/python" -m venv --clear "$prefix"
        fi
        "$prefix/bin/python" -m pip install --quiet --requirement "$wanted" >&2
        cp "$wanted" "$prefix/.installed"
    fi
    export PATH=$prefix/bin:$PATH
}

# dated_version MAJOR.MINOR.PATCH: prints MAJOR.MINOR.YYYYMMDD.HHMMSS, in UTC.
dated_version() {
    local now
    now=$(date -u +%Y%m%d.%H%M%S)
    echo "${1%.*}.${now%.*}.$((10#${now#*.}))"
}

# need_debian PACKAGE...: installs the Debian packages that are missing, if it is root or DENSOR_SUDO is 1.
need_debian() {
    local package missing=() sudo=()
    has dpkg-query || fail "this needs Debian or Ubuntu, for the packages $*"
    for package; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if (($(id -u) != 0)); then
        [[ ${DENSOR_SUDO-} == 1 ]] || fail "Debian packages are missing. Install them with this, or set DENSOR_SUDO=1 to let the script do it:
    sudo apt-get install --no-install-recommends ${missing[*]}"
        sudo=(sudo)
    fi
    say "Installing the Debian packages ${missing[*]}"
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}
