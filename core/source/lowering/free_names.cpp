#include "core/source/lowering/free_names.h"

#include "core/basics/base/text.h"
#include "core/math/formula/lexer.h"
#include "core/source/lowering/terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <memory>

namespace ulpscope::lowering {
namespace {

/// What the uses of a name, an element or a member say of its type.
struct Shape {
    std::map<std::string, Shape> members;
    std::unique_ptr<Shape> element;
    std::string type; ///< If a use fixes it.
    bool isInteger = false;
    bool isUsedWhole = false;
    unsigned lanes = 1;

    Shape& pointee() { return *(element = element ? std::move(element) : std::make_unique<Shape>()); }
};

bool containsAny(const std::string& name, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(
        parts, [lower = lowerCase(name)](std::string_view part) { return lower.find(part) != std::string::npos; });
}

/// As `real`, `Dtype` and `scalar_t` do.
bool soundsLikeType(const std::string& name)
{
    return name == "T" || name.ends_with("_t") || name.ends_with("_T") ||
           containsAny(name, {"real", "float", "double", "half", "scalar", "type"});
}

/// How many lanes a member picks, and how many the vector must have. Nothing if it is no member of a vector.
std::optional<std::pair<unsigned, unsigned>> swizzleNamed(const std::string& member)
{
    const auto size = static_cast<unsigned>(member.size());
    if (size <= 4 && member.find_first_not_of("xyzw") == std::string::npos) {
        return std::pair(size, 4);
    }
    if (size > 1 && (member[0] == 's' || member[0] == 'S') &&
        member.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos && (size == 2 || member[1] <= '9')) {
        const char highest = std::ranges::max(member.substr(1));
        return std::pair(size - 1, highest < '4' ? 4 : highest < '8' ? 8 : 16);
    }
    return isOneOf(member, {"lo", "hi", "even", "odd"}) ? std::optional(std::pair(2U, 4U)) : std::nullopt;
}

/// The width at the end of a name such as `convert_int4_sat`, `make_float3` or `real4`; otherwise 1.
unsigned widthIn(const std::string& name)
{
    for (const std::string& part : split(name, '_')) {
        const std::string digits = part.substr(part.find_last_not_of("0123456789") + 1);
        if (isOneOf(digits, {"2", "3", "4", "8", "16"}) && digits != part) {
            return static_cast<unsigned>(std::stoul(digits));
        }
    }
    return 1;
}

class Inference {
public:
    Inference(const std::vector<Word>& words, const std::set<std::string>& names, const KnownNames& known,
              ScalarType usual, const std::map<std::string, std::string>& chosen)
        : m_words(words),
          m_names(names),
          m_known(known),
          m_types(known.types),
          m_usual(usual),
          m_chosen(chosen),
          m_partners(words.size(), words.size())
    {
        std::vector<std::size_t> open;
        for (std::size_t at = 0; at < words.size(); ++at) {
            if (isOneOf(text(at), {"(", "[", "{"})) {
                open.push_back(at);
            } else if (isOneOf(text(at), {")", "]", "}"}) && !open.empty()) {
                m_partners[m_partners[at] = open.back()] = at;
                open.pop_back();
            }
        }
    }

    FreeNames run()
    {
        findTypeNames();
        findDeclarations();
        forEachWord([this](std::size_t at) { noteAccess(at); });
        for (int round = 0; round < 4; ++round) {
            if (round == 2) {
                std::ranges::for_each(m_shapes, [](auto& entry) { settleVectors(entry.second); });
            }
            forEachWord([this](std::size_t at) {
                noteIntegers(at);
                noteVectors(at);
                noteArguments(at);
            });
        }
        for (const std::string& name : m_unknownTypes) {
            Shape& shape = m_shapes[name];
            shape.isInteger = !isFloating(m_types.at(name).scalar);
            shape.lanes = m_types.at(name).lanes;
            settleVectors(shape);
            m_found.types += "typedef " +
                             declaration(shape, name, name,
                                         isFloating(m_types.at(name).scalar) ? m_types.at(name).scalar : m_usual) +
                             ";\n";
        }
        for (const auto& [name, shape] : m_shapes) {
            if (!m_unknownTypes.contains(name)) {
                m_found.variables[name] = declaration(shape, name, name, m_usual);
            }
        }
        return std::move(m_found);
    }

private:
    /// What is known of an operand or an expression.
    struct Kind {
        unsigned lanes = 1;
        bool hasInteger = false;
        bool hasOther = false; ///< A floating value, or a name without a known type.
        bool hasReal = false;  ///< A floating literal.
    };
    using Range = std::pair<std::size_t, std::size_t>;

