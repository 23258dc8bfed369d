"""Holds the includes of core to the order of its folders in docs/architecture.md."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ORDER = re.findall(r"^\| `core/(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)


class LayersTest(unittest.TestCase):
    def test_every_folder_is_listed(self):
        self.assertCountEqual(ORDER, [path.name for path in (ROOT / "core").iterdir() if path.is_dir()])

    def test_libraries_are_declared_in_that_order(self):
        text = (ROOT / "core/CMakeLists.txt").read_text()
        declared = re.findall(r"^(?:ulpscope_library\(|add_library\(ulpscope_)(\w+)", text, re.MULTILINE)
        self.assertEqual([name for name in declared if name in ORDER], ORDER)

    def test_a_folder_includes_only_those_above_it(self):
        for place, folder in enumerate(ORDER):
            allowed = ("kernels/", *(f"core/{name}/" for name in ORDER[: place + 1]))
            for source in (ROOT / "core" / folder).rglob("*"):
                if source.suffix in (".h", ".cpp"):
                    included = re.findall(r'^#include "(\w+/[^"]+)', source.read_text(), re.MULTILINE)
                    with self.subTest(str(source.relative_to(ROOT))):
                        self.assertEqual([name for name in included if not name.startswith(allowed)], [])

    def test_core_links_no_qt_module_but_qtcore(self):
        # The headers of the other modules are then not on the include path, unless an include names the module.
        self.assertEqual(set(re.findall(r"Qt6?::(\w+)", (ROOT / "core/CMakeLists.txt").read_text())), {"Core"})
        for source in (ROOT / "core").rglob("*"):
            if source.suffix in (".h", ".cpp"):
                with self.subTest(str(source.relative_to(ROOT))):
                    self.assertEqual(re.findall(r"^#include <(Qt(?!Core)\w+)/", source.read_text(), re.MULTILINE), [])


if __name__ == "__main__":
    unittest.main()
