#include "core/source/variants/watched_variant.h"

#include "core/source/variants/variant_text.h"

#include <fmt/format.h>

#include <cstring>

namespace ulpscope {
namespace {

constexpr std::size_t logSlots = std::size_t{1} << 18;
constexpr std::size_t slotBytes = 8;
constexpr std::uint32_t firstFreeSlot = 2;

void defineWatch(VariantText& text, NumberType type)
{
    const std::string global = text.isCuda() ? "" : "global";
    std::vector<std::string> tests;
    tests.reserve(3);
    for (int axis = 0; axis < 3; ++axis) {
        tests.push_back(text.isCuda() ? fmt::format("blockIdx.{0} * blockDim.{0} + threadIdx.{0} == log[{1}]",
                                                    "xyz"[axis], axis + 1)
                                      : fmt::format("get_global_id({}) == log[{}]", axis, axis + 1));
    }
    std::string stores;
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
        stores += fmt::format("*({} {}*)(entry + {}) = x{}; ", global, text.spellingOf({type.scalar}), 2 * (lane + 1),
                              type.lanes > 1 ? fmt::format(".s{:x}", lane) : "");
    }
    text.define("watch", type,
                {{"ID", type.name()},
                 {"GLOBAL", global},
                 {"IS_WATCHED", fmt::format("{}", fmt::join(tests, " && "))},
                 {"LANES", std::to_string(type.lanes)},
                 {"SLOTS", std::to_string(logSlots)},
                 {"STORES", stores}});
}

} // namespace

KernelVariant watchedVariant(const Listing& listing, Launch launch, const std::vector<WatchedExpression>& expressions,
                             WorkSize workItem)
{
    VariantText text(listing);
    if (text.isCuda()) {
        text.include("__device__ unsigned* ulp_log;\n");
        for (const ListEnd& end : listing.listEnds) {
            if (end.isOfKernel) {
                text.editor().replace(end.span, fmt::format("{}unsigned* ulp_given_log)", end.isEmpty ? "" : ", "));
            }
        }
        text.editor().replace({listing.kernelBodyStart, listing.kernelBodyStart}, " ulp_log = ulp_given_log;");
    } else {
        text.passEverywhere("global uint*", "ulp_log");
    }
    for (std::size_t i = 0; i < expressions.size(); ++i) {
        const NumberType type = expressions[i].type;
        defineWatch(text, type);
        const std::string opening = fmt::format("ulp_watch_{}(", type.name());
        const std::string closing = fmt::format(", {}, ulp_log)", i);
        if (const auto& [span, _, before] = expressions[i]; before) {
            text.editor().wrap(
                *before,
                fmt::format("({}{}{}, ", opening, listing.text.substr(span.begin, span.end - span.begin), closing),
                ")");
        } else {
            text.editor().wrap(span, opening, closing);
        }
    }

    workItem.resize(3);
    const std::array<std::uint32_t, 4> start{firstFreeSlot, static_cast<std::uint32_t>(workItem[0]),
                                             static_cast<std::uint32_t>(workItem[1]),
                                             static_cast<std::uint32_t>(workItem[2])};
    Bytes log(logSlots * slotBytes);
    std::memcpy(log.data(), start.data(), sizeof start);
    launch.arguments.push_back(
        {.parameter = {"ulp_log", Parameter::Kind::Global, ElementLayout::of(ScalarType::UInt), true},
         .view = StorageView{launch.storage.size(), 0, log.size()}});
    launch.storage.emplace_back(std::move(log));
    return {text.result(), std::move(launch)};
}

std::vector<WatchedValue> readWatchLog(const Buffer& log, const std::vector<WatchedExpression>& expressions)
{
    const std::shared_ptr<const Bytes> bytes = log.bytes();
    const auto at = [&](std::size_t slot, ScalarType type) {
        return Column::load(type, bytes->data() + slot * slotBytes, 0);
    };
    const std::size_t end = std::min<std::size_t>(at(0, ScalarType::UInt).bits().value, logSlots);
    std::vector<WatchedValue> values;
    // A kernel that writes out of bounds may have spoilt the log.
    for (std::size_t slot = firstFreeSlot;
         slot < end && at(slot, ScalarType::UInt).bits().value < expressions.size();) {
        WatchedValue& value = values.emplace_back(WatchedValue{at(slot++, ScalarType::UInt).bits().value});
        const NumberType type = expressions[value.expression].type;
        while (value.lanes.size() < type.lanes) {
            value.lanes.push_back(at(std::min(slot++, logSlots - 1), type.scalar));
        }
    }
    return values;
}

} // namespace ulpscope
