#pragma once

#include "core/source/listing/listing.h"

namespace ulpscope {

/// A program in place of a launch's own, with the launch that it needs.
struct KernelVariant {
    std::string text;
    Launch launch;
};

/// How far an operation is held to IEEE arithmetic.
enum class Strictness : std::uint8_t {
    AsWritten,
    Isolated, ///< The compiler cannot combine it with any other, but the device's own division or function does it.
    Exact,    ///< It is also correctly rounded, by way of doubles or of pairs of numbers.
};

/// Whether strictVariant() changes the operation. It leaves those that move data or state their own rounding.
bool canBeStrict(const Operation& operation, Language language);
/// Whether `Exact` does more to it than `Isolated` does.
bool isApproximable(const Operation& operation, Language language);
/// Whether `Exact` makes it correctly rounded on such a device. Otherwise the device's own function computes it.
bool canBeExact(const Operation& operation, Language language, bool hasDouble);
/// The precise function that a call stands for, in OpenCL's spelling: "exp" for native_exp and __expf, and "/" for a
/// division. Empty if it is none.
std::string preciseNameOf(const Operation& call, Language language);

/// `strictness` has an entry for each of the listing's operations.
KernelVariant strictVariant(const Listing& listing, Launch launch, const std::vector<Strictness>& strictness,
                            bool hasDouble);
/// Needs a listing whose `wide` has no obstacle.
KernelVariant wideVariant(const Listing& listing, Launch launch);

} // namespace ulpscope
