#include "core/records/run/observation.h"

#include "core/basics/base/text.h"

#include <fmt/core.h>

namespace ulpscope {
namespace {

std::string topicText(Observation::Topic topic)
{
    using Topic = Observation::Topic;
    switch (topic) {
    case Topic::SubnormalInputs: return "Subnormal inputs";
    case Topic::SubnormalResults: return "Subnormal results";
    case Topic::Fusing: return "a*b+c by default";
    case Topic::Rounding: return "Rounding";
    case Topic::Divide: return "Divide";
    case Topic::SquareRoot: return "Square root";
    case Topic::DivideWithOption: return "Divide, with the option";
    case Topic::SquareRootWithOption: return "Square root, with the option";
    case Topic::NotMeasured: break;
    }
    return "Not measured";
}

std::string behaviourText(Observation::Behaviour behaviour)
{
    using enum Observation::Behaviour;
    switch (behaviour) {
    case Kept: return "kept";
    case MayBeFlushed: return "may be flushed";
    case KeptByArithmetic: return "kept by basic arithmetic";
    case Flushed: return "flushed";
    case FlushedBySome: return "flushed by";
    case HasFma: return "has fma";
    case NoFma: return "no fma";
    case Fused: return "fused";
    case NotFused: return "not fused";
    case NearestEven: return "to nearest, ties to even";
    case NearestAway: return "to nearest, ties away";
    case Upward: return "upward";
    case Downward: return "downward";
    case TowardZero: return "toward zero";
    case CorrectlyRounded: return "correctly rounded";
    case CorrectOnRequest: return "correctly rounded on request";
    case NotCorrectlyRounded: return "not correctly rounded";
    case NoClaim: break;
    }
    return "no claim";
}

} // namespace

Observation::Words Observation::words() const
{
    if (storedWords) {
        return *storedWords;
    }
    if (topic == Topic::NotMeasured) {
        return {topicText(topic), "", log};
    }
    const std::string detail = measured == Behaviour::FlushedBySome ? " " + listInWords(flushingOperations)
                               : misrounded > 0
                                   ? fmt::format(" in {} of {}", withThousands(misrounded), counted(samples, "sample"))
                               : samples > 0 ? " in " + counted(samples, "sample")
                                             : "";
    return {topicText(topic), behaviourText(claimed), behaviourText(measured) + detail};
}

} // namespace ulpscope
