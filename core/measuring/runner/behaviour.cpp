#include "core/measuring/runner/behaviour.h"

#include "core/math/formula/parser.h"
#include "core/math/reference/ieee.h"
#include "core/math/spec/flag_names.h"
#include "core/records/probe/input_set.h"

namespace ulpscope {
namespace {

using Topic = Observation::Topic;
using Behaviour = Observation::Behaviour;

constexpr std::array formulaTexts{"x * y", "x + y", "x / y", "sqrt(x)", "x * y + z"};
enum Operation : std::uint8_t { Multiply, Add, Divide, Root, MultiplyAdd };

class Observer {
public:
    Observer(Backend& backend, ScalarType type, FpConfig config)
        : m_backend(backend), m_type(type), m_format(formatOf(type)), m_config(config)
    {
        std::vector<Kernel> kernels;
        for (std::size_t i = 0; i < formulaTexts.size(); ++i) {
            m_formulas[i] = parseFormula(formulaTexts[i], type);
            kernels.push_back({&m_formulas[i]});
        }
        m_backend.expect(kernels);
    }
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    ~Observer() { m_backend.expect({}); }

    Observation subnormalInputs()
    {
        const Wide half = m_format.smallestNormal / 2;
        return subnormals(Topic::SubnormalInputs, {{"*", at(Multiply, {half, 4}) != 0},
                                                   {"+", at(Add, {half, 2 * half}) != 2 * half},
                                                   {"/", at(Divide, {half, 0.25L}) != 0},
                                                   {"sqrt", at(Root, {half}) != 0}});
    }

    Observation subnormalResults()
    {
        const Wide least = m_format.smallestNormal;
        return subnormals(Topic::SubnormalResults, {{"*", at(Multiply, {least, 0.5L}) != 0},
                                                    {"+", at(Add, {1.5L * least, -least}) != 0},
                                                    {"/", at(Divide, {least, 2}) != 0}});
    }

    Observation fusing()
    {
        const bool isFused = at(MultiplyAdd, {1 + epsilon(), 1 - epsilon(), -1}) != 0 ||
                             at(MultiplyAdd, {64 + 64 * epsilon(), 64 - 64 * epsilon(), -4096}) != 0;
        return {m_type, Topic::Fusing, m_config.has(FpFeature::Fma) ? Behaviour::HasFma : Behaviour::NoFma,
                isFused ? Behaviour::Fused : Behaviour::NotFused};
    }

    Observation rounding()
    {
        const bool up = at(Add, {1, 0.75L * epsilon()}) > 1;
        const bool down = at(Add, {-1, -0.75L * epsilon()}) < -1;
        const bool tiesAway = at(Add, {1, epsilon() / 2}) > 1;
        const Behaviour measured = up && down ? (tiesAway ? Behaviour::NearestAway : Behaviour::NearestEven)
                                   : up       ? Behaviour::Upward
                                   : down     ? Behaviour::Downward
                                              : Behaviour::TowardZero;
        const Behaviour claimed =
            m_config.has(FpFeature::RoundToNearest) ? Behaviour::NearestEven : Behaviour::TowardZero;
        return {m_type, Topic::Rounding, claimed, measured, measured != claimed};
    }

    Observation correctRounding(Operation operation, const OptionSet& options)
    {
        const Formula& formula = m_formulas[operation];
        const Range range = Range::parse("1:4", m_type);
        const Table inputs =
            generateInputs({{{"x", range}, {"y", range}}, 16384, Spacing::Patterns}, formula, Width(1));
        const Column results = m_backend.run({&formula, Width(1), options}, inputs).results.values.front();
        const Column expected = ieeeResults(lower(formula, Width(1)), inputs).front();
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < results.size(); ++i) {
            wrong += results[i] == expected[i] ? 0 : 1;
        }
        const bool isPromised = m_type == ScalarType::Double || !options.flags().empty();
        const Topic topic = options.flags().empty()
                                ? (operation == Divide ? Topic::Divide : Topic::SquareRoot)
                                : (operation == Divide ? Topic::DivideWithOption : Topic::SquareRootWithOption);
        return {.type = m_type,
                .topic = topic,
                .claimed = isPromised                                   ? Behaviour::CorrectlyRounded
                           : m_config.has(FpFeature::CorrectDivideSqrt) ? Behaviour::CorrectOnRequest
                                                                        : Behaviour::NoClaim,
                .measured = wrong == 0 ? Behaviour::CorrectlyRounded : Behaviour::NotCorrectlyRounded,
                .contradictsClaim = isPromised && wrong > 0,
                .samples = results.size(),
                .misrounded = wrong};
    }

private:
    Wide epsilon() const { return m_format.smallestSubnormal / m_format.smallestNormal; }

    Wide at(Operation operation, std::initializer_list<Wide> arguments)
    {
        Table inputs;
        for (const Wide argument : arguments) {
            inputs.emplace_back(m_type).append(Scalar::rounded(m_type, argument));
        }
        return m_backend.run({&m_formulas[operation]}, inputs).results.values[0][0].value();
    }

    Observation subnormals(Topic topic, const std::vector<std::pair<std::string, bool>>& keptBy) const
    {
        std::vector<std::string> flushing;
        for (const auto& [operation, isKept] : keptBy) {
            if (!isKept) {
                flushing.push_back(operation);
            }
        }
        const bool isClaimed = m_config.has(FpFeature::Subnormals);
        const Behaviour measured = flushing.empty()                   ? Behaviour::KeptByArithmetic
                                   : flushing.size() == keptBy.size() ? Behaviour::Flushed
                                                                      : Behaviour::FlushedBySome;
        return {m_type,
                topic,
                isClaimed ? Behaviour::Kept : Behaviour::MayBeFlushed,
                measured,
                isClaimed && !flushing.empty(),
                flushing};
    }

    Backend& m_backend;
    ScalarType m_type;
    FloatFormat m_format;
    FpConfig m_config;
    std::array<Formula, formulaTexts.size()> m_formulas;
};

} // namespace

std::vector<Observation> observeBehaviour(const Device& device, Backend& backend)
{
    std::vector<Observation> observations;
    for (const ScalarType type : floatingTypes) {
        if (!device.has(type)) {
            continue;
        }
        const FpConfig config = device.claims.types.at(type);
        try {
            Observer observer(backend, type, config);
            observations.insert(observations.end(),
                                {observer.subnormalInputs(), observer.subnormalResults(), observer.fusing(),
                                 observer.rounding(), observer.correctRounding(Divide, {}),
                                 observer.correctRounding(Root, {})});
            if (type == ScalarType::Float && config.has(FpFeature::CorrectDivideSqrt)) {
                const OptionSet option = OptionSet::parse(opencl_flags::correctDivideSqrt);
                observations.insert(observations.end(),
                                    {observer.correctRounding(Divide, option), observer.correctRounding(Root, option)});
            }
        } catch (const DeviceFailure& failure) {
            observations.push_back({.type = type, .log = failure.what()});
        }
    }
    return observations;
}

} // namespace ulpscope
