#include "tests/support/interpreted.h"

#include "core/basics/base/text.h"
#include "core/source/listing/read_kernel.h"

namespace ulpscope::testing {

Listing listingOfText(const std::string& text)
{
    const bool isCuda = text.find("__global__") != std::string::npos;
    return readKernel({{isCuda ? Language::Cuda : Language::OpenCl, {{isCuda ? "test.cu" : "test.cl", text}}}});
}

LaunchChoices choicesFrom(WorkSize global, WorkSize local, std::string_view arguments)
{
    LaunchChoices choices{std::move(global), std::move(local)};
    for (const std::string& argument : words(arguments)) {
        const std::size_t equals = argument.find('=');
        choices.arguments[argument.substr(0, equals)] = argument.substr(equals + 1);
    }
    return choices;
}

InterpretationRequest interpretationOf(const std::string& text, const LaunchChoices& choices)
{
    const Listing listing = listingOfText(text);
    return {listing.text, makeLaunch(listing, choices)};
}

} // namespace ulpscope::testing
