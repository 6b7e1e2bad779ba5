#!/usr/bin/env bash
# Fetches ONNX Runtime and links it into translate/onnx/lib, where a build in the checkout looks for it.
# It comes from Microsoft's own wheel. This release, unlike later ones, holds no telemetry uploader.
source "$(dirname "$0")/lib.sh"

version=1.24.4
arch=$(uname -m)
case $(uname -s)-$arch in
Linux-x86_64) sha256=e54ad52e61d2d4618dcff8fa1480ac66b24ee2eab73331322db1049f11ccf330 ;;
Linux-aarch64) sha256=046ff290045a387676941a02a8ae5c3ebec6b4f551ae228711968c4a69d8f6b7 ;;
*) die "askproxy builds on Linux for x86_64 and aarch64, not on $(uname -s) for $arch" ;;
esac
built="$cache/onnxruntime-$version-$arch"

if [[ ! -f $built/libonnxruntime.so ]]; then
	python3 -m pip --version >/dev/null 2>&1 || die "pip is not installed; on Debian or Ubuntu, run: sudo apt-get install python3-pip"
	say "Fetching ONNX Runtime $version (once, 17 MB)"
	make_work
	echo "onnxruntime==$version --hash=sha256:$sha256" >"$work/requirements.txt"
	python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary=:all: \
		--python-version 3.11 --platform "manylinux_2_28_$arch" --dest "$work" --requirement "$work/requirements.txt"
	python3 -m zipfile --extract "$work"/*.whl "$work"
	mkdir -p "$built"
	cat "$work"/onnxruntime/{LICENSE,ThirdPartyNotices.txt} >"$built/onnxruntime.NOTICES"
	mv "$work/onnxruntime/capi/libonnxruntime.so.$version" "$built/libonnxruntime.so"
fi

mkdir -p translate/onnx/lib
ln -sf "$built/libonnxruntime.so" "$built/onnxruntime.NOTICES" translate/onnx/lib/
