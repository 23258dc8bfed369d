#include "core/results/summary/descriptions.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/results/summary/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

using Cells = std::vector<const Cell*>;

/// A probe's measured cells, one for each device, at the first width and option set.
Cells acrossDevices(const Run& run, std::size_t probe)
{
    Cells cells;
    for (const Device& device : run.plan.devices) {
        const Cell* cell =
            run.find({ProbeId(probe), run.plan.widths.front(), device.id, run.plan.optionSetsFor(device).front()});
        if (cell && cell->figures) {
            cells.push_back(cell);
        }
    }
    return cells;
}

std::vector<CellKey> keysOf(const Cells& cells)
{
    std::vector<CellKey> keys(cells.size());
    std::ranges::transform(cells, keys.begin(), &Cell::key);
    return keys;
}

/// As in "wraps on A and B, and clamps on C".
std::string byDevice(const Plan& plan, const Cells& cells, const std::function<std::string(const Figures&)>& describe)
{
    std::vector<std::pair<std::string, std::vector<std::string>>> groups;
    for (const Cell* cell : cells) {
        const std::string text = describe(*cell->figures);
        auto group = std::ranges::find(groups, text, [](const auto& entry) { return entry.first; });
        (group == groups.end() ? groups.emplace_back(text, std::vector<std::string>()) : *group)
            .second.push_back(plan[cell->key.device].label);
    }
    std::string text;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        text += fmt::format("{}{} on {}",
                            i == 0                   ? ""
                            : i + 1 == groups.size() ? ", and "
                                                     : ", ",
                            groups[i].first, listInWords(groups[i].second));
    }
    return text;
}

bool giveSameBits(const Cells& cells)
{
    return std::ranges::all_of(
        cells, [&](const Cell* cell) { return cell->figures->fingerprint == cells.front()->figures->fingerprint; });
}

std::string overflowText(const Figures& figures)
{
    const OutOfRange& found = *figures.outOfRange;
    const bool wrapsSomewhere = std::ranges::count(found.stretches, Overflow::Wraps, &OverflowStretch::behaviour) > 0;
    return found.behaviour == Overflow::Constant ? "gives " + decimalText(found.stretches.front().constant.value())
           : found.behaviour == Overflow::Mixed  ? (wrapsSomewhere ? "partly wraps" : "follows no one rule")
                                                 : std::string(nameOf(found.behaviour));
}

std::string portableText(const Run& run, const Probe& probe, const Conversion& portable)
{
    const auto twin = std::ranges::find_if(run.plan.probes, [&](const Probe& other) {
        return soleConversion(other.formula) == portable && other.formula.type == probe.formula.type;
    });
    const Cells cells = twin == run.plan.probes.end() ? Cells() : acrossDevices(run, twin - run.plan.probes.begin());
    if (cells.size() < 2) {
        return fmt::format("The portable spelling is {}.", portable.name());
    }
    std::vector<std::string> all;
    std::vector<std::string> wrong;
    std::vector<std::string> special;
    for (const Cell* cell : cells) {
        all.push_back(run.plan[cell->key.device].label);
        if (cell->figures->verdict == Verdict::Violates) {
            wrong.push_back(all.back());
        } else if (cell->figures->apart.specialMismatches > 0) {
            special.push_back(all.back());
        }
    }
    if (giveSameBits(cells)) {
        return fmt::format("The portable spelling, {}, gives the same bits on {}.", portable.name(),
                           all.size() == 2 && run.plan.devices.size() == 2 ? "both" : listInWords(all));
    }
    return fmt::format(
        "The portable spelling is {}{}.{}", portable.name(),
        wrong.empty() ? "" : ", which is wrong on " + listInWords(wrong),
        special.empty() ? "" : fmt::format(" On {}, it is portable only for finite values.", listInWords(special)));
}

} // namespace