    /// Before the first word and after the last, it is empty.
    const Word& word(std::size_t at) const
    {
        static const Word none;
        return at < m_words.size() ? m_words[at] : none;
    }
    const std::string& text(std::size_t at) const { return word(at).text; }
    bool isName(std::size_t at) const
    {
        return word(at).kind == Word::Kind::Name && !isOneOf(text(at - 1), {".", "->", "::"});
    }
    bool isFree(std::size_t at) const
    {
        return isName(at) && m_names.contains(text(at)) && !isType(at) && !m_declared.contains(text(at)) &&
               text(at + 1) != "(" && std::ranges::count(m_found.qualifiers, text(at)) == 0;
    }
    bool isType(std::size_t at) const { return m_types.contains(text(at)) && !isOneOf(text(at - 1), {".", "->"}); }
    bool isQualifier(std::size_t at) const
    {
        return isOneOf(text(at), {"const", "volatile", "static", "struct", "restrict", "__restrict", "__restrict__",
                                  "__global", "global", "__local", "__private", "__constant"});
    }
    bool isCast(std::size_t open) const
    {
        return text(open) == "(" && !endsOperand(open - 1) &&
               (isQualifier(open + 1) || (isType(open + 1) && text(open + 2) != "("));
    }
    bool endsOperand(std::size_t at) const
    {
        return word(at).kind != Word::Kind::Other || text(at) == "]" ||
               (text(at) == ")" && !isCast(m_partners[at]) &&
                !isOneOf(text(m_partners[at] - 1), {"if", "for", "while"})) ||
               (isOneOf(text(at), {"++", "--"}) && endsOperand(at - 1));
    }
    /// As in `tex2D<float4>`.
    bool opensTypeArgument(std::size_t at) const { return text(at) == "<" && isType(at + 1) && text(at + 2) == ">"; }
    bool isDereference(std::size_t at) const { return text(at) == "*" && !endsOperand(at - 1) && !isType(at - 1); }
    void forEachWord(const std::function<void(std::size_t)>& visit) const
    {
        for (std::size_t at = 0; at < m_words.size(); ++at) {
            visit(at);
        }
    }

    /// `(acc) -x` is a cast if acc is a type, and a subtraction if it is a variable.
    bool isCastBeforeSign(std::size_t at) const
    {
        const auto uses = std::ranges::count(m_words, text(at), &Word::text);
        if (uses == 1 && !soundsLikeType(text(at)) && text(at).size() > 1 && text(at + 2) != "*" &&
            !word(at + 3).followsSpace && text(at - 2) != ")") {
            throw Refusal{fmt::format("({0}) looks like a cast, but '{0}' is not a known type. Declare it, or remove "
                                      "the parentheses if it is a value.",
                                      text(at))};
        }
        return soundsLikeType(text(at)) && std::ranges::adjacent_find(m_words, [&](const Word& own, const Word& next) {
                                               return own.text == text(at) && next.text != ")";
                                           }) == m_words.end();
    }

    bool isUsedAsType(std::size_t at) const
    {
        const std::string& next = text(at + 1);
        const bool isAlone = text(at - 1) == "(" && next == ")" && !endsOperand(at - 2) &&
                             !isOneOf(text(at - 2), {"if", "while", "switch", "sizeof", ">"});
        const bool startsStatement = at == 0 || isOneOf(text(at - 1), {";", "{", "}"}) || isQualifier(at - 1);
        return word(at + 1).kind == Word::Kind::Name || isOneOf(next, {"const", "volatile"}) ||
               (isOneOf(next, {"*", "&"}) &&
                ((startsStatement && isOneOf(text(at + 3), {"=", ",", ")"})) ||
                 isOneOf(text(at + 2), {")", "const", "restrict", "__restrict", "__restrict__"}) ||
                 (soundsLikeType(text(at)) && isOneOf(text(at - 1), {"(", ","}) && !word(at).isInBody))) ||
               (text(at - 1) == "<" && next == ">" && text(at + 2) == "(") ||
               (next == "(" && (isOneOf(lowerCase(text(at)), {"t", "real", "dtype", "scalar", "scalar_t", "real_t",
                                                              "accscalar_t", "float_t"}))) ||
               (isAlone && (word(at + 2).kind != Word::Kind::Other || isOneOf(text(at + 2), {"(", "!", "~", "{"}) ||
                            (isOneOf(text(at + 2), {"-", "+", "*"}) && isCastBeforeSign(at))));
    }

