#include "core/recording/spool/records.h"

#include "core/records/launch/launch_json.h"

namespace ulpscope::spool {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, kernelPatterns, launches, first, budget, forcesSource, posesAsGpu,
                                   givenSource)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Blob, hash, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(File, path, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, name, pieces, includes, options, folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, units, linkOptions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Image, order, channelType, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, value, pointers, image, sampler, nullBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Started, kernel, language, program, device, global, local, offset, sharedBytes,
                                   omission)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inputs, arguments, storage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outputs, storage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Abandoned, omission, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, name, platform, driverVersion, version, languageVersion, profile, type,
                                   floatConfig, doubleConfig, halfConfig)

void to_json(nlohmann::json& json, const Entry& entry)
{
    json.push_back(entry.launch);
    json.push_back(entry.event.index());
    std::visit([&](const auto& event) { json.push_back(event); }, entry.event);
}

void from_json(const nlohmann::json& json, Entry& entry)
{
    static const std::array<decltype(entry.event), 4> blanks{Started(), Inputs(), Outputs(), Abandoned()};
    entry = {json.at(0), blanks.at(json.at(1))};
    std::visit([&](auto& event) { json.at(2).get_to(event); }, entry.event);
}

template <typename Record>
std::string encode(const Record& record)
{
    return nlohmann::json(record).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <typename Record>
Record decode(std::string_view text)
{
    return nlohmann::json::parse(text).get<Record>();
}

template std::string encode(const Settings&);
template std::string encode(const Program&);
template std::string encode(const Device&);
template std::string encode(const Entry&);
template Settings decode(std::string_view);
template Program decode(std::string_view);
template Device decode(std::string_view);
template Entry decode(std::string_view);

} // namespace ulpscope::spool
