#pragma once

#include "core/math/spec/judge.h"

namespace ulpscope {

/// The rule for a conversion or an image. What it demands follows from the input at once, with no MPFR.
class DirectRule {
public:
    virtual ~DirectRule() = default;

    /// Takes no account of a waiver.
    virtual Ruling ruling(Scalar input, Scalar result) const = 0;
    virtual Limit limit() const = 0;
    /// What a violating result should have been, as the end of a sentence.
    virtual std::string demand(Scalar input, Scalar result) const = 0;
};

std::shared_ptr<const DirectRule> conversionRule(const Conversion& conversion, const Claims& claims,
                                                 const OptionSet& options);
std::shared_ptr<const DirectRule> imageRule(const ImageAccess& access, const Claims& claims, const OptionSet& options);

} // namespace ulpscope