std::vector<Finding> conversionFindings(const Run& run)
{
    constexpr std::size_t mostNamed = 3;
    const Plan& plan = run.plan;
    std::vector<std::pair<std::size_t, Cells>> differing;
    std::vector<std::pair<std::size_t, Cells>> alike;
    for (std::size_t probe = 0; probe < plan.probes.size(); ++probe) {
        Cells cells = acrossDevices(run, probe);
        std::erase_if(cells, [](const Cell* cell) { return !cell->figures->outOfRange; });
        if (!cells.empty()) {
            (giveSameBits(cells) ? alike : differing).emplace_back(probe, std::move(cells));
        }
    }
    std::ranges::stable_partition(
        differing, [&](const auto& entry) { return !plan.probes[entry.first].name.starts_with("cast_"); });
    std::ranges::stable_partition(differing, [&](const auto& entry) {
        return !soleConversion(plan.probes[entry.first].formula).value_or(Conversion()).mode;
    });

    std::vector<Finding> findings;
    const auto& named = differing.empty() ? alike : differing;
    for (const auto& [id, cells] : std::span(named).first(std::min(differing.empty() ? 1 : mostNamed, named.size()))) {
        const Probe& probe = plan.probes[id];
        const auto portable = soleConversion(probe.formula).value_or(Conversion()).portable();
        findings.push_back({differing.empty() ? Finding::Severity::Fine : Finding::Severity::Warning,
                            fmt::format("Out of range, {} {}. The specification allows anything there.{}",
                                        probeTitle(probe, plan.widths.front()), byDevice(plan, cells, overflowText),
                                        portable ? " " + portableText(run, probe, *portable) : ""),
                            keysOf(cells)});
    }
    if (differing.size() > mostNamed) {
        findings.push_back({Finding::Severity::Warning,
                            fmt::format("The devices also differ out of range in {}.",
                                        counted(differing.size() - mostNamed, "other conversion")),
                            keysOf(differing[mostNamed].second)});
    }
    return findings;
}

int filterBits(const Figures& figures)
{
    // With b bits there are 2^b steps between 0 and 1, and so one more weight.
    return static_cast<int>(std::lround(std::log2(std::max<std::uint64_t>(figures.filterWeights.value_or(0), 2) - 1)));
}

std::string filterPrecisionText(const Figures& figures)
{
    const std::string bits = counted(filterBits(figures), "bit");
    return figures.filterWeights == figures.count
               ? "at least " + bits
               : fmt::format("{} ({} values)", bits, withThousands(figures.filterWeights.value_or(0)));
}

std::vector<Finding> imageFindings(const Run& run)
{
    const Plan& plan = run.plan;
    std::vector<Finding> findings;
    Cells intact;
    for (std::size_t probe = 0; probe < plan.probes.size(); ++probe) {
        const ImageAccess* image = plan.probes[probe].formula.image;
        const Cells cells = image ? acrossDevices(run, probe) : Cells();
        if (!image || cells.empty()) {
            continue;
        }
        const bool holdsDoubles = image->type == ScalarType::Double && image->role == ImageAccess::Role::Input;
        if (image->rule == ImageAccess::Rule::Filter) {
            findings.push_back({Finding::Severity::Fine,
                                fmt::format("The linear filter's weights have {}. The specification sets no limit.",
                                            byDevice(plan, cells, filterPrecisionText)),
                                keysOf(cells)});
        } else if (holdsDoubles && image->rule == ImageAccess::Rule::SameBits) {
            std::ranges::copy(cells, std::back_inserter(intact));
        } else if (holdsDoubles) {
            const auto changes = [](const Figures& figures) {
                return figures.mismatches == 0
                           ? "keeps every double"
                           : fmt::format("changes {} of {} doubles", withThousands(figures.mismatches.value_or(0)),
                                         withThousands(figures.count));
            };
            findings.push_back({Finding::Severity::Fine,
                                fmt::format("A CL_FLOAT image {}. It may lawfully change them, so do not rely on it.",
                                            byDevice(plan, cells, changes)),
                                keysOf(cells)});
        }
    }
    std::vector<std::string> devices;
    for (const Device& device : plan.devices) {
        const auto isOwn = [&](const Cell* cell) { return cell->key.device == device.id; };
        if (std::ranges::any_of(intact, isOwn) && std::ranges::none_of(intact, [&](const Cell* cell) {
                return isOwn(cell) && cell->figures->mismatches != 0;
            })) {
            devices.push_back(device.label);
        }
    }
    if (!devices.empty()) {
        findings.insert(
            findings.begin(),
            {Finding::Severity::Fine,
             fmt::format(
                 "Doubles packed into an integer image come back intact on {}, NaN payloads and subnormals included.",
                 listInWords(devices)),
             {intact.front()->key}});
    }
    return findings;
}

} // namespace ulpscope
