#include "core/source/lowering/snippet_reader.h"

#include "core/basics/base/resources.h"
#include "core/source/lowering/results.h"
#include "core/source/lowering/snippet.h"
#include "core/source/snippet/outline.h"

#include <clang/AST/ASTContext.h>

#include <algorithm>
#include <fmt/core.h>

namespace ulpscope::lowering {
namespace {

bool isSurelyOpenCl(const std::string& text)
{
    return std::ranges::any_of(std::array{"convert_", "native_", "get_global_", "_image", ")(", "__global ", ".cl\""},
                               [&](const char* word) { return text.find(word) != std::string::npos; });
}

/// The likelier language first.
std::vector<Attempt> attemptsFor(const std::string& text)
{
    const std::string halves = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
    // An undeclared pointer has no address space, and so fits a helper's parameter only if that has none either.
    const std::string spaceless = halves + "#define __constant const\n#define constant const\n#define __global\n"
                                           "#define global\n#define __local\n#define local\n";
    std::vector<Attempt> attempts{{Language::OpenCl, halves},
                                  {Language::Cuda},
                                  {Language::Cuda,
                                   std::string(resourceText("kernels/cuda/vector_operators.cuh")),
                                   {},
                                   "CUDA has no operators for vectors, so they are taken to work lane by lane."},
                                  {Language::OpenCl, spaceless},
                                  {Language::OpenCl,
                                   spaceless,
                                   {"-cl-single-precision-constant"},
                                   "This compiles only where a literal such as 0.5 is a float, as on a device without "
                                   "double, so it is read that way."}};
    const std::string code = withOnlyCode(text);
    const auto mentions = [&](std::string_view word) { return code.find(word) != std::string::npos; };
    if (std::ranges::any_of(
            std::array{"__device__", "__host__", "__forceinline__", "__shared__", "Idx.", "::",    "template", "_cast<",
                       "make_float", "__f",      "__half",          "sqrtf",      "expf", "logf",  "sinf",     "cosf",
                       "tex1D",      "tex2D",    "tex3D",           "fabsf",      "powf", "fmaxf", "fminf"},
            mentions)) {
        std::rotate(attempts.begin(), attempts.begin() + 1, attempts.end() - 2);
    }
    return attempts;
}

/// Also gives the type that suits the result.
std::pair<Lowered, ScalarType> evaluated(const Snippet& snippet, bool hasWholeVectors, std::map<std::string, int> fixed)
{
    const clang::ASTContext& context = snippet.function().getASTContext();
    TermPool terms(fixed);
    Memory memory(context, terms, hasWholeVectors);
    Evaluator evaluator(context, terms, memory, snippet.faultyFunctions());
    Lowered lowered = snippet.description();
    for (const auto& [name, value] : fixed) {
        lowered.inferredTypes[name] = std::to_string(value);
        lowered.assumptions.push_back(
            fmt::format("{} is fixed at {}, so that a loop over an array can be unrolled.", name, value));
    }
    std::optional<Evaluator::Outcome> outcome;
    try {
        outcome = evaluator.run(snippet.function(), snippet.hasStatements());
        const ScalarType type = writeFormula(*outcome, terms, memory, lowered);
        return {lowered, type};
    } catch (const NeedsLanes&) {
        return evaluated(snippet, false, fixed);
    } catch (const Refusal& refusal) {
        if (refusal.needsFixedLength && !evaluator.loopBounds().empty()) {
            // As for the only work-item of a launch.
            constexpr int usualLength = 8;
            for (const Term* bound : evaluator.loopBounds()) {
                const bool isPosition =
                    bound->name.find("_id(") != std::string::npos || bound->name.find("Idx.") != std::string::npos;
                fixed[bound->name] = !bound->isThreadIndex ? usualLength : isPosition ? 0 : 1;
            }
            return evaluated(snippet, hasWholeVectors, fixed);
        }
        throw snippet.errorAt(outcome ? clang::SourceLocation() : evaluator.location(), refusal.problem);
    }
}

} // namespace

Lowered lowerSnippet(const LoweringRequest& request)
{
    std::map<std::string, int> fixed;
    for (const auto& [name, type] : request.choices.types) {
        if (const auto value = fixedValueIn(type)) {
            fixed[name] = *value;
        }
    }
    std::optional<CompileError> failure;
    std::optional<Language> failedLanguage;
    const std::vector<Attempt> attempts = attemptsFor(request.text);
    for (const Attempt& attempt : attempts) {
        std::optional<Snippet> snippet;
        try {
            snippet.emplace(request, attempt);
        } catch (const CompileError& error) {
            // The language that gets further is the likelier.
            const auto reach = [](const CompileError& own) {
                return std::pair(own.errors().front().where.line, own.errors().front().column);
            };
            const bool isOtherLanguage =
                (attempts.front().language == Language::Cuda || isSurelyOpenCl(request.text)) &&
                attempt.language != attempts.front().language;
            // A later attempt in one language is more lenient, so its error is the real obstacle.
            if (!failure || attempt.language == failedLanguage ||
                (!isOtherLanguage && reach(error) > reach(*failure))) {
                failure = error;
                failedLanguage = attempt.language;
            }
            continue;
        }
        const auto [lowered, type] = evaluated(*snippet, true, fixed);
        return request.isTypeChosen || type == request.type
                   ? lowered
                   : lowerSnippet({request.text, type, true, request.choices, request.folder});
    }
    throw CompileError(*failure);
}

} // namespace ulpscope::lowering