    void findTypeNames()
    {
        using enum ScalarType;
        m_types.insert({{"float", {Float}},
                        {"double", {Double}},
                        {"half", {Half}},
                        {"char", {Char}},
                        {"short", {Short}},
                        {"int", {Int}},
                        {"long", {Long}},
                        {"unsigned", {UInt}},
                        {"signed", {Int}},
                        {"bool", {Int}},
                        {"void", {Int, 0}},
                        {"auto", {Float}}});
        forEachWord([this](std::size_t at) {
            const std::string& name = text(at);
            if (text(at - 2) == "typedef" && isType(at - 1)) {
                m_types[name] = m_types.at(text(at - 1));
            } else if (!isName(at) || !m_names.contains(name) || isType(at) ||
                       std::ranges::count(m_found.qualifiers, name) > 0) {
                return;
            } else if (isType(at + 1) || isOneOf(text(at + 1), {"inline", "static"}) ||
                       (word(at + 1).kind == Word::Kind::Name && word(at + 2).kind == Word::Kind::Name) ||
                       (isQualifier(at + 1) && isType(at + 2))) {
                m_found.qualifiers.push_back(name);
                m_found.types += fmt::format("#define {}\n", name);
            } else if (isUsedAsType(at)) {
                m_unknownTypes.insert(name);
                const bool isInteger = containsAny(name, {"int", "index", "idx", "size", "long", "u32", "i32"}) &&
                                       !containsAny(name, {"point"});
                const unsigned lanes = containsAny(name, {"16", "32", "64"}) ? 1 : widthIn(name);
                m_types[name] = {isInteger                                                    ? Int
                                 : containsAny(name, {"double"})                              ? Double
                                 : containsAny(name, {"float"}) && !containsAny(name, {"_t"}) ? Float
                                                                                              : m_usual,
                                 lanes};
                if (const auto own = m_chosen.find(name); own != m_chosen.end()) {
                    m_types[name] = {laneTypeNamed(own->second).value_or(m_usual), widthIn(own->second)};
                }
            }
        });
    }

    /// Scopes are ignored. A name that is used before it is declared is free too.
    void findDeclarations()
    {
        std::set<std::string> used;
        forEachWord([&](std::size_t type) {
            if (isName(type)) {
                used.insert(text(type));
            }
            for (std::size_t at = type + 1; isType(type) && at < m_words.size(); ++at) {
                bool isPointer = false;
                while (isOneOf(text(at), {"*", "&"}) || isQualifier(at)) {
                    isPointer = isPointer || text(at) == "*";
                    ++at;
                }
                if (!isName(at) || isType(at)) {
                    return;
                }
                if (!used.contains(text(at)) || !m_names.contains(text(at)) || m_declared.contains(text(at))) {
                    m_declared[text(at)] = text(type);
                    if (isPointer) {
                        m_pointers.insert(text(at));
                    }
                }
                while (at < m_words.size() && !isOneOf(text(at), {",", ";", ")", "{"})) {
                    at = isOneOf(text(at), {"(", "["}) || (text(at) == "=" && text(at + 1) == "{")
                             ? std::max(m_partners[text(at) == "=" ? at + 1 : at], at) + 1
                             : at + 1;
                }
                if (text(at) != ",") {
                    return;
                }
            }
        });
    }

    /// Where the subscripts, members and arguments after `at` end.
    std::size_t endOfPostfix(std::size_t at) const
    {
        while (isOneOf(text(at), {"(", "[", ".", "->"})) {
            at = isOneOf(text(at), {"(", "["}) ? m_partners[at] + 1 : at + 2;
        }
        return std::min(at, m_words.size());
    }

    /// Where the operand that starts at `at` ends, with its casts and prefixes.
    std::size_t endOfOperand(std::size_t at) const
    {
        while (isCast(at) || isOneOf(text(at), {"-", "+", "*", "&", "!", "~", "++", "--"})) {
            at = isCast(at) ? m_partners[at] + 1 : at + 1;
        }
        at += text(at + 1) == "::" ? 2 : 0;
        at += opensTypeArgument(at + 1) ? 3 : 0;
        return endOfPostfix(isOneOf(text(at), {"(", "{"}) ? m_partners[at] + 1 : at + 1);
    }

