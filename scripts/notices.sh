#!/usr/bin/env bash
# Prints the licences of everything that an installed askproxy holds: Go, its modules, the native libraries and the model.
source "$(dirname "$0")/lib.sh"

# section TITLE FILE...
section() {
	(($# > 1)) || die "found no licence file for $1"
	printf '\n===== %s =====\n\n' "$1"
	cat "${@:2}"
}

section "Go $(go env GOVERSION)" "$(go env GOROOT)/LICENSE"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/askproxy | sort -u |
	while read -r path version folder; do
		mapfile -t files < <(find "$folder" -maxdepth 1 -type f -iregex '.*/\(licen[cs]e\|copying\|notice\)[^/]*' | sort)
		section "$path $version" "${files[@]}"
	done
section "ONNX Runtime" translate/onnx/lib/onnxruntime.NOTICES
section "The Rust crates in libtokenizers" translate/onnx/lib/NOTICES
find translate -type f -name 'NOTICE*' | sort | while read -r file; do
	section "$file" "$file"
done
