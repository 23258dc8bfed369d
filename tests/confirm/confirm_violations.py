#!/usr/bin/env python3
"""Checks every `violates` in ulpscope's JSON with code that shares nothing with ulpscope.

    ulpscope-cli run builtins --device ID --json | tests/confirm/confirm_violations.py

For each proof it builds a kernel of its own, requires the same bits from the driver, and judges them with mpmath.
It knows the functions that have been accused so far, under no build options. Needs python3-mpmath.
"""
import ctypes as c
import json
import math
import re
import struct
import sys

import mpmath as mp

mp.mp.prec = 2400
cl = c.CDLL("libOpenCL.so.1")
for creator in "Context CommandQueue ProgramWithSource Kernel Buffer".split():
    getattr(cl, "clCreate" + creator).restype = c.c_void_p

# struct's code, bits of precision, least normal exponent, greatest exponent
FORMATS = {"half": ("e", 11, -14, 15), "float": ("f", 24, -126, 127), "double": ("d", 53, -1022, 1023)}
FORMATS |= {name: (code,) for name, code in zip("char uchar short ushort int uint long ulong".split(), "bBhHiIqQ")}
# Limits in ULP for float and double, and for half; n is the number of components.
LIMITS = {
    "sin": (4, 2), "cos": (4, 2), "sincos": (4, 2), "tan": (5, 2.5), "exp": (3, 2), "cosh": (4, 2), "sinh": (4, 2),
    "erfc": (16, 4), "tgamma": (16, 4), "pow": (16, 4), "half_sin": (8192,), "half_cos": (8192,), "half_tan": (8192,),
    "pown": (16, 4), "powr": (16, 4), "rootn": (16, 4),
    "ldexp": (0.5, 0.5), "fma": (0.5, 0.5), "fract": (0.5, 0.5), "clamp": (0, 0), "step": (0, 0),
    "length": (9.5, 2.25), "distance": (13.5, 8), "normalize": (8.5, 5), "fast_normalize": (8196,),
}


def is_odd(x):
    return math.fmod(x, 2) != 0


def fmax(x, y):
    return y if math.isnan(x) else x if math.isnan(y) else max(x, y)


def normalize(p):
    if any(map(math.isnan, p)):
        return [math.nan] * len(p)
    if any(map(math.isinf, p)):
        p = [math.copysign(math.isinf(x), x) for x in p]
    return [x if x == 0 else x / mp.norm(p) for x in p]


def gamma_sign(x):
    return 0 if x <= 0 and x == math.floor(x) else int(mp.sign(mp.gamma(x)))


# A Python float is a prescribed value, sign included. An mpmath number is an exact value, to be met within the limit.
EXPECTED = {
    "sinpi": lambda x: math.copysign(0, x) if x == math.floor(x) else mp.sinpi(x),
    "cospi": lambda x: 0.0 if x % 1 == 0.5 else mp.cospi(x),
    "tanpi": lambda x: math.copysign(0, -x if is_odd(x) else x) if x == math.floor(x) else mp.tan(mp.pi * x),
    "atanpi": lambda x: x if x == 0 else mp.atan(x) / mp.pi,
    "tanh": lambda x: math.copysign(1, x) if math.isinf(x) else mp.tanh(x),
    "sign": lambda x: x if x == 0 else math.copysign(1, x),
    "fract": lambda x: math.copysign(0, x) if x == 0 or math.isinf(x) else x - mp.floor(x),
    "lgamma": lambda x: math.inf if math.isinf(x) or gamma_sign(x) == 0 else mp.log(abs(mp.gamma(x))),
    "lgamma_r sign": gamma_sign,
    "tgamma": mp.gamma,
    "frexp e": lambda x: math.frexp(x)[1],
    "pow": mp.power,
    "pown": mp.power,
    "powr": mp.power,
    "rootn": lambda x, n: mp.sign(x) * mp.power(abs(x), mp.mpf(1) / n),
    "sincos": mp.sin,
    "sincos cosval": mp.cos,
    "fma": lambda a, b, z: a * b + z if 0 in (a, b) else mp.mpf(a) * b + z,
    "ldexp": lambda x, n: mp.ldexp(x, n),
    "clamp": lambda x, low, high: mp.mpf(-fmax(-fmax(x, low), -high)),
    "step": lambda edge, x: mp.mpf(0 if x < edge else 1),
    "length": mp.norm,
    "distance": lambda p, q: mp.norm([mp.mpf(x) - y for x, y in zip(p, q)]),
    "normalize": normalize,
    "fast_normalize": normalize,
    **{prefix + name: getattr(mp, name) for name in "sin cos tan exp cosh sinh erfc".split() for prefix in ("", "half_")},
}


