#include "core/diagnosis/explain/explain.h"

#include "core/basics/base/parallel.h"
#include "core/diagnosis/explain/observed_value.h"
#include "core/diagnosis/explain/remedy_trial.h"
#include "core/math/reference/ieee.h"
#include "core/math/spec/rules.h"
#include "core/measuring/steps/verdict.h"

#include <algorithm>

namespace ulpscope {
namespace {

/// A conversion that loses nothing and was not typed would only be in the way.
bool isListed(const Stepper& stepper, NodeId id)
{
    const Node& node = stepper.formula()[id];
    if (node.kind == Node::Kind::Promotion && id != stepper.formula().outputs.front().node) {
        return !std::ranges::equal(
            stepper.ieee()[id.value], stepper.ieee()[node.arguments.front().value],
            [](const auto& after, const auto& before) { return after && before && after->value() == before->value(); });
    }
    return !node.arguments.empty() && node.kind != Node::Kind::Variable;
}

std::vector<LaneValue> shown(const std::vector<RealValue>& lanes)
{
    std::vector<LaneValue> values(lanes.size());
    std::ranges::transform(lanes, values.begin(), &RealValue::shown);
    return values;
}

void derive(Explanation& explanation, const Stepper& stepper, const NodeReferences& references,
            const HazardSurvey& survey)
{
    const Formula& formula = stepper.formula();
    explanation.result = shown(references.result);
    explanation.hazards = survey.hazards;
    explanation.steps.clear();
    for (std::size_t i = 0; i < formula.nodes.size(); ++i) {
        if (const NodeId id(i); isListed(stepper, id)) {
            explanation.steps.push_back(
                {stepText(formula, id), formula[id].span, formula[id].type, shown(references.nodes[i]),
                 survey.losses.contains(id) ? std::optional(survey.losses.at(id)) : std::nullopt});
        }
    }
    if (explanation.observed) {
        explanation.observed = explainObserved(explanation.observed->text, stepper, references, explanation);
    }
}

class Explaining {
public:
    Explaining(const Question& question, const std::stop_token& stop)
        : m_question(question),
          m_stop(stop),
          m_point(question.point),
          m_stepper(question.point),
          m_references(NodeReferences::of(m_stepper)),
          m_hazards(HazardSurvey::of(m_stepper, m_references)),
          m_rewrites(question.point, stop)
    {
    }

    Explanation run() const
    {
        Explanation explanation;
        explanation.point = m_point;
        explanation.rules = currentRules;
        explanation.devices = devicesOf(m_question.subjects);
        explanation.answers.resize(m_question.subjects.size());
        concurrently(explanation.devices.size(), [&](std::size_t device) {
            Trials trials(explanation.devices[device], m_question, m_stop);
            for (std::size_t i = 0; i < m_question.subjects.size(); ++i) {
                if (m_question.subjects[i].device.id == trials.device().id) {
                    explanation.answers[i] = answerOf(m_question.subjects[i], trials);
                }
            }
        });
        explanation.optionSets = m_question.optionSets;
        if (!m_question.observed.empty()) {
            explanation.observed = ObservedValue{m_question.observed};
        }
        derive(explanation, m_stepper, m_references, m_hazards);
        return explanation;
    }

private:
    /// Only the result was recorded, so whatever else the formula stores is taken to be right.
    Results resultsRecordedIn(const Row& lanes) const
    {
        Results results{ieeeResults(lower(m_point.formula, m_point.width), m_point.samples())};
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            const bool crosses = m_point.formula.crossesLanes();
            results.values.at(crosses ? lane : 0).set(crosses ? 0 : lane, lanes[lane]);
        }
        results.unwritten.resize(lanes.empty() ? 1 : 0);
        return results;
    }

    DeviceAnswer answerOf(const Subject& subject, Trials& trials) const
    {
        DeviceAnswer answer{subject.device.id, subject.options};
        const bool isRecorded = !trials.isLive() && subject.recorded &&
                                (subject.recorded->empty() || subject.recorded->size() == m_references.result.size());
        Results results;
        try {
            results = isRecorded ? resultsRecordedIn(*subject.recorded) : trials.run(m_point, subject.options);
        } catch (const DeviceFailure& failure) {
            answer.status = failure.status();
            answer.message = failure.what();
            return answer;
        }
        Diagnosis diagnosis{Cause::Unwritten, {Evidence::Method::Markers}};
        if (results.unwritten.empty()) {
            answer.results = resultLanes(m_point.formula, m_point.width, results.values);
            for (std::size_t lane = 0; lane < answer.results.size(); ++lane) {
                const RealValue& value = m_references.result[lane];
                answer.errors.push_back(
                    value.isReal() ? errorInUlps(answer.results[lane], value.exact, answer.results[lane].type())
                                   : std::nullopt);
            }
            if (const auto single = trials.resultAt(m_point, subject.options, LaunchSize::One);
                single && !sameLanes(*single, answer.results)) {
                answer.singleResults = single;
            }
            if (subject.recorded && !sameLanes(*subject.recorded, answer.results)) {
                answer.recordedResults = subject.recorded;
            }
            diagnosis = diagnose(m_stepper, trials, subject.options, answer.results);
        }
        answer.cause = diagnosis.cause;
        answer.evidence = diagnosis.evidence;
        const Judgement judgement = judgeResult(m_stepper, subject.device, subject.options, results, diagnosis);
        answer.verdict = judgement.verdict;
        answer.basis = judgement.basis;
        if (m_question.triesRemedies && !m_point.formula.hasOwnKernel()) {
            answer.remedies = tryRemedies(m_stepper, m_references, m_hazards, m_rewrites, trials, answer);
        }
        return answer;
    }

    const Question& m_question;
    const std::stop_token& m_stop;
    const InputPoint& m_point;
    Stepper m_stepper;
    NodeReferences m_references;
    HazardSurvey m_hazards;
    PointRewrites m_rewrites;
};

} // namespace

Explanation explain(const Question& question, const std::stop_token& stop)
{
    if (!question.observed.empty()) {
        checkObserved(question.observed, question.point);
    }
    if (const auto reason = missingFromOpenCl(question.point.formula, question.point.width);
        reason && question.point.formula.crossesLanes()) {
        throw InputError(*reason);
    }
    return Explaining(question, stop).run();
}

void deriveFacts(Explanation& explanation)
{
    const Stepper stepper(explanation.point);
    const NodeReferences references = NodeReferences::of(stepper);
    derive(explanation, stepper, references, HazardSurvey::of(stepper, references));
}

} // namespace ulpscope
