#include "core/source/variants/variant_text.h"

#include "core/basics/base/resources.h"
#include "core/basics/base/text.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

namespace ulpscope {

std::string VariantText::spellingOf(NumberType type) const
{
    constexpr std::array inCuda{"_Float16",       "float", "double",   "signed char", "unsigned char",     "short",
                                "unsigned short", "int",   "unsigned", "long long",   "unsigned long long"};
    return isCuda() ? inCuda.at(static_cast<std::size_t>(type.scalar)) : type.name();
}

std::string VariantText::filledIn(std::string text, NumberType type, Fields fields) const
{
    const bool isDouble = type.scalar == ScalarType::Double;
    const NumberType bits = type.with(unsignedOfSameSize(type.scalar));
    const NumberType wide = type.with(ScalarType::Double);
    fields.insert({{"T", spellingOf(type)},
                   {"U", spellingOf(bits)},
                   {"M", type.lanes > 1 ? type.with(signedOfSameSize(type.scalar)).name()
                         : isCuda()     ? "bool"
                                        : "int"},
                   {"W", wide.name()},
                   {"BITS", std::to_string(bitSize(type.scalar))},
                   {"AS_T", !isCuda()  ? "as_" + type.name()
                            : isDouble ? "__longlong_as_double"
                                       : "__uint_as_float"},
                   {"AS_U", !isCuda()  ? "as_" + bits.name()
                            : isDouble ? "__double_as_longlong"
                                       : "__float_as_uint"},
                   {"TO_T", type.lanes > 1 ? "convert_" + type.name() : "(" + type.name() + ")"},
                   {"TO_W", type.lanes > 1 ? "convert_" + wide.name() : "(double)"},
                   {"INFINITY", isDouble                          ? "0x7ff0000000000000"
                                : type.scalar == ScalarType::Half ? "0x7c00"
                                                                  : "0x7f800000"}});
    for (const auto& [name, value] : fields) {
        boost::replace_all(text, "@" + name + "@", value);
    }
    return text;
}

void VariantText::define(std::string_view helper, NumberType type, Fields fields)
{
    const std::string_view all = resourceText("kernels/variants/helpers.cl");
    const std::string heading = fmt::format("//: {}\n", helper);
    const std::size_t start = all.find(heading) + heading.size();
    m_types.insert(type.scalar);
    include(filledIn(std::string(all.substr(start, all.find("\n//: ", start) - start)), type, std::move(fields)));
}

void VariantText::definePairs(ScalarType type)
{
    define("keep", {type});
    std::string text = filledIn(std::string(resourceText("kernels/variants/pairs.cl")), {type}, {});
    // Its macros must not reach the user's code.
    for (const std::string& line : split(text, '\n')) {
        if (const std::string directive = "#define "; line.starts_with(directive)) {
            text += "#undef " +
                    line.substr(directive.size(), line.find_first_of(" (", directive.size()) - directive.size()) + "\n";
        }
    }
    include(text);
}

void VariantText::include(const std::string& text)
{
    if (m_included.insert(text).second) {
        m_helpers += text;
    }
}

void VariantText::passEverywhere(const std::string& type, const std::string& name)
{
    for (const ListEnd& end : m_listing.listEnds) {
        m_editor.replace(end.span, fmt::format("{}{} {})", end.isEmpty ? "" : ", ", end.isCall ? "" : type, name));
    }
}

std::string VariantText::result() const
{
    // Editing comes first, since an edit may be the first to need a helper.
    const std::string edited = m_editor.result();
    std::string pragmas;
    for (const ScalarType type : {ScalarType::Double, ScalarType::Half}) {
        if (!isCuda() && m_types.contains(type)) {
            pragmas += fmt::format("#pragma OPENCL EXTENSION cl_khr_fp{} : enable\n", bitSize(type));
        }
    }
    return pragmas + m_helpers + edited;
}

} // namespace ulpscope
