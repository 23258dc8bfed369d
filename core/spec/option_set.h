#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ulpscope {

struct BuildFlag {
    std::string flag;
    std::string label;
    std::vector<std::string> implies;
    std::string explanation;
};

/// The flags whose effect on accuracy is known.
const std::vector<BuildFlag>& knownFlags();

/// The options that a kernel is built with, in the order given.
class OptionSet {
public:
    /// Stands for `#pragma OPENCL FP_CONTRACT OFF`.
    static constexpr std::string_view contractionOff = "fp-contract-off";

    OptionSet() = default;
    /// Takes flags, `none`, or the label of a standard set. Throws InputError.
    static OptionSet parse(std::string_view text);

    const std::vector<std::string>& flags() const { return m_flags; }
    /// The flags, or "none".
    std::string text() const;
    /// A few letters for a column's heading.
    std::string label() const;
    /// What goes to the compiler: the flags without the pragma.
    std::string compilerArguments() const;

    /// Whether the flag is given, or implied by one that is.
    bool enables(std::string_view flag) const;
    /// The first flag that is not among knownFlags(), or an empty string.
    std::string unknownFlag() const;

    auto operator<=>(const OptionSet&) const = default;

private:
    std::vector<std::string> m_flags;
};

/// The nine sets of the quick suite.
const std::vector<OptionSet>& standardOptionSets();

} // namespace ulpscope