    /// That of the name at `at` with its subscripts and members; null unless something in it is to be inferred.
    Shape* shapeAt(std::size_t at)
    {
        if (text(at) == "(" && isDereference(at - 1)) {
            return shapeAt(at + 1);
        }
        const auto declared = m_declared.find(text(at));
        const bool hasUnknownType =
            isName(at) && declared != m_declared.end() && m_unknownTypes.contains(declared->second);
        if (!isFree(at) && !hasUnknownType) {
            return nullptr;
        }
        Shape* const root = &m_shapes[hasUnknownType ? declared->second : text(at)];
        Shape* shape = root;
        const auto descend = [&] { shape = hasUnknownType && shape == root ? root : &shape->pointee(); };
        // As in (*p).x.
        const bool isEnclosed =
            isDereference(at - 1) && text(at - 2) == "(" && !endsOperand(at - 3) && text(at + 1) == ")";
        if (isEnclosed) {
            descend();
        }
        std::size_t next = at + (isEnclosed ? 2 : 1);
        for (; isOneOf(text(next), {"[", ".", "->"}); next = text(next) == "[" ? m_partners[next] + 1 : next + 2) {
            if (text(next) != ".") {
                descend();
            }
            shape = text(next) == "[" ? shape : &shape->members[text(next + 1)];
        }
        if ((isDereference(at - 1) && !isEnclosed) || (text(at - 1) == "(" && isDereference(at - 2)) ||
            (text(at - 1) == "(" && text(at - 2) == ")" && text(at - 3) == "*") ||
            (text(at - 1) == ")" && text(at - 2) == "*")) {
            descend();
        }
        return hasUnknownType && shape == root ? nullptr : shape;
    }

    void noteAccess(std::size_t at)
    {
        if (Shape* shape = shapeAt(at)) {
            shape->isUsedWhole = true;
        }
    }

    /// Of a binary operator; 0 for what ends any expression, and nothing for a part of an operand.
    std::optional<int> precedenceAt(std::size_t at) const
    {
        const auto symbol = fromName<Operator>(text(at));
        if (symbol && !isUnary(*symbol)) {
            return endsOperand(at - 1) && !opensTypeArgument(at) && !opensTypeArgument(at - 2)
                       ? std::optional(precedenceOf(*symbol))
                       : std::nullopt;
        }
        const bool isBorder = at >= m_words.size() || text(at).ends_with('=') ||
                              isOneOf(text(at), {",", ";", "?", ":", "{", "}", "return", "else", "case"});
        return isBorder ? std::optional(0) : std::nullopt;
    }

    /// What follows `at`, up to an operator that binds no tighter than `precedence`.
    Range rightOf(std::size_t at, int precedence) const
    {
        std::size_t end = at + 1;
        while (end < m_words.size() && !isOneOf(text(end), {")", "]"}) &&
               (precedenceAt(end).value_or(99) > precedence || (precedence == 0 && isOneOf(text(end), {"?", ":"})))) {
            end = isOneOf(text(end), {"(", "["}) ? m_partners[end] + 1 : end + 1;
        }
        return {at + 1, std::min(end, m_words.size())};
    }

    Range leftOf(std::size_t at, int precedence) const
    {
        std::size_t begin = at;
        while (begin > 0 && !isOneOf(text(begin - 1), {"(", "["}) &&
               precedenceAt(begin - 1).value_or(99) >= std::max(precedence, 1) &&
               !(text(begin - 1) == ")" && isOneOf(text(m_partners[begin - 1] - 1), {"if", "for", "while"}))) {
            begin = isOneOf(text(begin - 1), {")", "]"}) ? std::min(m_partners[begin - 1], begin - 1) : begin - 1;
        }
        return {begin, at};
    }

    /// The range cut at the operators that bind no tighter than `precedence`, without the conditions of `?:`.
    std::vector<Range> partsOf(Range range, int precedence) const
    {
        std::vector<Range> parts;
        std::size_t firstOfCondition = 0;
        for (std::size_t begin = range.first, at = begin; at <= range.second;) {
            if (at == range.second || precedenceAt(at).value_or(99) <= precedence) {
                parts.emplace_back(std::exchange(begin, at + 1), at);
                parts.resize(at < range.second && text(at) == "?" ? firstOfCondition : parts.size());
                firstOfCondition = isOneOf(text(at), {":", ","}) ? parts.size() : firstOfCondition;
            }
            at = at < range.second && isOneOf(text(at), {"(", "["}) ? std::min(m_partners[at] + 1, range.second)
                                                                    : at + 1;
        }
        return parts;
    }