def handles(call, *owner):
    found, count = (c.c_void_p * 16)(), c.c_uint()
    call(*owner, 16, found, c.byref(count))
    return [c.c_void_p(handle) for handle in found[: count.value]]


def text_of(call, handle, what):
    text = c.create_string_buffer(1024)
    call(handle, what, c.c_size_t(1024), text, None)
    return text.value.decode().strip()


def find_device(record):
    for platform in handles(cl.clGetPlatformIDs):
        for device in handles(cl.clGetDeviceIDs, platform, c.c_ulong(0xFFFFFFFF)):
            names = text_of(cl.clGetPlatformInfo, platform, 0x902), text_of(cl.clGetDeviceInfo, device, 0x102B)
            if names == (record["platform"], record["name"]):
                return device
    sys.exit(f"The loader does not list {record['id']}.")


def run(device, source, arrays):
    """Runs 256 work-items over the byte strings, and returns the last one's new bytes."""
    context = c.c_void_p(cl.clCreateContext(None, 1, c.byref(device), None, None, None))
    queue = c.c_void_p(cl.clCreateCommandQueue(context, device, c.c_ulong(0), None))
    program = c.c_void_p(cl.clCreateProgramWithSource(context, 1, c.byref(c.c_char_p(source.encode())), None, None))
    assert cl.clBuildProgram(program, 1, c.byref(device), b"", None, None) == 0, source
    kernel = c.c_void_p(cl.clCreateKernel(program, b"check", None))
    for number, data in enumerate(arrays):
        buffer = c.c_void_p(cl.clCreateBuffer(context, c.c_ulong(33), c.c_size_t(256 * len(data)), data * 256, None))
        cl.clSetKernelArg(kernel, number, c.c_size_t(8), c.byref(buffer))
    cl.clEnqueueNDRangeKernel(queue, kernel, 1, None, c.byref(c.c_size_t(256)), None, 0, None, None)
    result = c.create_string_buffer(len(arrays[-1]))
    assert cl.clEnqueueReadBuffer(queue, buffer, 1, c.c_size_t(0), c.c_size_t(len(result)), result, 0, None, None) == 0
    cl.clReleaseCommandQueue(queue)
    cl.clReleaseContext(context)
    return result.raw


def raw(bits):
    return bytes.fromhex(bits[2:])[::-1]


def value_of(bits, type_name):
    return struct.unpack(FORMATS[type_name][0], raw(bits))[0]


def measure(device, cell, type_of, lane):
    """The bits that a kernel of our own gives in the accused lane and output."""
    proof, width = cell["proof"], cell["width"]
    inputs = proof.get("lanes", proof["inputs"])
    output = proof["output"].split(".")[0]
    out_width = 1 if cell["probe"] in ("length", "distance", "dot") else width
    vector = lambda name, n=width: type_of(name) + (str(n) if n > 1 else "")
    second = re.search(r"&(\w+)", cell["formula"])
    source = "".join(f"#ifdef cl_khr_fp{n}\n#pragma OPENCL EXTENSION cl_khr_fp{n} : enable\n#endif\n" for n in (16, 64))
    source += "kernel void check(" + "".join(f"global {vector(name)}* in_{name}, " for name in inputs)
    source += f"global {vector(output, out_width)}* out) {{ size_t i = get_global_id(0);"
    source += "".join(f"{vector(name)} {name} = in_{name}[i];" for name in inputs)
    source += f"{vector(second[1])} {second[1]};" if second else ""
    source += f"{vector('result', out_width)} result = {cell['formula']}; out[i] = {output}; }}"
    padded = lambda lanes: b"".join(map(raw, lanes + lanes[: len(lanes) == 3]))
    size = len(raw(proof["bits"]))
    arrays = [padded(lanes.split(",")) for lanes in inputs.values()] + [padded([proof["bits"]] * out_width)]
    arrays[-1] = b"\x55" * len(arrays[-1])
    return "0x" + run(device, source, arrays)[lane * size : (lane + 1) * size][::-1].hex()


