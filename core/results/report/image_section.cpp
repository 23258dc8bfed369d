#include "core/results/report/image_section.h"

#include "core/basics/base/text.h"
#include "core/devices/backend/image_source.h"
#include "core/results/summary/wording.h"

namespace ulpscope {
namespace {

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

/// For each API, the first way that carried doubles through an image unchanged.
std::map<Api, std::string> kernelsToCopy(const Run& run)
{
    std::map<Api, std::string> kernels;
    for (const auto& [key, cell] : run.cells) {
        const ImageAccess* image = run.plan[key.probe].formula.image;
        if (image && image->type == ScalarType::Double && image->rule == ImageAccess::Rule::SameBits &&
            image->role == ImageAccess::Role::Input && cell->figures && cell->figures->mismatches == 0) {
            kernels.try_emplace(run.plan[key.device].api,
                                imageKernel("read_doubles", *image, run.plan[key.device].api));
        }
    }
    return kernels;
}

} // namespace

Document imagesDocument(const Run& run)
{
    Document page;
    for (const auto& [title, rows] :
         {std::pair("Read speed", readSpeedTable(run)), {"Image formats", imageFormatTable(run.plan)}}) {
        if (!rows.empty()) {
            page.heading(title, Document::Level::Section);
            page.table(rows);
        }
    }
    for (const auto& [api, kernel] : kernelsToCopy(run)) {
        page.heading(api == Api::Cuda ? "Doubles through a CUDA texture" : "Doubles through an OpenCL image",
                     Document::Level::Topic);
        page.add(Document::Listing{trimmed(kernel)});
    }
    return page;
}

} // namespace ulpscope
