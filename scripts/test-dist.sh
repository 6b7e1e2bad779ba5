#!/usr/bin/env bash
# test-dist.sh ARCHIVE: unpacks a release somewhere else and has its demo answer the README's first question.
source "$(dirname "$0")/lib.sh"

make_work
tar -C "$work" --strip-components=1 -xzf "$1"
cd "$work"
say "Asking the unpacked release a question"
answer=$(echo 'ASK how many customers are in France;' | env -u ASKPROXY_ONNXRUNTIME bin/askproxy demo)
echo "$answer"
grep -Eq '^\| +58 \|$' <<<"$answer" || die "the sample shop has 58 customers in France"