    /// Where an operand starts after its signs.
    std::size_t afterSigns(std::size_t at) const
    {
        while (isOneOf(text(at), {"-", "+", "*", "~", "++", "--"})) {
            ++at;
        }
        return at;
    }

    /// The inside of parentheses, or the arguments of a function whose result has their type.
    std::optional<Range> insideOf(std::size_t at) const
    {
        const bool keepsType =
            isName(at) && text(at + 1) == "(" && (findBuiltin(text(at)) || text(at) == "select") &&
            !isOneOf(text(at), {"dot", "length", "distance", "fast_length", "fast_distance", "pown", "ldexp"});
        const std::size_t open = keepsType ? at + 1 : at;
        const bool isWhole = text(open) == "(" && !isDereference(at - 1) && !isCast(open) &&
                             endOfPostfix(m_partners[open] + 1) == m_partners[open] + 1;
        return isWhole ? std::optional(Range{open + 1, m_partners[open]}) : std::nullopt;
    }

    bool isComparison(Range range) const
    {
        return std::ranges::any_of(partsOf(range, 0), [this](Range part) {
            return std::ranges::any_of(partsOf(part, precedenceOf(Operator::Less)), [&](Range side) {
                return side.second < part.second &&
                       isPredicate(fromName<Operator>(text(side.second)).value_or(Operator::Add));
            });
        });
    }

    Kind kindOfOperand(std::size_t at)
    {
        const std::size_t end = endOfOperand(at);
        const auto ofType = [](const NumberType& type) {
            return Kind{std::max(type.lanes, 1U), !isFloating(type.scalar) && type.lanes > 0,
                        isFloating(type.scalar) || type.lanes == 0};
        };
        const std::string& name = text(at);
        Kind kind{.hasOther = word(at).kind != Word::Kind::Integer, .hasReal = word(at).kind == Word::Kind::Real};
        if (isCast(at)) {
            return isType(m_partners[at] - 1) ? ofType(m_types.at(text(m_partners[at] - 1))) : kind;
        }
        if (const auto inside = insideOf(at)) {
            return kindOf(*inside);
        }
        if (const Shape* shape = shapeAt(at)) {
            const bool isInteger = shape->isInteger || shape->type == "int" || shape->type == "uint";
            kind = {shape->lanes, isInteger, !isInteger};
        } else if (isType(at)) {
            kind = ofType(m_types.at(name));
        } else if (opensTypeArgument(at + 1) && (name.starts_with("tex") || name == "static_cast")) {
            kind = ofType(m_types.at(text(at + 2)));
        } else if (name.starts_with("get_") ||
                   isOneOf(name, {"threadIdx", "blockIdx", "blockDim", "gridDim", "mad24", "mul24"})) {
            kind = {1, true};
        } else if (m_declared.contains(name)) {
            kind = ofType(m_types.at(m_declared.at(name)));
        } else if (text(at + 1) == "(") {
            const bool namesWidth = name.starts_with("convert_") || name.starts_with("as_") ||
                                    name.starts_with("make_") || name.starts_with("vload");
            kind.lanes = name.starts_with("read_image") ? 4 : namesWidth ? widthIn(name) : 1;
        }
        if (const auto swizzle = text(end - 2) == "." ? swizzleNamed(text(end - 1)) : std::nullopt) {
            kind.lanes = swizzle->first;
        }
        return kind;
    }

    Kind kindOf(Range range)
    {
        Kind all;
        for (const Range& part : partsOf(range, precedenceOf(Operator::Multiply))) {
            const Kind kind = kindOfOperand(afterSigns(part.first));
            all = {std::max(all.lanes, kind.lanes), all.hasInteger || kind.hasInteger, all.hasOther || kind.hasOther,
                   all.hasReal || kind.hasReal};
        }
        return all;
    }

    void makeInteger(Range range)
    {
        for (const Range& part :
             isComparison(range) ? std::vector<Range>() : partsOf(range, precedenceOf(Operator::Multiply))) {
            const std::size_t at = afterSigns(part.first);
            if (const auto inside = insideOf(at);
                inside && (text(at) == "(" || isOneOf(text(at), {"min", "max", "clamp", "abs"}))) {
                makeInteger(*inside);
            } else if (const std::size_t open = m_partners[std::min(at, m_words.size() - 1)] + 1;
                       isCast(at) && kindOfOperand(at).lanes > 1 && text(open) == "(" &&
                       !kindOf({open + 1, m_partners[open]}).hasReal) {
                makeInteger({open + 1, m_partners[open]});
            } else if (Shape* shape = at < part.second ? shapeAt(at) : nullptr) {
                shape->isInteger = true;
            }
        }
    }

