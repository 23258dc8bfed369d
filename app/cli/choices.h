#pragma once

#include "app/cli/commands.h"
#include "core/records/run/request.h"

/// Turns what was typed into what the core takes. Everything here throws InputError.
namespace ulpscope::cli {

std::vector<Device> chooseDevices(const std::vector<Device>& all, const Arguments& arguments);
/// Starts the drivers, and does not wait for the slower ones once the `wanted` ids are all found.
std::vector<Device> installedDevices(const std::vector<std::string>& wanted = {});
/// The installed devices that were asked for. Those that a file's results stand as may be named too.
std::vector<Device> findDevices(const Arguments& arguments, const std::vector<Device>& recorded = {});

std::vector<OptionSet> optionSetsOf(const Arguments& arguments);
Seconds timeoutOf(const Arguments& arguments);
/// `names` are joined by commas.
std::vector<CatalogueEntry> suiteEntries(const std::string& names, const Arguments& arguments);
std::vector<CatalogueEntry> formulaEntries(const Arguments& arguments);

/// With the devices still to be added, so that bad input is refused before any driver is started.
Plan planWithoutDevices(std::vector<CatalogueEntry> entries, const Arguments& arguments);
/// Puts them before any that a file's results stand as.
void addDevices(Plan& plan, const std::vector<Device>& devices);

} // namespace ulpscope::cli
