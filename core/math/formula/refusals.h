#pragma once

#include "core/math/formula/lexer.h"

#include <map>
#include <set>
#include <span>

/// Recognises C that the parser cannot read, or would read differently from a compiler. Everything here throws a
/// FormulaError that names the construct, or returns.
namespace ulpscope {

/// For a syntax error at `tokens[at]`.
void refuseKnownConstruct(std::span<const Token> tokens, std::size_t at);
/// For the statement that starts at `tokens[at]`.
void refuseFunctionDefinition(std::span<const Token> tokens, std::size_t at);
/// For a name that is about to become an input: a keyword, or a constant that the catalogue lacks.
void refuseReservedName(const std::string& name, SourceSpan span);

/// The lanes of "float4", "convert_int4_sat" or "as_uint4"; nothing for a name without a vector type.
std::optional<Width> vectorWidthIn(std::string_view name);
/// A vector is read as one of its lanes, so this refuses what OpenCL C defines differently for vectors. It returns the
/// width that the text gives to its geometric functions, if any.
std::optional<Width> checkVectors(const Formula& formula, std::span<const Token> tokens);

/// Each spelling of a place, such as `v`, `v[i]`, `*v` or `v.x`, is a variable of its own to the parser. This refuses
/// spellings that may share memory.
class Places {
public:
    void note(const std::string& spelling, bool isOfVector, SourceSpan span);
    void noteStore(const std::string& spelling) { m_stored.insert(spelling); }
    /// For a place that is read and has not been assigned.
    void noteLoad(const std::string& spelling, SourceSpan span) const;

private:
    /// By root name, then by canonical form.
    std::map<std::string, std::map<std::string, std::string>> m_spellings;
    std::set<std::string> m_stored;
};

} // namespace ulpscope
