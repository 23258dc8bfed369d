#!/usr/bin/python3
"""Writes the .npy files beside it with NumPy itself (Debian's python3-numpy)."""
import os

import numpy as np

os.chdir(os.path.dirname(os.path.abspath(__file__)))

for version in (1, 2, 3):
    with open(f"version{version}.npy", "wb") as file:
        np.lib.format.write_array(file, np.array([1.5, -2, 0.1], "<f4"), (version, 0))
np.save("scalar.npy", np.float64(2.5))
np.save("half-big-endian.npy", np.array([1.5, -2, 65504], ">f2"))
np.save("doubles.npy", np.array([1 + 2**-11 + 2**-40, 1e300], ">f8"))
np.save("payloads.npy", np.array([0x7F800001, 0xFFC12345, 0x80000000], "<u4").view("<f4"))
np.save("bool.npy", np.array([True, False]))
np.save("longs.npy", np.array([-(2**63), 2**62 + 2**38 + 1], "<i8"))
matrix = np.arange(6, dtype="<i2").reshape(3, 2)
np.save("matrix.npy", matrix)
np.save("matrix-fortran.npy", np.asfortranarray(matrix))
np.save("cube-fortran.npy", np.asfortranarray(np.arange(12, dtype="u1").reshape(2, 3, 2)))
fields = [("label", "U3"), ("µ", "i1"), ("X", ">f8"), ("v", "<f4", (2,)), ("in", [("y", "<u2")]), ("day", "M8[D]")]
rows = [("a", -1, 1.5, (2, 3), (4,), "2024-01-02"), ("bcd", -5, 6.5, (7, 8), (9,), "2024-01-03")]
np.save("records.npy", np.array(rows, np.dtype(fields, align=True)))
np.save("empty.npy", np.zeros(0))
np.save("complex.npy", np.array([1j]))
np.save("objects.npy", np.array([1, None], object))
np.savez("archive.npz", x=matrix)
