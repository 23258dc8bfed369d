"""Holds `kernel` and `blame` to a plain host program, to NumPy, to mpmath and to known answers."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import mpmath
import numpy as np
import pyopencl as cl

KERNELS = Path(__file__).resolve().parents[1] / "data/kernels"
FAST = "-cl-fast-relaxed-math"
f32 = np.float32
mpmath.mp.prec = 200


def make_inputs():
    random = np.random.default_rng(7)
    rows = random.uniform(0, 0.06, (256, 2048))
    rows[:, 0] = 1e6
    inputs = {"bins": np.arange(4096) % 200 / 10, "kahan": rows.ravel(), "variance": random.normal(1000, 1, 4096 * 24),
              "charge": random.uniform(1e-4, 1e-2, 4096), "softmax": random.uniform(70, 92, 4096 * 8),
              "squares": random.uniform(1, 2, 4096)}
    return {name: values.astype(f32) for name, values in inputs.items()}


INPUTS = make_inputs()
# The number of work-items, and the arguments after the two arrays.
LAUNCHES = {"bins": (4096, {"scale": f32(10), "offset": f32(-100)}), "kahan": (256, {"n": np.int32(2048)}),
            "charge": (4096, {}), "variance": (4096, {"n": np.int32(24)}), "softmax": (4096, {"n": np.int32(8)})}


def exact(name, row):
    x = [mpmath.mpf(float(value)) for value in row]
    if name == "bins":
        return mpmath.floor(x[0] * 10 - 100) * (1 + float(f32(0.01)) * mpmath.sin(x[0]))
    if name == "charge":
        return (1.5 + 0.25 * mpmath.tanh(x[0] * 300)) * -mpmath.expm1(-x[0])
    if name == "softmax":
        return 1 / sum(mpmath.exp(value - x[0]) for value in x)
    mean = sum(x) / len(x)
    return mean if name == "kahan" else sum((value - mean) ** 2 for value in x) / len(x) / 2


def strict_variance(rows):
    total, squares = np.zeros(len(rows), f32), np.zeros(len(rows), f32)
    for column in rows.T:
        total += column
        squares += column * column
    mean = total / f32(24)
    return (squares / f32(24) - mean * mean) * f32(0.5)


def run_plainly(source, name, options=""):
    platform = next(each for each in cl.get_platforms() if "Portable" in each.name)
    context = cl.Context(platform.get_devices()[:1])
    queue = cl.CommandQueue(context)
    count, scalars = LAUNCHES[name]
    out = np.zeros(count, f32)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (INPUTS[name], out)]
    program = cl.Program(context, source).build(options, cache_dir=False)
    getattr(program, name)(queue, (count,), (64,), *buffers, *scalars.values())
    cl.enqueue_copy(queue, out, buffers[1])
    return out


class KnownAnswers(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(KERNELS, self.folder, dirs_exist_ok=True)
        for name, values in INPUTS.items():
            np.save(self.folder / f"{name}.npy", values)

    def ulpscope(self, *words, status=0):
        done = subprocess.run([os.environ["ULPSCOPE_CLI"], *words, "--json"], cwd=self.folder, capture_output=True,
                              text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout) if done.stdout else done.stderr

    def launch(self, command, file, *words, status=0, x=None):
        name = Path(file).stem
        count, scalars = LAUNCHES[name]
        arguments = {"x": x or f"{name}.npy", "out": f"zeros:{count}", **scalars}
        return self.ulpscope(command, file, "--global", str(count), "--local", "64", "--device", "pocl",
                             *(f"--arg={key}={value}" for key, value in arguments.items()), *words, status=status)

    def dumped(self, folder):
        return np.load(self.folder / "dump" / folder / "out.npy")

    def test_results_are_a_plain_programs_and_references_are_mpmaths(self):
        for name, (count, _) in LAUNCHES.items():
            with self.subTest(name):
                self.launch("kernel", f"{name}.cl", "--options=none", f"--options={FAST}", "--dump", "dump")
                source = (KERNELS / f"{name}.cl").read_text()
                np.testing.assert_array_equal(self.dumped("0"), run_plainly(source, name))
                np.testing.assert_array_equal(self.dumped("1"), run_plainly(source, name, FAST))
                rows = INPUTS[name].reshape(count, -1)
                chosen = range(0, count, 13)
                np.testing.assert_allclose(self.dumped("reference")[chosen],
                                           [float(exact(name, rows[i])) for i in chosen], rtol=1.2e-7)
                if name == "variance":
                    np.testing.assert_array_equal(self.dumped("strict"), strict_variance(rows))

    def test_a_cuda_port_gives_the_same_bits(self):
        for name in "bins", "softmax":
            results = self.launch("kernel", f"{name}.cu", "--port", f"{name}.cl")["launches"][0]["results"]
            self.assertEqual([result["translated"] for result in results], [True, False])
            self.assertEqual(results[0]["outputs"][0]["hash"], results[1]["outputs"][0]["hash"])

    def test_the_race_is_named_and_no_rounding_is_blamed(self):
        launch = ("squares.cl", "--global", "4096", "--local", "64", "--arg", "a=squares.npy", "--arg", "out=zeros:64",
                  "--arg", "t=local:256", "--device", "pocl")
        defects = self.ulpscope("kernel", *launch, "--check", status=1)["launches"][0]["defects"]
        self.assertEqual([(each["kind"], each["file"], each["line"]) for each in defects], [("race", "squares.cl", 7)])
        blame = self.ulpscope("blame", *launch)
        self.assertEqual((blame["outcome"], blame["lines"], blame["fixes"]), ("defect", [], []))

    def test_lines_are_found_and_patches_do_what_they_claim(self):
        answers = {"bins.cl": ("none", {5: "contraction"}, [6]), "kahan.cl": (FAST, {8: "reassociation"}, []),
                   "variance.cl": ("none", {7: "contraction", 11: "contraction"}, [11])}
        for file, (options, lines, growth) in answers.items():
            with self.subTest(file):
                blame = self.launch("blame", file, f"--options={options}", "--patch", "fix.patch")
                self.assertEqual({line["line"]: line["cause"] for line in blame["lines"]}, lines)
                self.assertEqual([line["line"] for line in blame["grows_at"]], growth)
                self.assertEqual((self.folder / file).read_text(), (KERNELS / file).read_text())

                subprocess.run(["patch", "-s", "-p0", "-i", "fix.patch"], cwd=self.folder, check=True)
                name = Path(file).stem
                patched = run_plainly((self.folder / file).read_text(), name, options.replace("none", ""))
                rows = INPUTS[name].reshape(len(patched), -1)[::13]
                np.testing.assert_allclose(patched[::13], [float(exact(name, row)) for row in rows], rtol=3e-7)
                self.assertLess(next(fix for fix in blame["fixes"] if fix["recommended"])["scaled_error"], 3e-7)

    def test_a_macro_is_seen_through_and_an_overflow_is_found(self):
        blame = self.launch("blame", "charge.cl", "--against", "rusticl", "--no-fixes", "--save", "charge.ulprun")
        self.assertEqual([(line["line"], line["cause"]) for line in blame["lines"]], [(4, "approximate-builtin")])
        self.assertEqual([line["line"] for line in blame["grows_at"]], [5])
        self.assertEqual(self.ulpscope("show", "charge.ulprun")["blames"], [blame])
        self.assertEqual(self.ulpscope("repro", "charge.ulprun", "--out", "repro.c")["formula"], "native_exp(-t)")
        self.assertIn(self.launch("blame", "softmax.cu", "--no-fixes")["first_non_finite"]["line"], (6, 7, 9))

    def test_an_identical_patch_gives_ieees_bits(self):
        self.launch("blame", "variance.cl", f"--options={FAST}", "--identical", "--patch", "fix.patch")
        subprocess.run(["patch", "-s", "-p0", "-i", "fix.patch"], cwd=self.folder, check=True)
        self.launch("kernel", "variance.cl", "--dump", "dump")
        np.testing.assert_array_equal(run_plainly((self.folder / "variance.cl").read_text(), "variance", FAST),
                                      self.dumped("strict"))

    def test_every_form_of_an_array_gives_the_same(self):
        values = INPUTS["charge"]
        values.tofile(self.folder / "x.raw")
        np.savetxt(self.folder / "x.csv", values, fmt="%.9g", header="x", comments="")
        np.savetxt(self.folder / "grid.csv", values.reshape(64, 64), fmt="%.9g", delimiter=",")
        np.save(self.folder / "fortran.npy", np.asfortranarray(values.reshape(32, 128)))
        np.save(self.folder / "big.npy", values.astype(">f4"))
        hashes = {self.launch("kernel", "charge.cl", x=file)["launches"][0]["results"][0]["outputs"][0]["hash"]
                  for file in ("charge.npy", "x.raw", "x.csv", "grid.csv", "fortran.npy", "big.npy")}
        self.assertEqual(len(hashes), 1)

    def test_an_array_of_the_wrong_type_or_size_is_refused(self):
        np.save(self.folder / "doubles.npy", np.zeros(4096))
        self.assertIn("holds double, but the kernel takes float",
                      self.launch("kernel", "charge.cl", x="doubles.npy", status=2))
        self.assertIn("has 98,304 elements, but out has 4,096",
                      self.launch("kernel", "charge.cl", "--result", "out=variance.npy", status=2))


if __name__ == "__main__":
    unittest.main()
