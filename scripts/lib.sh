# Sourced by the other scripts: moves to the checkout's root and names the cache.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Outside the checkout, so that every clone shares what took minutes to make.
cache="${XDG_CACHE_HOME:-$HOME/.cache}/askproxy"
mkdir -p "$cache"

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2; exit 1; }

# need COMMAND HINT
need() { command -v "$1" >/dev/null || die "$1 is not installed; $2"; }

# Sets $work to a folder that is removed on exit. It is in the cache so that a
# finished file can be moved into place in one step.
make_work() {
	work=$(mktemp -d "$cache/work.XXXXXX")
	trap 'rm -rf "$work"' EXIT
}

# apt_install PACKAGE...: installs them if that takes no password, and otherwise prints the command that would.
apt_install() {
	local as_root=(env DEBIAN_FRONTEND=noninteractive)
	((EUID == 0)) || as_root=(sudo --non-interactive "${as_root[@]}")
	"${as_root[@]}" apt-get --version >/dev/null 2>&1 ||
		die "missing: $*. On Debian or Ubuntu, run: sudo apt-get install --no-install-recommends $*"
	say "Installing $*"
	"${as_root[@]}" apt-get -qq update </dev/null >&2
	"${as_root[@]}" apt-get -qq install --no-install-recommends "$@" </dev/null >/dev/null
}

# conda_install FOLDER PROGRAM PACKAGE...: installs conda-forge's packages in a folder of the cache, unless it has the program.
conda_install() {
	local prefix=$cache/$1 program=$2
	shift 2
	[[ -x $prefix/bin/$program ]] && return
	need micromamba "it installs $*; see https://mamba.readthedocs.io"
	say "Installing $* in $prefix (once)"
	rm -rf "$prefix"
	micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" </dev/null >&2
}
