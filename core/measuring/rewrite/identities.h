#pragma once

#include "core/measuring/rewrite/term.h"

#include <string>
#include <string_view>
#include <vector>

namespace ulpscope {

/// A row of resources/catalogue/identities.tsv. Its terms are those of `Identities::terms`, whose leaves are a to d.
struct Identity {
    enum class Use : std::uint8_t {
        Repair,      ///< Where the left side is inaccurate.
        Spelling,    ///< Everywhere, so that other identities can match.
        Split,       ///< Everywhere. It parts a value into a sum, so that the larger part can cancel exactly.
        Compensated, ///< The right side cancels its own rounding errors, so it must be left as it is.
    };

    std::string remedy;
    Use use = Use::Repair;
    TermId left;
    TermId right;
    std::vector<TermId> conditions;
};

constexpr auto enumNames(Identity::Use)
{
    return std::array{"repair", "spelling", "split", "compensated"};
}

struct Identities {
    static constexpr std::size_t variables = 4;

    Terms terms{ScalarType::Double};
    std::vector<Identity> all;
};

const Identities& identities();

/// Of two remedies that went into one form, the one to name it after; the first, unless the second says more.
std::string_view leadingRemedy(std::string_view first, std::string_view second);

} // namespace ulpscope
