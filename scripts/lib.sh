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
