#!/usr/bin/env bash
# install.sh PROGRAM PREFIX [FOLDER]: lays out everything that askproxy needs to run from PREFIX, in FOLDER or else there.
source "$(dirname "$0")/lib.sh"

program=$1
prefix=$(realpath --canonicalize-missing --no-symlinks "${2/#\~/$HOME}")
folder=${3:-$prefix}

{ mkdir -p "$folder/bin" && [[ -w $folder/bin ]]; } 2>/dev/null ||
	die "cannot write to $folder; choose another place, as in: make install PREFIX=~/.local"
make_work
scripts/notices.sh >"$work/NOTICES"
unit=$(<packaging/askproxy.service)
echo "${unit//@PREFIX@/"$prefix"}" >"$work/askproxy.service"

install -D -m 755 "$program" "$folder/bin/askproxy"
install -D -m 644 -t "$folder/lib/askproxy" translate/onnx/lib/libonnxruntime.so
install -D -m 644 -t "$folder/lib/systemd/system" "$work/askproxy.service"
install -D -m 644 -t "$folder/share/doc/askproxy" "$work/NOTICES" packaging/askproxy.env
find . -maxdepth 1 -name '*.md' -exec install -m 644 -t "$folder/share/doc/askproxy" {} +
find docs -type f -exec install -D -m 644 {} "$folder/share/doc/askproxy/{}" \;