    /// Beside a vector, a factor stays a scalar.
    void makeVector(Range range, unsigned lanes)
    {
        const bool isAddress = text(range.first - 1) == "(" && isDereference(range.first - 2);
        for (const Range& sum :
             lanes > 1 && !isAddress ? partsOf(range, precedenceOf(Operator::Add)) : std::vector<Range>()) {
            const bool hasVector = kindOf(sum).lanes > 1;
            for (const Range& part : partsOf(sum, precedenceOf(Operator::Multiply))) {
                const std::size_t at = afterSigns(part.first);
                const bool mayBeVector = !hasVector || kindOfOperand(at).lanes > 1;
                if (const auto inside = insideOf(at); inside && mayBeVector) {
                    makeVector(*inside, lanes);
                } else if (Shape* shape =
                               at < part.second && !hasVector && text(part.first - 1) != "/" ? shapeAt(at) : nullptr) {
                    const bool isLane = text(part.second - 2) == "." && swizzleNamed(text(part.second - 1));
                    shape->lanes = shape->lanes == 1 && !isLane ? lanes : shape->lanes;
                }
            }
        }
    }

    void noteIntegers(std::size_t at)
    {
        const std::string& symbol = text(at);
        const int precedence = precedenceAt(at).value_or(0);
        const auto isInteger = [this](Range range) {
            const Kind kind = kindOf(range);
            return kind.hasInteger && !kind.hasOther;
        };
        // A person may mean x^2 as a power.
        const bool isXor =
            symbol == "^" && (lowerCase(text(at + 1)).starts_with("0x") || isInteger(leftOf(at, precedence)) ||
                              isInteger(rightOf(at, precedence)) || text(at + 1) == "(");
        if (symbol == "[" || (symbol == "(" && text(at - 1) == "switch")) {
            makeInteger({at + 1, m_partners[at]});
        } else if (isOneOf(symbol, {"%=", "&=", "|=", "^=", "<<=", ">>="}) ||
                   (precedence > 0 && (isXor || isOneOf(symbol, {"%", "&", "|", "<<", ">>"})))) {
            makeInteger(leftOf(at, precedence));
            makeInteger(rightOf(at, precedence));
        } else if (isOneOf(symbol, {"~", "++", "--"})) {
            makeInteger(endsOperand(at - 1) ? leftOf(at, 99) : Range{at + 1, endOfOperand(at + 1)});
        } else if (precedence == precedenceOf(Operator::Less) || precedence == precedenceOf(Operator::Equal)) {
            const Range left = leftOf(at, precedence + 1);
            const Range right = rightOf(at, precedence);
            for (const auto& [own, other] : {std::pair(left, right), {right, left}}) {
                if (isInteger(own) && !kindOf(other).hasReal) {
                    makeInteger(other);
                }
            }
        } else if (symbol == "=" && isFree(at - 1) && isInteger(rightOf(at, 0)) &&
                   std::ranges::count(m_words, text(at - 1), &Word::text) > 1 && !isAssignedAgain(at - 1)) {
            makeInteger({at - 1, at});
        } else if (symbol == "(" &&
                   ((text(at - 1) == "*" && !endsOperand(at - 2)) || (text(at - 1) == ")" && text(at - 2) == "*")) &&
                   !isCast(at)) {
            makeInteger(
                {endOfOperand(at + 1) + 1, std::max(m_partners[at], endOfOperand(at + 1) + 1)}); // As in *(p + i).
        }
    }

    bool isAssignedAgain(std::size_t name) const
    {
        for (std::size_t at = 0; at < m_words.size(); ++at) {
            if (at != name && text(at) == text(name) && isAssignment(text(at + 1))) {
                return true;
            }
        }
        return false;
    }

