#include "core/math/formula/image_access.h"

#include "core/basics/base/resources.h"

#include <algorithm>

namespace ulpscope {

const std::vector<ImageAccess>& imageAccesses()
{
    static const std::vector<ImageAccess> all = [] {
        std::vector<ImageAccess> loaded;
        for (const ResourceRow& row : catalogueTable("images.tsv")) {
            loaded.push_back({.name = row.at("name"),
                              .group = row.at("group"),
                              .type = fromName<ScalarType>(row.at("type")).value(),
                              .formula = row.at("formula"),
                              .range = row.at("range"),
                              .role = fromName<ImageAccess::Role>(row.at("image")).value(),
                              .format = {"RGBA", row.at("channel")},
                              .rule = fromName<ImageAccess::Rule>(row.at("rule")).value(),
                              .isTimed = !row.at("timed").empty(),
                              .openClFile = row.at("opencl"),
                              .cudaFile = row.at("cuda")});
        }
        return loaded;
    }();
    return all;
}

const ImageAccess* findImageAccess(std::string_view name)
{
    const auto found = std::ranges::find(imageAccesses(), name, &ImageAccess::name);
    return found == imageAccesses().end() ? nullptr : &*found;
}

} // namespace ulpscope
