#!/usr/bin/env bash
# Builds libtokenizers.a, the Rust half of github.com/daulet/tokenizers, and
# links it into translate/onnx/lib, where cgo looks for it.
source "$(dirname "$0")/lib.sh"

module=github.com/daulet/tokenizers
need go "see https://go.dev/doc/install"
version=$(go list -m -f '{{.Version}}' $module)
built="$cache/tokenizers-$version-$(uname -m)"

if [[ ! -f $built/libtokenizers.a ]]; then
	need cargo "see https://rustup.rs"
	need python3 "it gathers the crates' licences"
	say "Building libtokenizers $version (once, about three minutes)"
	make_work
	go mod download $module
	cp -R "$(go list -m -f '{{.Dir}}' $module)" "$work/src"
	chmod -R u+w "$work/src"
	(
		cd "$work/src"
		# Upstream takes this crate from a personal fork; the release has the same change.
		sed -i 's|^tiktoken-rs = .*|tiktoken-rs = "=0.9.1"|' Cargo.toml
		cargo build --release --target-dir target
		cargo metadata --format-version 1 --filter-platform "$(rustc -vV | sed -n 's/^host: //p')" >metadata.json
	)
	mkdir -p "$built"
	python3 scripts/crate_notices.py <"$work/src/metadata.json" >"$built/NOTICES"
	mv "$work/src/target/release/libtokenizers.a" "$built/"
fi

mkdir -p translate/onnx/lib
ln -sf "$built/libtokenizers.a" "$built/NOTICES" translate/onnx/lib/
