#include "core/results/report/image_tables.h"

#include "core/results/summary/wording.h"

#include <algorithm>

namespace ulpscope {

TextRows imageFormatTable(const Plan& plan)
{
    std::vector<std::string> headings{"order", "channel type"};
    std::map<ImageFormat, std::map<std::size_t, std::string>> access;
    for (const Device& device : plan.devices) {
        if (device.imageFormats) {
            for (const auto& [format, isReadable, isWritable] : *device.imageFormats) {
                access[format][headings.size()] = isReadable && isWritable ? "read, write"
                                                  : isReadable             ? "read"
                                                                           : "write";
            }
            headings.push_back(device.label);
        }
    }
    TextRows rows;
    for (const auto& [format, columns] : access) {
        std::vector<std::string>& row = rows.emplace_back(std::vector{format.order, format.channelType});
        row.resize(headings.size(), "-");
        for (const auto& [column, text] : columns) {
            row[column] = text;
        }
    }
    if (!rows.empty()) {
        rows.insert(rows.begin(), headings);
    }
    return rows;
}

TextRows readSpeedTable(const Run& run)
{
    const Plan& plan = run.plan;
    std::vector<const Device*> devices;
    TextRows rows{{"GB/s read"}};
    for (const Device& device : plan.devices) {
        if (device.takesKernels()) {
            devices.push_back(&device);
            rows.front().push_back(device.label);
        }
    }
    for (std::size_t probe = 0; probe < plan.probes.size(); ++probe) {
        const Formula& formula = plan.probes[probe].formula;
        if (!formula.image || !formula.image->isTimed) {
            continue;
        }
        std::vector<std::string> row{plan.probes[probe].name};
        for (const Device* device : devices) {
            const Cell* cell = run.find({ProbeId(probe), Width(1), device->id, plan.optionSets.front()});
            const auto time = cell && cell->figures ? cell->figures->timePerValue : std::nullopt;
            row.push_back(time ? errorText(static_cast<double>(byteSize(formula.type)) / time->count() / 1e9) : "-");
        }
        if (std::ranges::count(row, "-") < std::ssize(devices)) {
            rows.push_back(std::move(row));
        }
    }
    return rows.size() > 1 ? rows : TextRows();
}

} // namespace ulpscope