    void noteVectors(std::size_t at)
    {
        const int precedence = precedenceAt(at).value_or(0);
        if (text(at) == "=" && m_pointers.contains(text(at - 1)) && !isDereference(at - 2)) {
            const std::size_t first = isCast(at + 1) ? m_partners[at + 1] + 1 : at + 1;
            if (Shape* shape = isFree(first) ? shapeAt(first) : nullptr) {
                (text(first - 2) == "*" ? *shape : shape->pointee()).type = m_declared.at(text(at - 1));
            }
            makeInteger({endOfOperand(at + 1) + 1, std::max(rightOf(at, 0).second, endOfOperand(at + 1) + 1)});
        } else if (precedence == precedenceOf(Operator::Less) || precedence == precedenceOf(Operator::Equal)) {
            const Range both{leftOf(at, precedence).first, rightOf(at, precedence).second};
            makeVector(both, kindOf(both).lanes);
        } else if (isAssignment(text(at))) {
            Range left = leftOf(at, 0);
            left.first = m_declared.contains(text(at - 1)) && isName(at - 1) ? at - 1 : left.first;
            const Range right = rightOf(at, 0);
            const auto declared = m_declared.find(text(left.first));
            const bool isCopied = text(at) == "=" && right.second == endOfOperand(right.first) &&
                                  declared != m_declared.end() && left.first + 1 == at;
            if (Shape* source = isCopied ? shapeAt(afterSigns(right.first)) : nullptr;
                source && (m_types.at(declared->second).lanes == 0 || (m_unknownTypes.contains(declared->second) &&
                                                                       !m_shapes[declared->second].members.empty()))) {
                source->type = declared->second;
            } else if (!isOneOf(text(at), {"*=", "/="})) {
                makeVector(right, kindOf(left).lanes);
            }
            makeVector(left, kindOf(right).lanes);
        } else if (precedence == precedenceOf(Operator::Add)) {
            const Range sum{leftOf(at, precedence).first, rightOf(at, precedence - 1).second};
            makeVector(sum, kindOf(sum).lanes);
        } else if (const auto swizzle =
                       text(at - 1) == ")" && text(at) == "." ? swizzleNamed(text(at + 1)) : std::nullopt;
                   swizzle && !endsOperand(m_partners[at - 1] - 1) && text(m_partners[at - 1] - 1) != ")" &&
                   text(m_partners[at - 1] + 1) != "*") {
            makeVector({m_partners[at - 1] + 1, at - 1}, swizzle->second);
        }
    }

    std::vector<std::string> parameterTypesOf(const std::string& name, std::size_t count) const
    {
        const std::string width = widthIn(name) > 1 ? std::to_string(widthIn(name)) : "";
        if (name.starts_with("read_image")) {
            return count == 3 ? std::vector<std::string>{"image2d_t", "sampler_t", "int2"}
                              : std::vector<std::string>{"image2d_t", "int2"};
        }
        if (name.starts_with("write_image")) {
            return {"write_only image2d_t", "int2",
                    name.ends_with('f')    ? "float4"
                    : name.ends_with("ui") ? "uint4"
                                           : "int4"};
        }
        if (name.starts_with("vload") || name.starts_with("vstore")) {
            const std::vector<std::string> all{"float" + width, "int",
                                               name.find("half") == std::string::npos ? "float*" : "half*"};
            return {all.begin() + (name[1] == 'l' ? 1 : 0), all.end()};
        }
        if (name.starts_with("convert_") || name.starts_with("as_")) {
            return {(name.starts_with("as_float")    ? "uint"
                     : name.starts_with("as_double") ? "ulong"
                                                     : std::string(nameOf(m_usual))) +
                    width};
        }
        if (name.starts_with("tex")) {
            return {"cudaTextureObject_t", name.ends_with("fetch") ? "int" : ""};
        }
        static const std::map<std::string, std::vector<std::string>> others{
            {"mad24", {"int", "int", "int"}}, {"mul24", {"int", "int"}},
            {"ldexp", {"", "int"}},           {"pown", {"", "int"}},
            {"rootn", {"", "int"}},           {"select", {"", "", "int"}},
            {"frexp", {"", "int*"}},          {"atomicAdd", {"float*"}}};
        return others.contains(name)                   ? others.at(name)
               : m_known.parameterTypes.contains(name) ? m_known.parameterTypes.at(name)
                                                       : std::vector<std::string>();
    }

