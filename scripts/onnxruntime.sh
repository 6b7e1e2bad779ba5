#!/usr/bin/env bash
# onnxruntime.sh [cuda]: fetches ONNX Runtime and links it into translate/onnx/lib, where a build in the checkout looks
# for it. It comes from Microsoft's own wheel. This release, unlike later ones, holds no telemetry uploader.
source "$(dirname "$0")/lib.sh"

version=1.24.4
arch=$(uname -m)
package=onnxruntime size='17 MB' lib=translate/onnx/lib
case $(uname -s)-$arch${1:+-$1} in
Linux-x86_64) sha256=e54ad52e61d2d4618dcff8fa1480ac66b24ee2eab73331322db1049f11ccf330 ;;
Linux-aarch64) sha256=046ff290045a387676941a02a8ae5c3ebec6b4f551ae228711968c4a69d8f6b7 ;;
Linux-x86_64-cuda)
	sha256=c2a698659271c28220b3f56fe9b63f70eae3b3c36afa544201bf750b929a36dc
	package=onnxruntime-gpu size='253 MB' lib=$lib/cuda
	;;
*-cuda) die "ONNX Runtime for CUDA is published for Linux on x86_64, not for $(uname -s) on $arch" ;;
*) die "askproxy builds on Linux for x86_64 and aarch64, not on $(uname -s) for $arch" ;;
esac
built="$cache/$package-$version-$arch"

if [[ ! -f $built/libonnxruntime.so ]]; then
	python3 -m pip --version >/dev/null 2>&1 || die "pip is not installed; on Debian or Ubuntu, run: sudo apt-get install python3-pip"
	say "Fetching $package $version (once, $size)"
	make_work
	echo "$package==$version --hash=sha256:$sha256" >"$work/requirements.txt"
	python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary=:all: \
		--python-version 3.11 --platform "manylinux_2_28_$arch" --dest "$work" --requirement "$work/requirements.txt"
	python3 -m zipfile --extract "$work"/*.whl "$work"
	mkdir -p "$built"
	cat "$work"/onnxruntime/{LICENSE,ThirdPartyNotices.txt} >"$built/onnxruntime.NOTICES"
	[[ -z ${1:-} ]] || mv "$work"/onnxruntime/capi/libonnxruntime_providers_{shared,cuda}.so "$built"
	mv "$work/onnxruntime/capi/libonnxruntime.so.$version" "$built/libonnxruntime.so"
fi

mkdir -p $lib
ln -sf "$built"/* $lib/
