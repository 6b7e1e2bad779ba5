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

# apt_as_root ARGUMENT...: runs apt-get, if that takes no password.
apt_as_root() {
	local as_root=(env DEBIAN_FRONTEND=noninteractive)
	((EUID == 0)) || as_root=(sudo --non-interactive "${as_root[@]}")
	"${as_root[@]}" apt-get -qq "$@" </dev/null
}

# apt_install PACKAGE...: installs them if that takes no password, and otherwise prints the command that would.
apt_install() {
	apt_as_root --version >/dev/null 2>&1 ||
		die "missing: $*. On Debian or Ubuntu, run: sudo apt-get install --no-install-recommends $*"
	say "Installing $*"
	apt_as_root update >&2
	apt_as_root install --no-install-recommends "$@" >/dev/null
}

# apt_unpack PACKAGE FILE COPY: takes one file out of a package, unless COPY exists. Installing it would start a service.
apt_unpack() (
	[[ -f $3 ]] && return
	need apt-get "install $1 with this system's package manager"
	say "Unpacking $2 from $1 (once)"
	make_work
	cd "$work"
	apt-get -qq download "$1" 2>/dev/null || { apt_as_root update >&2 && apt-get -qq download "$1"; } ||
		die "cannot download $1; run: sudo apt-get update && sudo apt-get upgrade"
	dpkg-deb --extract ./*.deb .
	mv "./$2" "$3"
)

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
