#pragma once

#include "core/measuring/arguments/launch_choices.h"
#include "core/source/interpretation/interpretation.h"

#include <cstring>

namespace ulpscope::testing {

/// The last kernel of a text, which is CUDA if it has `__global__`.
Listing listingOfText(const std::string& text);
/// `arguments` are NAME=VALUE, with spaces between them.
LaunchChoices choicesFrom(WorkSize global, WorkSize local, std::string_view arguments);
InterpretationRequest interpretationOf(const std::string& text, const LaunchChoices& choices);

template <typename Element>
std::vector<Element> elementsOf(const Buffer& buffer)
{
    std::vector<Element> elements(buffer.size() / sizeof(Element));
    std::memcpy(elements.data(), buffer.bytes()->data(), elements.size() * sizeof(Element));
    return elements;
}

} // namespace ulpscope::testing
