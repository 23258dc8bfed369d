// Any text must parse, lower to steps and print, or give an InputError.

#include "core/basics/base/error.h"
#include "core/math/formula/calculation.h"
#include "core/math/formula/parser.h"
#include "core/math/formula/printer.h"

using namespace ulpscope;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    // The length makes the choices, so that seeds and findings are ordinary formulas.
    const ScalarType type = floatingTypes[size % floatingTypes.size()];
    const Width width = allWidths[size / floatingTypes.size() % allWidths.size()];
    try {
        const Formula formula = parseFormula({reinterpret_cast<const char*>(data), size}, type);
        lower(formula, width, Definitions::Expand);
        lower(formula, width, Definitions::Keep);
        formulaText(formula);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
