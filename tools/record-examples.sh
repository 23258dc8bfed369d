#!/bin/bash
# Records the examples into the current folder, with the ulpscope-cli on the PATH.
#   record-examples.sh gpu     needs an NVIDIA GPU with OpenCL and CUDA, and PoCL
#   record-examples.sh program needs an NVIDIA GPU with OpenCL, PoCL, and the tests' ulpscope-client on the PATH
#   record-examples.sh intel   needs Intel's CPU runtime
#   record-examples.sh gpu_kernel  needs what gpu needs
#   record-examples.sh kernels needs PoCL and Rusticl
set -euo pipefail

parts=$(mktemp -d)
trap 'rm -r "$parts"' EXIT
count=0
sources=$(dirname "$(readlink -f "$0")")/../resources/examples/kernels

# Keeps a command's run as the next part of an example.
part() {
    ulpscope-cli "$@" --save "$parts/$((++count)).ulprun" >/dev/null
}

join_parts() {
    ulpscope-cli show "$parts"/*.ulprun --save "$1.ulprun" >/dev/null
    rm "$parts"/*
    count=0
}

probes() {
    printf -- '--probe\n%s\n' "$@"
}

record_on_gpu() {
    local both=(--device nvidia --device pocl) precise=--options=-cl-fp32-correctly-rounded-divide-sqrt names
    ulpscope-cli run quick "${both[@]}" --device host --save cpu-vs-gpu.ulprun
    ulpscope-cli run builtins --device nvidia --exhaustive --type float --width 1 --save every-float.ulprun
    ulpscope-cli eval '(int)((x - (int)x) * n)' --input x=5.2 --input n=10 "${both[@]}" --device cuda --device host \
        --save truncation.ulprun

    local line='x[index] = (x[index] - mean[f])/(sqrt(variance[f] + .00001f));'
    local ranges=(--range x=-8:8 --range mean=0.1511042:0.1511042 --range variance=0.78:0.78 --samples 50000 --spacing even)
    local input=(--input x=1.2934 --input mean=0.1511042 --input variance=0.78) add=(--add-to normalisation.ulprun)
    ulpscope-cli sweep "$line" "${ranges[@]}" "${both[@]}" --options none "$precise" --save normalisation.ulprun
    ulpscope-cli eval "$line" "${input[@]}" "${both[@]}" --observed 1.293604 "${add[@]}"
    ulpscope-cli advise "$line" "${ranges[@]}" --device nvidia --match pocl "${add[@]}"
    ulpscope-cli drift "$line" "${input[@]}" --feed x --repeat 60 "${both[@]}" --options none "$precise" "${add[@]}"

    local apis=(--device nvidia --device cuda)
    local sets=(--options none "$precise" --options=-cl-denorms-are-zero --options=-cl-fast-relaxed-math)
    line='(x-mean)/sqrt(variance+.00001f)'
    ranges=(--range x=-8:8 --range mean=0.1511042:0.1511042 --range variance=0.37:0.37 --samples 200000 --spacing even)
    add=(--add-to cuda-vs-opencl.ulprun)
    part run quick "${apis[@]}" "${sets[@]}"
    part sweep "$line" "${ranges[@]}" "${apis[@]}" "${sets[@]}"
    join_parts cuda-vs-opencl
    ulpscope-cli eval "$line" --input x=5.2 --input mean=271.125 --input variance=0.37 "${apis[@]}" "${add[@]}"
    ulpscope-cli advise "$line" "${ranges[@]}" --device nvidia --match cuda "${add[@]}"

    mapfile -t names < <(probes convert_{char,uchar,int}{,_sat} convert_int_rtp vstore_half)
    part run conversions "${names[@]}" "${both[@]}" --type float
    mapfile -t names < <(probes double-{as-type,union,float-image,buffer} float-{image,buffer} {read,write}-unorm8 linear-filter)
    part run images "${names[@]}" "${both[@]}"
    join_parts conversions-and-images
}

record_on_gpu_kernel() {
    ulpscope-cli kernel "$sources/norm.cu" --grid 4 --block 64 --arg x=normal:16384:100:1 --arg out=zeros:16384 --arg n=64 \
        --device cuda --device nvidia --device pocl --save kernel-norm.ulprun
    ulpscope-cli blame kernel-norm.ulprun --device cuda
}

record_on_kernels() {
    local both=(--device pocl --device rusticl)
    ulpscope-cli kernel "$sources/reduction.cl" --global 4096 --local 32 --arg a=normal:32768:0:1 --arg b=normal:32768:0:1 \
        --arg sums=zeros:128 --arg partial=local:128 --arg n=256 "${both[@]}" --save kernel-reduction.ulprun
    ulpscope-cli blame kernel-reduction.ulprun --device pocl --against rusticl

    # A bright disc on a dark ground, with a little texture.
    awk 'BEGIN { for (y = 0; y < 96; y++) for (x = 0; x < 128; x++)
        printf "%.9g\n", ((x - 64) ^ 2 + (y - 48) ^ 2 < 1100 ? 0.9 : 0.1) + x / 2000 + 0.002 * sin(x * 1.3) * cos(y * 0.7) }' >disc.csv
    ulpscope-cli kernel "$sources/filter.cl" --global 128,96 --local 8,4 --arg picture=image:128x96:R/FLOAT:disc.csv \
        --arg contrast=image:128x96:R/FLOAT "${both[@]}" --save kernel-filter.ulprun
    rm disc.csv
    ulpscope-cli blame kernel-filter.ulprun --device pocl --against rusticl
}

record_on_program() {
    local example=$PWD/photo-pipeline.ulprun
    rm -f "$example"
    # In its own folder, the client names its files without any path of this machine.
    (cd "$(dirname "$0")/../tests/recorded" && CLIENT_PLATFORM=NVIDIA ulpscope-cli capture --save "$example" -- ulpscope-client photo)
    ulpscope-cli replay "$example" --device pocl
    ulpscope-cli blame "$example" --launch 6 --device nvidia --against pocl
    chmod a+r "$example"
}

record_on_intel() {
    ulpscope-cli advise --suite quick --probe gelu --device intel --options legacy --save gelu-legacy-options.ulprun
}

"record_on_${1:?Say which examples.}"