def is_wrong(cell, got, expected):
    if not isinstance(expected, mp.mpf):
        return repr(got) != repr(expected)
    if math.isnan(got):
        return True
    _, precision, least, greatest = FORMATS[cell["type"]]
    got = math.copysign(1, got) * mp.ldexp(1, greatest + 1) if math.isinf(got) else got
    binade = max(least, int(mp.ceil(mp.log(abs(expected), 2))) - 1) if expected else least
    return abs(got - expected) > LIMITS[cell["probe"]][cell["type"] == "half"] * mp.ldexp(1, binade - precision + 1)


def confirm_saturation(device, cell, destination, mode):
    """For a conversion from a floating type, with _sat."""
    proof = cell["proof"]
    bits = measure(device, cell, lambda name: destination if name == "result" else cell["type"], 0)
    if bits != proof["bits"]:
        return f"the driver gave {bits} here, not {proof['bits']}"
    x = value_of(proof["inputs"]["x"], cell["type"])
    if math.isnan(x) and text_of(cl.clGetDeviceInfo, device, 0x102F) < "OpenCL 3.1":
        return "NaN need not give 0 before OpenCL 3.1"
    size = 8 * len(raw(bits))
    low = 0 if destination.startswith("u") else -(2 ** (size - 1))
    rounded = {"_rte": round, "_rtp": math.ceil, "_rtn": math.floor}.get(mode, math.trunc)
    expected = 0 if math.isnan(x) else rounded(min(max(x, low), low + 2**size - 1))
    return None if value_of(bits, destination) != expected else f"{expected} is right"


def confirm(device, cell):
    if saturating := re.fullmatch(r"convert_(\w+)_sat(_rt.)?", cell["probe"]):
        return confirm_saturation(device, cell, *saturating.groups())
    proof = cell["proof"]
    type_of = lambda name: "int" if name in ("n", "sign", "e", "quo") else cell["type"]
    output, _, component = proof["output"].partition(".s")
    lane = int(component or "0", 16) or proof.get("lane", 0)
    bits = measure(device, cell, type_of, lane)
    got = value_of(bits, type_of(output))
    if repr(got) != repr(value_of(proof["bits"], type_of(output))):
        return f"the driver gave {bits} here, not {proof['bits']}"
    arguments = [[value_of(b, type_of(name)) for b in lanes.split(",")] for name, lanes in proof["inputs"].items()]
    takes_vectors = "p" in proof["inputs"]
    function = EXPECTED.get(cell["probe"] + ("" if output == "result" else " " + output))
    if not function:
        return "this script has no reference for it"
    expected = function(*(arguments if takes_vectors else [lanes[0] for lanes in arguments]))
    expected = expected[lane] if isinstance(expected, list) else expected
    return None if is_wrong(cell, got, expected) else f"{got!r} is allowed"


def main():
    report = json.load(sys.stdin)
    accused = [cell for cell in report["results"] if cell["verdict"] == "violates"]
    devices = {record["id"]: record for record in report["devices"]}
    doubts = 0
    for cell in accused:
        if doubt := confirm(find_device(devices[cell["device"]]), cell):
            doubts += 1
            print(f"NOT CONFIRMED: {cell['probe']} {cell['type']} x{cell['width']}: {doubt}. {cell['reason']}")
    print(f"{len(accused) - doubts} of {len(accused)} violations confirmed")
    return 1 if doubts else 0


if __name__ == "__main__":
    sys.exit(main())
