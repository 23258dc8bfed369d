// Compiled once for each instruction set. It includes no C++ library, whose inline functions the linker could share
// with code that runs on any processor.
#include "core/math/reference/sleef_functions.h"

#include <sleef.h>

namespace ulpscope {
namespace {

#ifdef __AVX512F__
#define LIST sleefAvx512
#define SLEEF(name, accuracy) Sleef_##name##d8_##accuracy##avx512f
#define LOAD _mm512_loadu_pd
#define STORE _mm512_storeu_pd
constexpr std::size_t lanes = 8;
#else
#define LIST sleefAvx2
#define SLEEF(name, accuracy) Sleef_##name##d4_##accuracy##avx2
#define LOAD _mm256_loadu_pd
#define STORE _mm256_storeu_pd
constexpr std::size_t lanes = 4;
#endif

template <auto function>
void unary(const double* const* in, double* out, std::size_t count)
{
    for (std::size_t i = 0; i < count; i += lanes) {
        STORE(out + i, function(LOAD(in[0] + i)));
    }
}

template <auto function>
void binary(const double* const* in, double* out, std::size_t count)
{
    for (std::size_t i = 0; i < count; i += lanes) {
        STORE(out + i, function(LOAD(in[0] + i), LOAD(in[1] + i)));
    }
}

} // namespace

const VectorFunction* LIST()
{
    // Only functions that are right for every double. SLEEF's sinh, cosh, asinh, acosh, log1p, sinpi, cospi and gamma
    // are silently wrong outside a domain, so the C library computes those.
    static constexpr VectorFunction functions[] = {
        {"acos", unary<SLEEF(acos, u35)>},    {"asin", unary<SLEEF(asin, u35)>},   {"atan", unary<SLEEF(atan, u35)>},
        {"atan2", binary<SLEEF(atan2, u35)>}, {"atanh", unary<SLEEF(atanh, u10)>}, {"cbrt", unary<SLEEF(cbrt, u10)>},
        {"cos", unary<SLEEF(cos, u35)>},      {"erf", unary<SLEEF(erf, u10)>},     {"erfc", unary<SLEEF(erfc, u15)>},
        {"exp", unary<SLEEF(exp, u10)>},      {"exp10", unary<SLEEF(exp10, u10)>}, {"exp2", unary<SLEEF(exp2, u10)>},
        {"expm1", unary<SLEEF(expm1, u10)>},  {"log", unary<SLEEF(log, u35)>},     {"log10", unary<SLEEF(log10, u10)>},
        {"log2", unary<SLEEF(log2, u35)>},    {"pow", binary<SLEEF(pow, u10)>},    {"sin", unary<SLEEF(sin, u35)>},
        {"tan", unary<SLEEF(tan, u35)>},      {"tanh", unary<SLEEF(tanh, u35)>},   {nullptr, nullptr}};
    return functions;
}

} // namespace ulpscope
