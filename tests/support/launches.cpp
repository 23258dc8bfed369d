#include "tests/support/launches.h"

#include "tests/support/random_kernel.h"

#include <fmt/core.h>

namespace ulpscope::testing {
namespace {

Launch launchOfRandom(const RandomKernel& kernel)
{
    return launchOf(kernel.text(), {256}, {32}, "x=uniform:1024:0.5:2 out=zeros:256");
}

} // namespace

Launch launchOf(const std::string& text, WorkSize global, WorkSize local, std::string_view arguments)
{
    return makeLaunch(listingOfText(text), choicesFrom(std::move(global), std::move(local), arguments));
}

Blame blameOf(const MeasuredLaunch& launch, const Subject& a, const Subject& b, LaunchContext& context, bool triesFixes)
{
    std::vector subjects{a, b};
    std::erase_if(subjects, [](const Subject& subject) { return !subject.device.takesKernels(); });
    return findBlame({.measured = std::make_shared<const MeasuredLaunch>(measureLaunch(launch, subjects, context)),
                      .devices = {a.device, b.device},
                      .sides = {{{a.device.id, a.options}, {b.device.id, b.options, launch.port.has_value()}}},
                      .triesFixes = triesFixes},
                     context);
}

PlantedKernel plantedKernel(Random& random, Cause cause, unsigned statements)
{
    // Each depends only on the work-item's id, so no other line has a share in it.
    const char* fault = cause == Cause::Contraction     ? "({0} * 12345.678f - floor({0} * 12345.678f))"
                        : cause == Cause::Reassociation ? "(({0} + 1e9f) - 1e9f) / 256"
                                                        : "fabs(native_sin({0} * 40000.0f))";
    RandomKernel kernel = randomKernel(random, KernelFunctions::Any, statements);
    const unsigned number = random.among(kernel.assignments);
    std::string& line = kernel.lines.at(number - 1);
    const std::size_t start = line.find("= ") + 2;
    line =
        fmt::format("{}({}) * (1.0f - 0.2f * {});", line.substr(0, start), line.substr(start, line.rfind(';') - start),
                    fmt::format(fmt::runtime(fault), "(float)get_global_id(0)"));
    return {launchOfRandom(kernel), number, cause,
            OptionSet::parse(cause == Cause::Reassociation ? "-cl-fast-relaxed-math" : "none")};
}

Launch faultlessKernel(Random& random)
{
    return launchOfRandom(randomKernel(random, KernelFunctions::CorrectlyRounded));
}

} // namespace ulpscope::testing
