#!/bin/sh
# hip-device-link.sh OUTPUT HIPCC ARGUMENT...: links the device code of objects, and merges it with their host code.
# clang has two offload drivers, and neither does that by the other's flags. The objects tell which one made them.
set -e
output=$1
hipcc=$2
shift 2
for argument; do
  if [ -f "$argument" ] && grep -qF .llvm.offloading "$argument"; then
    exec "$hipcc" -fgpu-rdc --hip-link -Wno-unused-command-line-argument -r -nostdlib -no-hip-rt "$@" -o "$output"
  fi
done
"$hipcc" -fgpu-rdc --hip-link -Wno-unused-command-line-argument --emit-static-lib "$@" -o "$output.a"
ld -r --whole-archive "$output.a" -o "$output"
