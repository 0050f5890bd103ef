#!/bin/bash
# run.sh SECONDS [TARGET...]: builds the fuzz targets with sanitizers and runs each for that long, from a fixed seed.
#
#   BUILD       the build folder (default: build-fuzz); what a run finds goes into its fuzz/ folder
#   MORE_SEEDS  a folder of further *.onnx and *.json models, such as `tests/differential/run.py --keep-all` leaves
set -euo pipefail
seconds=${1:?usage: run.sh SECONDS [TARGET...]}
shift
[ $# -gt 0 ] || set -- onnx paddle annotate options formula kit_text
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
build=${BUILD:-$root/build-fuzz}
work=$build/fuzz
export ASAN_OPTIONS=intercept_tls_get_addr=0 # tests/run-sanitized says why

[ -f "$build/CMakeCache.txt" ] ||
  cmake -S "$root" -B "$build" -G Ninja -DSYMSHAPE_FUZZ=ON -DCMAKE_C_COMPILER=clang-16 -DCMAKE_CXX_COMPILER=clang++-16 \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG='-O1 -gline-tables-only'
cmake --build "$build" --target fuzz_targets

rm -rf "$work/seeds"
ops=$("$build/bin/symshape" ops --format json | grep -oE '\w+(\.\w+)+')
"$build/bin/fuzz_seeds" "$work/seeds" <<<"$ops"
if [ -n "${MORE_SEEDS:-}" ]; then
  find "$MORE_SEEDS" -name '*.onnx' -exec cp -t "$work/seeds/onnx" {} +
  find "$MORE_SEEDS" -name '*.json' -exec cp -t "$work/seeds/paddle" {} +
fi
for lines in "$here"/seeds/*.txt; do
  folder=$work/seeds/$(basename "$lines" .txt)
  mkdir "$folder"
  awk -v folder="$folder" '{ printf "%s", $0 > (folder "/" NR) }' "$lines"
done
# The rules' one-word strings are the names of ops and attributes, and the values that those take.
words=$(grep -rhoE --exclude-dir=tests '"\w{2,40}"' "$root/plugins" | sort -u)

status=0
for target; do
  case $target in
    onnx | annotate) seeds=onnx dictionary=$(cat "$here/dictionaries/onnx.dict")$'\n'$words ;;
    paddle) seeds=paddle dictionary=$(cat "$here/dictionaries/paddle.dict")$'\n'$words ;;
    *) seeds=$target dictionary=$(cat "$here/dictionaries/text.dict") ;;
  esac
  mkdir -p "$work/corpus/$target"
  echo "$dictionary" >"$work/$target.dict"
  if "$build/bin/fuzz_$target" -seed=1 -max_total_time="$seconds" -timeout=20 -rss_limit_mb=2048 -max_len=16384 \
    -dict="$work/$target.dict" -artifact_prefix="$work/$target-" "$work/corpus/$target" "$work/seeds/$seeds" \
    >"$work/$target.log" 2>&1; then
    echo "$target: $(tail -n 1 "$work/$target.log")"
  else
    tail -n 60 "$work/$target.log"
    echo "$target: FAILED; see $work/$target.log"
    status=1
  fi
done
exit $status
