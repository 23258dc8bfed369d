#include "core/measuring/rewrite/identities.h"

#include "core/basics/base/enum_names.h"
#include "core/basics/base/resources.h"
#include "core/basics/base/text.h"
#include "core/math/formula/parser.h"
#include "core/measuring/rewrite/formula_terms.h"
#include "core/measuring/rewrite/polynomial.h"

namespace ulpscope {
namespace {

Identities loadIdentities()
{
    Identities loaded;
    Terms& terms = loaded.terms;
    const std::array leaves{terms.leaf(0), terms.leaf(1), terms.leaf(2), terms.leaf(3)};
    const auto termOf = [&](const std::string& text) {
        const TermId term =
            termOfDefinition(terms, parseDefinition(text, {"a", "b", "c", "d"}, ScalarType::Double), leaves).value();
        return terms.transformed(term, [&](TermId, TermId part) {
            const TermId folded = simplified(terms, part);
            return terms[folded].op == TermOp::Constant ? folded : part;
        });
    };
    for (const ResourceRow& row : catalogueTable("identities.tsv")) {
        Identity identity{row.at("remedy"),
                          fromName<Identity::Use>(row.at("use")).value(),
                          termOf(row.at("left")),
                          termOf(row.at("right")),
                          {}};
        for (const std::string& condition : split(row.at("where"), '&')) {
            if (!condition.empty()) {
                identity.conditions.push_back(termOf(condition));
            }
        }
        loaded.all.push_back(std::move(identity));
    }
    return loaded;
}

} // namespace

const Identities& identities()
{
    static const Identities loaded = loadIdentities();
    return loaded;
}

std::string_view leadingRemedy(std::string_view first, std::string_view second)
{
    const auto rankOf = [](std::string_view remedy) {
        const bool isRoutine = remedy == "divide-first" || remedy == "common-denominator";
        return remedy.empty() ? 0 : isRoutine ? 1 : remedy == "fma" ? 2 : remedy == "series" ? 4 : 3;
    };
    return rankOf(second) > rankOf(first) ? second : first;
}

} // namespace ulpscope
