#include "core/measuring/sweep/screen_source.h"

#include "core/basics/base/resources.h"
#include "core/basics/base/text.h"
#include "core/devices/backend/opencl_source.h"
#include "core/devices/backend/sweep_feed.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace ulpscope {
namespace {

using Accuracy = LibraryFunction::Accuracy;
using Shape = LibraryFunction::Shape;

std::string literal(Wide value)
{
    return openClLiteral(Scalar::rounded(ScalarType::Double, value));
}

/// Bounds on the operation at the point (x, y, z).
std::string boundsExpression(const Step& step, const LibraryFunction& function)
{
    static const std::map<std::string, std::string> whole{{"add", "bounded_sum(x, y)"},
                                                          {"subtract", "bounded_sum(x, -y)"},
                                                          {"multiply", "bounded_product(x, y)"},
                                                          {"lgamma", "bounded_lgamma(x)"}};
    static const std::map<std::string, std::string> values{{"copy", "x"},
                                                           {"negate", "-x"},
                                                           {"divide", "x / y"},
                                                           {"less", "x < y"},
                                                           {"less_equal", "x <= y"},
                                                           {"equal", "x == y"},
                                                           {"pi", "M_PI"},
                                                           {"bit_and", "(long)x & (long)y"},
                                                           {"bit_or", "(long)x | (long)y"},
                                                           {"bit_xor", "(long)x ^ (long)y"},
                                                           {"shift_left", "ldexp(x, (int)y)"},
                                                           {"shift_right", "floor(ldexp(x, -(int)y))"},
                                                           {"ldexp", "ldexp(x, convert_int_sat(y))"},
                                                           {"sinpi", "sin_pi(x)"},
                                                           {"cospi", "cos_pi(x)"},
                                                           {"tanpi", "sin_pi(x) / cos_pi(x)"}};
    const std::string& name = step.operation.value;
    if (whole.contains(name)) {
        return whole.at(name);
    }
    const std::string call =
        fmt::format("{}({})", name, std::string_view("x, y, z").substr(0, 3 * step.arguments.size() - 2));
    const std::string value = values.contains(name) ? values.at(name) : call;
    if (function.accuracy != Accuracy::Approximate) {
        return fmt::format("rounded_unless({:d}, {})", function.accuracy == Accuracy::Exact, value);
    }
    return fmt::format("quickly_widened({}, {} * TOLERANCE, {:d})", value, function.toleranceFactor(),
                       function.neverUnderflows());
}

class EstimateWriter {
public:
    /// An OpenCL function of (first, second) that bounds one output of a calculation.
    std::string function(const std::string& name, const Calculation& calculation, std::size_t output)
    {
        std::string body;
        std::vector<bool> isPoint;
        for (const Step& step : calculation.steps) {
            const bool argumentsArePoints =
                std::ranges::all_of(step.arguments, [&](StepId id) { return isPoint[id.value]; });
            const LibraryFunction* library = findLibraryFunction(step.operation);
            std::string value = expression(step, library, argumentsArePoints);
            const bool isPredicate = step.operation == operations::less || step.operation == operations::lessEqual ||
                                     step.operation == operations::equal || step.operation == operations::select ||
                                     step.operation.value == "isnan";
            const bool needsFitting = library && !isFloating(step.type) && !(isPredicate && argumentsArePoints);
            if (needsFitting) {
                value = fmt::format("as_whole({}, {}, {})", value, literal(lowestOf(step.type)),
                                    literal(highestOf(step.type) + 1));
            }
            body += fmt::format("    const Interval v{} = {};\n", isPoint.size(), value);
            isPoint.push_back(library ? argumentsArePoints && library->accuracy == Accuracy::Exact && !needsFitting
                                      : value != "unknown()");
        }
        return fmt::format("\nstatic Interval {}(double first, double second)\n{{\n{}    return v{};\n}}\n", name, body,
                           calculation.outputs[output].value);
    }

    const std::string& operationsSource() const { return m_operations; }

private:
    std::string expression(const Step& step, const LibraryFunction* library, bool argumentsArePoints)
    {
        if (step.operation == operations::input) {
            return step.input == 0 ? "point(first)" : "point(second)";
        }
        if (!library) {
            const Wide constant = step.constant.value();
            const bool fits =
                step.arguments.empty() && (static_cast<double>(constant) == constant || step.constant.isNan());
            return fits ? fmt::format("point({})", literal(constant)) : "unknown()";
        }
        std::vector<std::string> arguments(3, "0.0");
        const bool isSelect = step.operation == operations::select;
        const bool takesPoints = argumentsArePoints && !isSelect;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            arguments[i] = i < step.arguments.size()
                               ? fmt::format("v{}{}", step.arguments[i].value, takesPoints ? ".low" : "")
                           : takesPoints ? "0.0"
                                         : "point(0.0)";
        }
        if (isSelect) {
            return fmt::format("chosen({})", join(arguments, ", "));
        }
        const std::string& name = step.operation.value;
        if (m_written.insert(name).second) {
            m_operations += fillTemplate(resourceText("kernels/sweep/screen_operation.cl"),
                                         {{"NAME", name},
                                          {"BOUNDS", boundsExpression(step, *library)},
                                          {"SHAPE", std::to_string(static_cast<int>(library->shape))},
                                          {"IS_EQUALITY", step.operation == operations::equal ? "1" : "0"}});
        }
        return fmt::format("{}_{}({})", name, takesPoints ? "at" : "over", join(arguments, ", "));
    }

