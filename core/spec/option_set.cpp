#include "core/spec/option_set.h"

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

const std::vector<ResourceRow>& standardRows()
{
    static const std::vector<ResourceRow> rows = catalogueTable("option-sets.tsv");
    return rows;
}

const BuildFlag* findFlag(std::string_view flag)
{
    const auto found = std::ranges::find(knownFlags(), flag, &BuildFlag::flag);
    return found == knownFlags().end() ? nullptr : &*found;
}

bool anyEnables(const std::vector<std::string>& flags, std::string_view wanted)
{
    return std::ranges::any_of(flags, [&](const std::string& flag) {
        const BuildFlag* known = findFlag(flag);
        return flag == wanted || (known && anyEnables(known->implies, wanted));
    });
}

} // namespace

const std::vector<BuildFlag>& knownFlags()
{
    static const std::vector<BuildFlag> flags = [] {
        std::vector<BuildFlag> loaded;
        for (const ResourceRow& row : catalogueTable("build-flags.tsv")) {
            loaded.push_back({row.at("flag"), row.at("label"), words(row.at("implies")), row.at("explanation")});
        }
        return loaded;
    }();
    return flags;
}

OptionSet OptionSet::parse(std::string_view text)
{
    OptionSet set;
    set.m_flags = words(text);
    for (const ResourceRow& row : standardRows()) {
        if (row.at("label") == trimmed(text)) {
            set.m_flags = words(row.at("flags"));
        }
    }
    std::string_view previous;
    for (const std::string& flag : set.m_flags) {
        if (!flag.starts_with('-') && flag != contractionOff && previous != "-D" && previous != "-I") {
            throw InputError(fmt::format("'{}' is not a build option. Options start with '-', as -cl-mad-enable does; "
                                         "'none' is the empty set.",
                                         flag));
        }
        previous = flag;
    }
    return set;
}

std::string OptionSet::text() const
{
    return m_flags.empty() ? "none" : join(m_flags, " ");
}

std::string OptionSet::label() const
{
    for (const ResourceRow& row : standardRows()) {
        if (words(row.at("flags")) == m_flags) {
            return row.at("label");
        }
    }
    std::vector<std::string> labels;
    for (const std::string& flag : m_flags) {
        const BuildFlag* known = findFlag(flag);
        labels.push_back(known ? known->label : flag);
    }
    return join(labels, " + ");
}

std::string OptionSet::compilerArguments() const
{
    std::vector<std::string> arguments = m_flags;
    std::erase(arguments, contractionOff);
    return join(arguments, " ");
}

bool OptionSet::enables(std::string_view flag) const
{
    return anyEnables(m_flags, flag);
}

std::string OptionSet::unknownFlag() const
{
    const auto unknown = std::ranges::find_if_not(m_flags, findFlag);
    return unknown == m_flags.end() ? "" : *unknown;
}

const std::vector<OptionSet>& standardOptionSets()
{
    static const std::vector<OptionSet> sets = [] {
        std::vector<OptionSet> loaded;
        for (const ResourceRow& row : standardRows()) {
            loaded.push_back(OptionSet::parse(row.at("flags")));
        }
        return loaded;
    }();
    return sets;
}

} // namespace ulpscope
