#include "core/source/decoder/builtin_calls.h"

#include "core/math/formula/builtin.h"
#include "core/math/formula/cuda_names.h"

#include <fmt/core.h>

namespace ulpscope::interpreter {
namespace {

/// OpenCL's name for one of CUDA's functions or LLVM's intrinsics, where it has one.
std::string openClNameOf(const BuiltinCall& call, Language language)
{
    static const std::map<std::string, std::string> synonyms{{"llvm.memcpy", "memcpy"},
                                                             {"llvm.memmove", "memcpy"},
                                                             {"llvm.memset", "memset"},
                                                             {"llvm.maxnum", "fmax"},
                                                             {"llvm.minnum", "fmin"},
                                                             {"llvm.ctpop", "popcount"},
                                                             {"llvm.ctlz", "clz"},
                                                             {"llvm.cttz", "ctz"},
                                                             {"llvm.trap", "__trap"},
                                                             {"llvm.nearbyint", "rint"},
                                                             {"nearbyint", "rint"},
                                                             {"nearbyintf", "rint"},
                                                             {"scalbn", "ldexp"},
                                                             {"scalbnf", "ldexp"},
                                                             {"fdividef", "native_divide"},
                                                             {"__frsqrt_rn", "rsqrt"},
                                                             {"__sincosf", "sincos"},
                                                             {"__powf", "powr"},
                                                             {"labs", "abs"},
                                                             {"llabs", "abs"},
                                                             {"nanf", "nan"},
                                                             {"__popc", "popcount"},
                                                             {"__popcll", "popcount"},
                                                             {"__clz", "clz"},
                                                             {"__clzll", "clz"},
                                                             {"__ffs", "ffs"},
                                                             {"__ffsll", "ffs"},
                                                             {"__brev", "brev"},
                                                             {"__mulhi", "mul_hi"},
                                                             {"__umulhi", "mul_hi"}};
    if (const auto synonym = synonyms.find(call.name); synonym != synonyms.end()) {
        return synonym->second;
    }
    if (call.name.starts_with("llvm.") && findBuiltin(call.name.substr(5))) {
        return call.name.substr(5);
    }
    if (language != Language::Cuda || call.operands.empty() || !isFloating(call.operands[0].type)) {
        return call.name;
    }
    if (call.name == "min" || call.name == "max" || call.name == "abs") {
        return "f" + call.name;
    }
    const Builtin* builtin = builtinSpelledInCuda(call.name);
    return builtin ? builtin->name : call.name;
}

} // namespace

ScalarType BuiltinCall::typeOf(std::size_t operand) const
{
    const ScalarType type = operands[operand].type;
    const bool lacksSign = operand < spellings.size() && spellings[operand].starts_with("unsigned");
    return lacksSign && !isFloating(type) ? unsignedOfSameSize(type) : type;
}

Lanes emitBuiltin(Emitter& out, BuiltinCall call)
{
    const std::string spelled = call.name;
    call.name = openClNameOf(call, out.program.language);
    for (const auto family : {emitCooperation, emitMemoryAccess, emitArithmetic}) {
        if (std::optional<Lanes> result = family(out, call)) {
            result->resize(call.resultLanes);
            return *result;
        }
    }
    throw Obstacle(fmt::format("The interpreter does not have the function {}.", spelled));
}

} // namespace ulpscope::interpreter
