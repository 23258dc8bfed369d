#include "app/cli/choices.h"

#include "core/basics/base/text.h"
#include "core/devices/driver/discovery.h"
#include "core/diagnosis/advice/variant_probes.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope::cli {
namespace {

CatalogueEntry entryFor(const std::string& formula)
{
    return {.name = formula, .formula = formula};
}

} // namespace

std::vector<Device> chooseDevices(const std::vector<Device>& all, const Arguments& arguments)
{
    std::vector<Device> chosen;
    for (const std::string& text : arguments.devices) {
        if (const Device& device = deviceMatching(all, text); std::ranges::count(chosen, device.id, &Device::id) == 0) {
            chosen.push_back(device);
        }
    }
    return chosen.empty() ? all : chosen;
}

std::vector<Device> installedDevices(const std::vector<std::string>& wanted)
{
    if (wanted == std::vector{hostDevice().id.value}) {
        return {hostDevice()};
    }
    const Inventory inventory = discoverDevices({.onlyIds = wanted});
    for (const DriverError& error : inventory.driverErrors) {
        fmt::print(stderr, "warning: the driver {} failed. {}\n", error.driver, error.message);
    }
    for (const std::string& advice : inventory.advice) {
        fmt::print(stderr, "note: {}\n", advice);
    }
    return inventory.devices;
}

std::vector<Device> findDevices(const Arguments& arguments, const std::vector<Device>& recorded)
{
    std::vector<Device> devices = installedDevices(arguments.devices);
    devices.insert(devices.end(), recorded.begin(), recorded.end());
    devices = chooseDevices(devices, arguments);
    std::erase_if(devices, [](const Device& device) { return device.api == Api::Recorded; });
    return devices;
}

std::vector<OptionSet> optionSetsOf(const Arguments& arguments)
{
    std::vector<OptionSet> sets;
    std::ranges::transform(arguments.optionSets, std::back_inserter(sets), OptionSet::parse);
    return sets;
}

Seconds timeoutOf(const Arguments& arguments)
{
    return Seconds(arguments.timeoutSeconds.value_or(Plan().timeout.count()));
}

std::vector<CatalogueEntry> suiteEntries(const std::string& names, const Arguments& arguments)
{
    Suite all{.name = names};
    for (const std::string& name : split(names, ',')) {
        std::ranges::copy(suiteNamed(name).entries, std::back_inserter(all.entries));
    }
    std::vector<CatalogueEntry> entries;
    for (const std::string& probe : arguments.probes) {
        std::ranges::copy(entriesNamed(all, probe), std::back_inserter(entries));
    }
    if (entries.empty()) {
        std::ranges::copy_if(all.entries, std::back_inserter(entries), [&](const CatalogueEntry& entry) {
            return !entry.onlyType || arguments.types.empty() ||
                   std::ranges::count(arguments.types, nameOf(*entry.onlyType)) > 0;
        });
    }
    std::ranges::transform(arguments.otherFormulas, std::back_inserter(entries), entryFor);
    return entries;
}

std::vector<CatalogueEntry> formulaEntries(const Arguments& arguments)
{
    std::vector<CatalogueEntry> entries{entryFor(arguments.subject)};
    std::ranges::transform(arguments.otherFormulas, std::back_inserter(entries), entryFor);
    return entries;
}

Plan planWithoutDevices(std::vector<CatalogueEntry> entries, const Arguments& arguments)
{
    Request request{.entries = std::move(entries),
                    .devices = {hostDevice()},
                    .optionSets = optionSetsOf(arguments),
                    .inputs = {arguments.ranges, arguments.samples, fromName<Spacing>(arguments.spacing)},
                    .effort = arguments.exhaustive      ? Effort::Exhaustive
                              : arguments.searchSeconds ? Effort::Search
                                                        : Effort::Sample};
    for (const std::string& type : arguments.types) {
        request.types.push_back(*fromName<ScalarType>(type));
    }
    for (const unsigned width : arguments.widths) {
        request.widths.emplace_back(width);
    }
    Plan plan = planFor(request);
    plan.devices.clear();
    const auto isLeftOut = [&](const CatalogueEntry& entry) {
        return std::ranges::count(plan.probes, entry.name, &Probe::name) == 0;
    };
    if (const auto leftOut = std::ranges::count_if(request.entries, isLeftOut)) {
        fmt::print(stderr, "note: leaving out {} with too many inputs to try them all.\n", counted(leftOut, "probe"));
    }
    plan.screen = *fromName<Screen>(arguments.screen);
    plan.searchTime = Seconds(arguments.searchSeconds.value_or(plan.searchTime.count()));
    plan.timeout = timeoutOf(arguments);
    plan.expectsDriver = arguments.devices.empty();
    // Only a saved run shows it, and `devices --measure` is there for those who ask.
    plan.observesBehaviour = plan.observesBehaviour && !arguments.save.empty();
    if (!arguments.file.path.empty()) {
        readInputsFile(plan, arguments.file, arguments.ranges);
    }
    for (const Probe& probe : arguments.addsRemedies ? plan.probes : std::vector<Probe>()) {
        std::ranges::transform(variantProbes(probe), std::back_inserter(plan.probes), &VariantProbe::probe);
    }
    return plan;
}

void addDevices(Plan& plan, const std::vector<Device>& devices)
{
    plan.devices.insert(plan.devices.begin(), devices.begin(), devices.end());
}

} // namespace ulpscope::cli