    std::set<std::string> m_written;
    std::string m_operations;
};

std::string estimatesSource(const ScreenTask& task)
{
    EstimateWriter writer;
    std::string functions;
    std::array<std::string, 2> undefined{"0", "0"};
    for (std::size_t output = 0; output < task.outputTypes.size(); ++output) {
        functions += writer.function(fmt::format("estimate{}", output), task.calculation, output);
        if (const auto& condition = task.undefinedInputs[output]) {
            functions += writer.function(fmt::format("undefined{}", output), *condition, 0);
            undefined[output] = fmt::format("undefined{}(first, second).low > 0", output);
        }
    }
    return writer.operationsSource() + functions +
           fillTemplate(resourceText("kernels/sweep/screen_estimates.cl"),
                        {{"LAST_OUTPUT", std::to_string(task.outputTypes.size() - 1)},
                         {"FIRST_UNDEFINED", undefined[0]},
                         {"SECOND_UNDEFINED", undefined[1]}});
}

std::string valueMacro(const std::string& name, ScalarType type)
{
    return fmt::format("#define {}(bits) {}\n", name,
                       isFloating(type)
                           ? fmt::format("of_{}(bits)", nameOf(type))
                           : fmt::format("((double)({})(bits))", type == ScalarType::Char ? "schar" : nameOf(type)));
}

/// An absent input is described as an integer that is always ordinary.
std::string inputMacros(const std::string& which, std::optional<ScalarType> type)
{
    std::array<std::string, 3> tests{type ? "1" : "0", "0", "0"};
    if (type && isFloating(*type)) {
        const auto bits = [&](Wide value) { return Scalar::rounded(*type, value).canonical().bits().value; };
        const std::string size = fmt::format("((bits) & {}u)", bits(-0.0L) - 1);
        const std::uint64_t normal = bits(formatOf(*type).smallestNormal);
        tests = {fmt::format("({0} - {1}u >= {2}u || {0} == {3}u)", size, normal, bits(INFINITY) - normal, bits(1)),
                 fmt::format("({} - 1 < {}u)", size, normal - 1),
                 fmt::format("({0} > {1}u && {0} < {2}u)", size, bits(INFINITY), bits(NAN))};
    }
    return valueMacro(which + "_INPUT_VALUE", type.value_or(ScalarType::UInt)) +
           fmt::format("#define {0}_IS_ODD(bits) {1}\n#define {0}_IS_SUBNORMAL(bits) {2}\n#define "
                       "{0}_IS_SIGNALLING(bits) {3}\n",
                       which, tests[0], tests[1], tests[2]);
}

std::string outputMacros(const std::string& which, ScalarType type, const screening::ScreenRules& rules)
{
    return valueMacro(which + "_OUTPUT_VALUE", type) +
           fmt::format("#define {0}_OUTPUT_WORD {1}\n#define {0}_OUTPUT_NAN {2}u\n", which,
                       nameOf(unsignedOfSameSize(type)), Scalar::rounded(type, NAN).canonical().bits().value) +
           fmt::format("#define {}_RULES {{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}}\n", which,
                       literal(rules.ulp_per_binade), literal(rules.smallest_ulp), literal(rules.smallest_normal),
                       literal(rules.overflows_at), literal(rules.tolerance), rules.may_flush, rules.has_limit,
                       rules.must_round, rules.prescribes_values, rules.prescribes_zero, rules.binds_sign_of_zero,
                       rules.frees_non_finite, rules.zero_depends_on_input, rules.may_select_unflushed);
}

} // namespace

std::string screenSource(const ScreenTask& task, Api api)
{
    const std::vector<ScalarType>& inputs = task.calculation.inputTypes;
    const std::string settings = fmt::format(
        "#define SCREEN_FUNCTION static\n#define ACCEPTED_DOUBT {}\n#define ACCEPTED_RELATIVE_DOUBT {}\n#define "
        "TOLERANCE {}\n"
        "#define GROUP_SIZE {}\n#define PART_SIZE {}\n#define INPUTS {}\n#define OUTPUTS {}\n#define IS_GRADED {:d}\n",
        literal(acceptedDoubtInUlp), literal(acceptedRelativeDoubt), literal(libraryTolerance<double>), screenGroupSize,
        screenPartSize, inputs.size(), task.outputTypes.size(), task.scaleFloor > 0);
    const auto file = [](const char* name) { return std::string(resourceText(fmt::format("kernels/sweep/{}", name))); };
    return settings + file(api == Api::Cuda ? "screen_dialect.cu" : "screen_dialect.cl") +
           inputMacros("FIRST", inputs.front()) +
           inputMacros("SECOND", inputs.size() > 1 ? std::optional(inputs.back()) : std::nullopt) +
           outputMacros("FIRST", task.outputTypes.front(), task.rules.front()) +
           outputMacros("SECOND", task.outputTypes.back(), task.rules.back()) + sweepInputsSource(task.domain) +
           file("interval_types.cl") + file("interval_rules.h") + file("screen_bounds.cl") + estimatesSource(task) +
           file("screen_rules.h") + file("screen_sample.h") + file("screen.cl");
}

} // namespace ulpscope
