#include "core/math/formula/builtin.h"

#include "core/basics/base/resources.h"
#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"

#include <algorithm>
#include <map>

namespace ulpscope {
namespace {

Slot parseSlot(const std::string& text)
{
    static const std::map<std::string, Slot::Kind> kinds{{"T", Slot::Kind::Floating},  {"Tn", Slot::Kind::Floating},
                                                         {"N", Slot::Kind::AnyNumber}, {"int", Slot::Kind::Int},
                                                         {"U", Slot::Kind::Unsigned},  {"bool", Slot::Kind::Truth}};
    const std::vector<std::string> parts = words(text);
    const std::string type = split(parts.front(), '*').front();
    return {kinds.at(type), type == "Tn", parts.size() > 1 ? parts.back() : ""};
}

Builtin parseBuiltin(const ResourceRow& row)
{
    Builtin builtin{.name = row.at("name"), .group = row.at("group")};
    const std::vector<std::string> signature = split(split(row.at("signature"), ')').front(), '(');
    builtin.outputs.push_back(parseSlot(signature.front()));
    for (const std::string& slot : split(signature.back(), ',')) {
        if (!slot.empty()) {
            (slot.find('*') == std::string::npos ? builtin.parameters : builtin.outputs).push_back(parseSlot(slot));
        }
    }
    builtin.definitions = {row.at("value"), row.at("second")};
    std::erase(builtin.definitions, "");
    return builtin;
}

std::map<std::string, Scalar, std::less<>> loadConstants()
{
    std::map<std::string, Scalar, std::less<>> constants;
    for (const ResourceRow& row : catalogueTable("constants.tsv")) {
        const auto add = [&](const char* suffix, ScalarType type) {
            constants[row.at("name") + suffix] = parseScalar(row.at("value"), type);
        };
        if (const auto type = fromName<ScalarType>(row.at("type"))) {
            add("", *type);
        } else {
            add("", ScalarType::Double);
            add("_F", ScalarType::Float);
            add("_H", ScalarType::Half);
        }
    }
    return constants;
}

} // namespace

ScalarType Slot::typeFor(ScalarType generic) const
{
    switch (kind) {
    case Kind::Int:
    case Kind::Truth: return ScalarType::Int;
    case Kind::Unsigned: return unsignedOfSameSize(generic);
    default: return generic;
    }
}

std::string Builtin::probeFormula() const
{
    if (isOperator()) {
        return name;
    }
    std::vector<std::string> arguments;
    arguments.reserve(parameters.size() + 1);
    for (const Slot& parameter : parameters) {
        arguments.push_back(parameter.name);
    }
    if (outputs.size() > 1) {
        arguments.push_back("&" + outputs.back().name);
    }
    return name + "(" + join(arguments, ", ") + ")";
}

const std::vector<Builtin>& builtins()
{
    static const std::vector<Builtin> all = [] {
        std::vector<Builtin> parsed;
        std::ranges::transform(catalogueTable("builtins.tsv"), std::back_inserter(parsed), parseBuiltin);
        return parsed;
    }();
    return all;
}

const Builtin* findBuiltin(std::string_view name)
{
    const auto found = std::ranges::find(builtins(), name, &Builtin::name);
    return found == builtins().end() ? nullptr : &*found;
}

const std::map<std::string, Scalar, std::less<>>& namedConstants()
{
    static const auto constants = loadConstants();
    return constants;
}

std::optional<Scalar> findConstant(std::string_view name)
{
    const auto found = namedConstants().find(name);
    return found == namedConstants().end() ? std::nullopt : std::optional(found->second);
}

} // namespace ulpscope
