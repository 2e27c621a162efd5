# What the scripts share. Sourcing it moves to the repository's root.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
ROOT=$PWD
# shellcheck disable=SC2034 # The scripts use it.
BUILD=${GFGEN_BUILD_DIR:-$ROOT/build}
JOBS=$(getconf _NPROCESSORS_ONLN)

step() {
    printf '\n== %s\n' "$*"
}

die() {
    printf '%s: error: %s\n' "$0" "$*" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# Installs the Debian packages that are missing, if that needs no password. Otherwise names them.
need_packages() {
    local package missing=() sudo=
    if ! have apt-get; then
        echo "note: install what Debian calls $*, if you have not" >&2
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] ||
            missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    if [[ $EUID -ne 0 ]]; then
        sudo -n true 2>/dev/null || die "first run: sudo apt-get install ${missing[*]}"
        sudo=sudo
    fi
    step "Installing ${missing[*]}"
    quietly $sudo apt-get update
    quietly $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends "${missing[@]}"
}

need_compiler() {
    have "${CC:-cc}" || need_packages gcc libc6-dev
    have "${CC:-cc}" || die "cannot find the C compiler ${CC:-cc}"
}

find_python() {
    local python
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    die "gfgen needs Python 3.11 or later; if it is not on the PATH, name it in PYTHON"
}

# use_venv EXTRA: puts .venv first on the PATH, with this checkout and that extra, or "", installed.
use_venv() {
    local python wanted extra=${1:+[$1]} stamp=.venv/installed-$1
    # A virtual environment does not survive a move, so it remembers where it was made.
    if [[ $(cat .venv/made-in 2>/dev/null) != "$ROOT" ]] || ! .venv/bin/python -c '' 2>/dev/null; then
        python=$(find_python)
        "$python" -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
        step "Making .venv"
        "$python" -m venv --clear .venv
        echo "$ROOT" >.venv/made-in
    fi
    export VIRTUAL_ENV=$ROOT/.venv PATH=$ROOT/.venv/bin:$PATH
    wanted=$(cksum <pyproject.toml)
    if [[ $(cat "$stamp" 2>/dev/null) != "$wanted" ]]; then
        step "Installing gfgen$extra into .venv"
        quietly python -m pip install --editable ".$extra"
        echo "$wanted" >"$stamp"
    fi
}

# Takes the system's CMake and Ninja if they will do, and otherwise installs them into .venv.
need_cmake() {
    local version
    version=$(cmake --version 2>/dev/null) || true
    [[ $version =~ version\ (3\.(2[1-9]|[3-9][0-9])|[4-9]) ]] || quietly python -m pip install cmake
    ninja --version >/dev/null 2>&1 || quietly python -m pip install ninja
    hash -r
}

need_cmocka() {
    printf '#include <%s.h>\n' setjmp stdarg stddef stdint cmocka |
        "${CC:-cc}" -E - >/dev/null 2>&1 || need_packages libcmocka-dev
}

# configure SOURCE FOLDER [CMAKE_ARGUMENT...]
configure() {
    quietly cmake -G Ninja -S "$1" -B "$2" "${@:3}"
}

# run_suites FOLDER TARGET [CTEST_ARGUMENT...]
run_suites() {
    quietly cmake --build "$1" --target "$2" --parallel "$JOBS" -- -k 0 &&
        ctest --test-dir "$1" --parallel "$JOBS" --output-on-failure --no-tests=error "${@:3}"
}
