#pragma once

#include "core/records/run/explanation.h"

#include <string>

namespace ulpscope {

/// Its title in resources/catalogue/remedies.tsv, as in "Use expm1".
std::string titleOf(const RemedyId& id);

/// Whether it is another form of the same real function, rather than a change of type, function or rounding.
bool isRewrite(const RemedyId& id);

} // namespace ulpscope
