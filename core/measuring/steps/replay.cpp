#include "core/measuring/steps/replay.h"

#include <algorithm>
#include <set>

namespace ulpscope {
namespace {

/// Each costs a kernel to build.
constexpr std::size_t mostLoneKernels = 48;
/// In steps worked out, over all the ways of fusing that are tried.
constexpr std::size_t fusingBudget = 20'000;

/// Comparisons and the like have nothing to approximate.
bool isWorthRunning(const Formula& formula, const FormulaStep& step)
{
    const Node& node = formula[step.node];
    return !step.operands.empty() &&
           (node.kind != Node::Kind::Operation || (isFloating(node.type) && !isUnary(node.operation)));
}

class Replaying {
public:
    Replaying(const Stepper& stepper, Trials& trials, const OptionSet& options)
        : m_stepper(stepper), m_trials(trials), m_options(options)
    {
    }

    bool prepare()
    {
        std::vector<InputPoint> kernels;
        std::set<const LoneOperation*> seen;
        for (std::size_t id = 0; id < m_stepper.formula().nodes.size(); ++id) {
            const FormulaStep* step = m_stepper.stepAt(NodeId(id));
            if (step && isWorthRunning(m_stepper.formula(), *step) && seen.insert(step->lone.get()).second) {
                kernels.push_back({step->lone->formula, step->lone->width});
            }
        }
        if (!m_trials.isLive() || kernels.size() > mostLoneKernels) {
            return false;
        }
        m_trials.expect(kernels, m_options);
        return true;
    }

    /// With `only`, no other step is the device's.
    ArithmeticModel onDevice(std::vector<DeviatingStep>* oddSteps = nullptr, std::optional<NodeId> only = {})
    {
        return {.standIn = [=, this](const FormulaStep& step, const InputPoint& alone) -> std::optional<Table> {
            if (!isWorthRunning(m_stepper.formula(), step) || only.value_or(step.node) != step.node) {
                return std::nullopt;
            }
            std::optional<Table> results = m_trials.attempt(alone, m_options);
            if (results && oddSteps) {
                std::vector<NodeValue> operands;
                operands.reserve(alone.values.size());
                for (const InputValue& value : alone.values) {
                    operands.emplace_back(value.lanes.begin(), value.lanes.end());
                }
                const NodeValue ieee = ieeeOf(*step.lone, operands);
                const std::optional<Row> expected = definedLanes(ieee);
                if (!expected || !sameLanes(*expected, resultLanes(alone.formula, alone.width, *results))) {
                    oddSteps->push_back({&step, alone, *results, ieee});
                }
            }
            return results;
        }};
    }

    std::optional<Row> resultWith(ArithmeticModel departures, const std::vector<Fusion>& fusions) const
    {
        departures.fusions = fusions;
        return definedLanes(m_stepper.resultOf(m_stepper.evaluate(departures)));
    }

private:
    const Stepper& m_stepper;
    Trials& m_trials;
    const OptionSet& m_options;
};

} // namespace

std::optional<std::vector<Fusion>> findFusions(const Stepper& stepper, ArithmeticModel departures, const Row& wanted)
{
    std::map<NodeId, std::vector<Fusion>> ways;
    for (const Fusion& fusion : stepper.fusions()) {
        ways[fusion.sum].push_back(fusion);
    }
    // Compilers fuse all that they can, so the search starts there: with every first product, then every last.
    const std::size_t attempts =
        std::max<std::size_t>(2, fusingBudget / stepper.formula().nodes.size() / (departures.standIn ? 16 : 1));
    for (std::size_t attempt = 0; !ways.empty() && attempt < attempts; ++attempt) {
        departures.fusions.clear();
        std::size_t rest = attempt == 0 ? 0 : attempt - 1;
        for (const auto& [sum, sides] : ways) {
            const std::size_t way = attempt == 1 ? sides.size() - 1 : rest % (sides.size() + 1);
            rest /= sides.size() + 1;
            if (way < sides.size()) {
                departures.fusions.push_back(sides[way]);
            }
        }
        if (rest > 0) {
            break;
        }
        const std::optional<Row> result = definedLanes(stepper.resultOf(stepper.evaluate(departures)));
        if (!departures.fusions.empty() && result && sameLanes(*result, wanted)) {
            return departures.fusions;
        }
    }
    return std::nullopt;
}

std::optional<Replay> replaySteps(const Stepper& stepper, Trials& trials, const OptionSet& options, const Row& wanted)
{
    Replaying replaying(stepper, trials, options);
    if (!replaying.prepare()) {
        return std::nullopt;
    }
    Replay replay;
    if (const auto plain = replaying.resultWith(replaying.onDevice(), {}); !plain || !sameLanes(*plain, wanted)) {
        replay.fusions = findFusions(stepper, replaying.onDevice(), wanted).value_or(std::vector<Fusion>());
    }
    replay.result = replaying.resultWith(replaying.onDevice(&replay.oddSteps), replay.fusions);

    // A step matters by how near it comes to the result when it is the only one to depart.
    constexpr std::size_t mostRanked = 16;
    std::map<NodeId, Wide> distances;
    for (const DeviatingStep& odd : std::span(replay.oddSteps).first(std::min(mostRanked, replay.oddSteps.size()))) {
        const auto alone = replaying.resultWith(replaying.onDevice(nullptr, odd.step->node), replay.fusions);
        if (alone) {
            distances[odd.step->node] = sameLanes(*alone, wanted) ? -1 : distanceBetween(*alone, wanted);
        }
    }
    std::ranges::stable_sort(replay.oddSteps, {}, [&](const DeviatingStep& odd) {
        return distances.contains(odd.step->node) ? distances.at(odd.step->node) : Wide{INFINITY};
    });
    return replay;
}

Wide distanceBetween(std::span<const Scalar> first, std::span<const Scalar> second)
{
    Wide largest = 0;
    for (std::size_t lane = 0; lane < first.size(); ++lane) {
        const Wide gap = std::fabs(first[lane].value() - second[lane].value());
        largest = std::max<Wide>(largest, sameResult(first[lane], second[lane]) ? 0 : std::isnan(gap) ? INFINITY : gap);
    }
    return largest;
}

} // namespace ulpscope