    void noteArguments(std::size_t at)
    {
        const std::size_t open = text(at + 1) == "<" && isType(at + 2) ? at + 4 : at + 1;
        if (word(at).kind != Word::Kind::Name || text(open) != "(") {
            return;
        }
        std::vector<Range> arguments;
        for (std::size_t before = open; before < m_partners[open] && text(before) != ")";
             before = arguments.back().second) {
            arguments.push_back(rightOf(before, 0));
        }
        if (const Builtin* function = findBuiltin(text(at));
            function && function->crossesLanes() && !m_known.parameterTypes.contains(text(at))) {
            const unsigned lanes = kindOf({open + 1, m_partners[open]}).lanes;
            const std::size_t equals = leftOf(at, 0).first - 1;
            const unsigned wanted = function->outputs.front().wholeVector && isAssignment(text(equals))
                                        ? kindOfOperand(equals - 1).lanes
                                        : 1;
            makeVector({open + 1, m_partners[open]}, lanes > 1 ? lanes : wanted > 1 ? wanted : 4);
        }
        const std::vector<std::string> types = parameterTypesOf(text(at), arguments.size());
        for (std::size_t i = 0; i < std::min(types.size(), arguments.size()); ++i) {
            const auto [first, end] = arguments[i];
            const std::string& type = types[i];
            const auto number = m_types.find(type);
            const bool takesAddress = text(first) == "&" && type.ends_with('*');
            Shape* shape = shapeAt(first + (takesAddress ? 1 : 0));
            if (number != m_types.end() && number->second.lanes > 0 && type != "cudaTextureObject_t") {
                if (!isFloating(number->second.scalar)) {
                    makeInteger(arguments[i]);
                }
                makeVector(arguments[i], number->second.lanes);
            } else if (shape && type.ends_with('*')) {
                (takesAddress ? *shape : shape->pointee()).type = trimmed(type.substr(0, type.size() - 1));
                makeInteger({std::min(endOfOperand(first) + 1, end), end});
            } else if (shape && !type.empty() && endOfOperand(first) == end) {
                shape->type = type;
            }
        }
    }

    /// Members that name lanes are those of a struct, unless only a vector would do.
    static void settleVectors(Shape& shape)
    {
        if (shape.element) {
            settleVectors(*shape.element);
        }
        unsigned lanes = 0;
        bool needsVector = shape.isUsedWhole;
        for (auto& [name, member] : shape.members) {
            settleVectors(member);
            const auto swizzle = swizzleNamed(name);
            if (!swizzle || member.element) {
                lanes = 1;
                break;
            }
            lanes = std::max(lanes, swizzle->second);
            needsVector = needsVector || name.size() > 1;
        }
        shape.lanes = needsVector && shape.lanes == 1 ? std::max(lanes, 1U) : shape.lanes;
    }

    std::string declaration(const Shape& shape, const std::string& declarator, const std::string& path,
                            ScalarType floating)
    {
        if (shape.element) {
            return declaration(*shape.element, "*" + declarator, path, floating);
        }
        std::string type = !m_chosen.contains(path)           ? shape.type
                           : laneTypeNamed(m_chosen.at(path)) ? m_chosen.at(path)
                                                              : "int";
        if (type.empty() && shape.lanes == 1 && !shape.members.empty()) {
            std::string members;
            for (const auto& [name, member] : shape.members) {
                members += declaration(member, name, fmt::format("{}.{}", path, name), m_usual) + "; ";
            }
            m_found.types += fmt::format("struct ulpscope_struct{} {{ {}}};\n", ++m_structs, members);
            return fmt::format("struct ulpscope_struct{} {}", m_structs, declarator);
        }
        const bool isInteger = shape.isInteger || std::ranges::any_of(shape.members, [](const auto& member) {
                                   return member.second.isInteger;
                               });
        type = type.empty() ? NumberType{isInteger ? ScalarType::Int : floating, shape.lanes}.name() : type;
        if (laneTypeNamed(type) || type == "__half") {
            m_found.inferred[path] = type == "__half" ? "half" : type;
        }
        return type + " " + declarator;
    }

    const std::vector<Word>& m_words;
    const std::set<std::string>& m_names;
    const KnownNames& m_known;
    std::map<std::string, NumberType> m_types;
    ScalarType m_usual;
    const std::map<std::string, std::string>& m_chosen;
    std::vector<std::size_t> m_partners; ///< Of brackets.
    std::set<std::string> m_unknownTypes;
    std::set<std::string> m_pointers;              ///< Among the declared names.
    std::map<std::string, std::string> m_declared; ///< Variables and functions, each with the name of its type.
    std::map<std::string, Shape> m_shapes;
    int m_structs = 0;
    FreeNames m_found;
};

} // namespace

FreeNames inferFreeNames(const std::vector<Word>& words, const std::set<std::string>& names, const KnownNames& known,
                         ScalarType usual, const std::map<std::string, std::string>& chosen)
{
    return Inference(words, names, known, usual, chosen).run();
}

} // namespace ulpscope::lowering
