#include "core/measuring/rewrite/remedy_titles.h"

#include "core/basics/base/resources.h"

#include <algorithm>

namespace ulpscope {

std::string titleOf(const RemedyId& id)
{
    static const std::vector<ResourceRow> rows = catalogueTable("remedies.tsv");
    const auto row = std::ranges::find(rows, id.value, [](const ResourceRow& each) { return each.at("id"); });
    return row == rows.end() ? id.value : row->at("title");
}

} // namespace ulpscope
