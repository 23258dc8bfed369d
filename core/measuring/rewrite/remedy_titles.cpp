#include "core/measuring/rewrite/remedy_titles.h"

#include "core/basics/base/resources.h"

#include <algorithm>

namespace ulpscope {
namespace {

const ResourceRow* remedyRow(const RemedyId& id)
{
    static const std::vector<ResourceRow> rows = catalogueTable("remedies.tsv");
    const auto row = std::ranges::find(rows, id.value, [](const ResourceRow& each) { return each.at("id"); });
    return row == rows.end() ? nullptr : &*row;
}

} // namespace

std::string titleOf(const RemedyId& id)
{
    return remedyRow(id) ? remedyRow(id)->at("title") : id.value;
}

bool isRewrite(const RemedyId& id)
{
    return remedyRow(id) && remedyRow(id)->at("kind") == "rewrite";
}

} // namespace ulpscope
