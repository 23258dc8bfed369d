#!/usr/bin/env python3
"""Writes reference-values.tsv: each built-in at a few inputs, by mpmath, which shares no code with MPFR."""
import random
import struct
from pathlib import Path

from mpmath import *

mp.prec = 400
trunc = lambda x: floor(x) if x > 0 else ceil(x)
binade = lambda x: floor(log(abs(x), 2))
length = lambda p: sqrt(fsum(x * x for x in p))
rest = lambda x, y: x - y * nint(x / y)
clamp = lambda x, low, high: min(max(x, low), high)
ANY, POSITIVE, UNIT, LARGE, WHOLE = (-9, 9), (0.01, 30), (-1, 1), (-1e9, 1e9), None

SCALAR = {
    "x+y": (lambda x, y: x + y, ANY, LARGE), "x-y": (lambda x, y: x - y, ANY, ANY), "x*y": (lambda x, y: x * y, ANY, ANY),
    "1/x": (lambda x: 1 / x, ANY), "x/y": (lambda x, y: x / y, ANY, ANY), "x*y+z": (lambda x, y, z: x * y + z, ANY, ANY, ANY),
    "acos": (acos, UNIT), "acosh": (acosh, (1, 99)), "acospi": (lambda x: acos(x) / pi, UNIT), "asin": (asin, UNIT),
    "asinh": (asinh, ANY), "asinpi": (lambda x: asin(x) / pi, UNIT), "atan": (atan, ANY), "atan2": (atan2, ANY, ANY),
    "atan2pi": (lambda y, x: atan2(y, x) / pi, ANY, ANY), "atanh": (atanh, UNIT), "atanpi": (lambda x: atan(x) / pi, ANY),
    "cbrt": (lambda x: sign(x) * cbrt(abs(x)), ANY), "ceil": (ceil, ANY), "copysign": (lambda x, y: abs(x) * sign(y), ANY, ANY),
    "cos": (cos, LARGE), "cosh": (cosh, ANY), "cospi": (cospi, ANY), "erf": (erf, ANY), "erfc": (erfc, ANY), "exp": (exp, ANY),
    "exp2": (lambda x: 2**x, ANY), "exp10": (lambda x: 10**x, ANY), "expm1": (expm1, UNIT), "fabs": (abs, ANY),
    "fdim": (lambda x, y: max(x - y, 0), ANY, ANY), "floor": (floor, ANY), "fma": (lambda a, b, c: a * b + c, ANY, ANY, ANY),
    "fmax": (max, ANY, ANY), "fmin": (min, ANY, ANY), "fmod": (lambda x, y: x - y * trunc(x / y), LARGE, ANY),
    "fract": (lambda x: [x - floor(x), floor(x)], ANY), "frexp": (lambda x: [x / 2 ** (binade(x) + 1), binade(x) + 1], LARGE),
    "hypot": (hypot, ANY, ANY), "ilogb": (binade, UNIT), "ldexp": (lambda x, n: x * 2**n, ANY, WHOLE),
    "lgamma": (lambda x: log(abs(gamma(x))), ANY), "lgamma_r": (lambda x: [log(abs(gamma(x))), sign(gamma(x))], ANY),
    "log": (log, POSITIVE), "log2": (lambda x: log(x, 2), POSITIVE), "log10": (log10, POSITIVE), "log1p": (log1p, UNIT),
    "logb": (binade, LARGE), "mad": (lambda a, b, c: a * b + c, ANY, ANY, ANY), "maxmag": (lambda x, y: max(x, y, key=abs), ANY, ANY),
    "minmag": (lambda x, y: min(x, y, key=abs), ANY, ANY), "modf": (lambda x: [x - trunc(x), trunc(x)], ANY), "nan": (lambda n: nan, (0, 0)),
    "nextafter": (lambda x, y: x + sign(y - x) * 2 ** (binade(x) - 23), ANY, ANY), "pow": (power, POSITIVE, ANY),
    "pown": (power, ANY, WHOLE), "powr": (power, POSITIVE, ANY), "remainder": (rest, LARGE, ANY),
    "remquo": (lambda x, y: [rest(x, y), sign(x / y) * (abs(nint(x / y)) % 128)], LARGE, ANY), "rint": (nint, ANY),
    "rootn": (lambda x, n: x ** (1 / n), POSITIVE, WHOLE), "round": (lambda x: trunc(x + sign(x) / 2), ANY),
    "rsqrt": (lambda x: 1 / sqrt(x), POSITIVE), "sin": (sin, LARGE), "sincos": (lambda x: [sin(x), cos(x)], ANY), "sinh": (sinh, ANY),
    "sinpi": (sinpi, ANY), "sqrt": (sqrt, POSITIVE), "tan": (tan, LARGE), "tanh": (tanh, ANY),
    "tanpi": (lambda x: sinpi(x) / cospi(x), ANY), "tgamma": (gamma, ANY), "trunc": (trunc, ANY), "clamp": (clamp, ANY, (-3, 0), (0, 3)),
    "degrees": (degrees, ANY), "max": (max, ANY, ANY), "min": (min, ANY, ANY), "mix": (lambda x, y, a: (1 - a) * x + a * y, ANY, ANY, (0, 1)),
    "radians": (radians, ANY), "sign": (sign, ANY), "step": (lambda edge, x: mpf(x >= edge), ANY, ANY),
    "smoothstep": (lambda a, b, x: polyval([-2, 3, 0, 0], clamp((x - a) / (b - a), 0, 1)), (-3, 0), (0, 3), (-2, 2)),
}
for name in "cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan".split():
    SCALAR["half_" + name] = SCALAR["native_" + name] = SCALAR[{"divide": "x/y", "recip": "1/x"}.get(name, name)]
GEOMETRIC = {
    "cross": lambda p, q: [p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0], mpf(0)][: len(p)],
    "dot": fdot, "distance": lambda p, q: length(x - y for x, y in zip(p, q)), "length": length,
    "normalize": lambda p: [x / length(p) for x in p],
}
GEOMETRIC.update({"fast_" + name: GEOMETRIC[name] for name in ("distance", "length", "normalize")})


def draw(bounds):
    if bounds is WHOLE:
        return mpf(random.choice([-7, -2, 3, 4, 11]))
    return mpf(struct.unpack("f", struct.pack("f", random.uniform(*bounds)))[0])


def row(name, width, inputs, outputs):
    outputs = outputs if isinstance(outputs, list) else [outputs]
    return f"{name}\t{width}\t{' '.join(f'{float(x):.9g}' if x != int(x) else str(int(x)) for x in inputs)}\t{' '.join(nstr(mpf(y), 24) for y in outputs)}\n"


random.seed(1)
with open(Path(__file__).with_name("reference-values.tsv"), "w") as table:
    table.write("# Written by make_reference_values.py. The inputs are floats.\nname\twidth\tinputs\toutputs\n")
    for name, (function, *bounds) in SCALAR.items():
        for _ in range(4):
            inputs = list(map(draw, bounds))
            table.write(row(name, 1, inputs, function(*inputs)))
    for name, function in GEOMETRIC.items():
        for width in (3, 4) if name == "cross" else (1, 2, 3, 4):
            vectors = [[draw(ANY) for _ in range(width)] for _ in range(1 if name.endswith(("length", "normalize")) else 2)]
            table.write(row(name, width, sum(vectors, []), function(*vectors)))
