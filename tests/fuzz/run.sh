#!/bin/bash
# run.sh SECONDS [TARGET...]: builds the fuzz targets with sanitizers and runs each for that long, from a fixed seed.
#
#   BUILD       the build folder (default: build-fuzz); what a run finds goes into its fuzz/ folder
#   MORE_SEEDS  a folder of further *.onnx, *.json and *.pdmodel models, such as `tests/differential/run.py --keep-all` leaves
set -euo pipefail
seconds=${1:?usage: run.sh SECONDS [TARGET...]}
shift
[ $# -gt 0 ] || set -- onnx paddle pdmodel annotate options formula rule_file kit_text
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
build=${BUILD:-$root/build-fuzz}
work=$build/fuzz
export ASAN_OPTIONS=intercept_tls_get_addr=0 # tests/run-sanitized says why

[ -f "$build/CMakeCache.txt" ] ||
  cmake -S "$root" -B "$build" -G Ninja -DSYMSHAPE_FUZZ=ON -DCMAKE_C_COMPILER=clang-16 -DCMAKE_CXX_COMPILER=clang++-16 \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG='-O1 -gline-tables-only' -DCMAKE_UNITY_BUILD=ON
cmake --build "$build" --target fuzz_targets

rm -rf "$work/seeds"
ops=$("$build/bin/symshape" ops --format json | grep -oE '\w+(\.\w+)+')
"$build/bin/fuzz_seeds" "$work/seeds" <<<"$ops"
if [ -n "${MORE_SEEDS:-}" ]; then
  find "$MORE_SEEDS" -name '*.onnx' -exec cp -t "$work/seeds/onnx" {} +
  find "$MORE_SEEDS" -name '*.json' -exec cp -t "$work/seeds/paddle" {} +
  find "$MORE_SEEDS" -name '*.pdmodel' -exec cp -t "$work/seeds/pdmodel" {} +
fi
for lines in "$here"/seeds/*.txt; do
  folder=$work/seeds/$(basename "$lines" .txt)
  mkdir "$folder"
  awk -v folder="$folder" '{ printf "%s", $0 > (folder "/" NR) }' "$lines"
done
# Each paragraph of the frozen fixture is a seed too, with its op renamed to the one that the target applies.
sed -E 's/v1\.\w+/a.Op/g' "$root/tests/rule_files/format_1.rules" |
  awk -v RS= -v folder="$work/seeds/rule_file" '{ print > (folder "/paragraph" NR) }'
# The rules' one-word strings are the names of ops and attributes, and the values that those take.
grep -rhoE --exclude-dir=tests '"\w{2,40}"' "$root/plugins" | sort -u >"$work/words"

fuzz() {
  local target=$1 seeds=$1
  [ "$target" != annotate ] || seeds=onnx
  mkdir -p "$work/corpus/$target"
  case $seeds in
    onnx | paddle) cat "$here/dictionaries/$seeds.dict" "$work/words" ;;
    pdmodel) grep -oE '\w{2,50}' "$root/host/readers/pdmodel/op_table.cpp" | sort -u | sed 's/.*/"&"/' ;;
    rule_file) cat "$here/dictionaries/"{text,rule_file}.dict ;;
    *) cat "$here/dictionaries/text.dict" ;;
  esac >"$work/$target.dict"
  if "$build/bin/fuzz_$target" -seed=1 -max_total_time="$seconds" -timeout=60 -rss_limit_mb=2048 -max_len=16384 \
    -dict="$work/$target.dict" -artifact_prefix="$work/$target-" "$work/corpus/$target" "$work/seeds/$seeds" \
    >"$work/$target.log" 2>&1; then
    echo "$target: $(tail -n 1 "$work/$target.log")"
  else
    tail -n 60 "$work/$target.log"
    echo "$target: FAILED; see $work/$target.log"
    return 1
  fi
}
export -f fuzz
export build here root seconds work
printf '%s\n' "$@" | xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$1"' fuzz
