#include "core/results/report/explanation_document.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/diagnosis/explain/explain.h"
#include "core/measuring/steps/wording.h"
#include "core/results/chart/drift_chart.h"
#include "core/results/summary/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpscope {
namespace {

using Face = Document::Face;
using Tone = Document::Tone;

/// A value that all lanes share is held once.
template <typename Value>
const Value& inLane(const std::vector<Value>& values, std::size_t lane)
{
    return values[lane < values.size() ? lane : 0];
}

std::string offText(std::optional<double> error, ScalarType type)
{
    return !error ? "" : isFloating(type) ? errorText(*error) + " ULP" : fmt::format("{:.3g}", *error);
}

std::string offText(std::optional<Ulps> error, ScalarType type)
{
    return error ? offText(error->value, type) : "";
}

std::size_t mostTellingLane(const Explanation& explanation)
{
    std::size_t telling = 0;
    double worst = -1;
    for (const DeviceAnswer& answer : explanation.answers) {
        for (std::size_t lane = 0; lane < answer.results.size(); ++lane) {
            const std::optional<Scalar>& ieee = inLane(explanation.result, lane).ieee;
            const bool differs = ieee && !sameResult(*ieee, answer.results[lane]);
            const double error =
                lane < answer.errors.size() && answer.errors[lane] ? answer.errors[lane]->value : INFINITY;
            if (differs && error > worst) {
                worst = error;
                telling = lane;
            }
        }
    }
    return telling;
}

/// The one that the explanation's own remedy speaks of.
std::size_t mostTellingAnswer(const std::vector<DeviceAnswer>& answers)
{
    return std::ranges::max_element(answers, {},
                                    [](const DeviceAnswer& answer) {
                                        return std::tuple(
                                            std::ranges::any_of(answer.remedies, &TriedRemedy::isRecommended),
                                            !answer.remedies.empty(), answer.cause != Cause::None);
                                    }) -
           answers.begin();
}

class Writer {
public:
    Writer(const Explanation& explanation, const ExplanationPart& part)
        : m_explanation(explanation),
          m_lane(part.lane.value_or(mostTellingLane(explanation))),
          m_answer(part.answer.value_or(mostTellingAnswer(explanation.answers)))
    {
    }

    Document write() &&
    {
        addVerdict();
        addResults();
        addHazards();
        addCauses();
        addRemedies();
        addSteps();
        m_page.heading("Out of reach");
        m_page.note(std::string(outOfReach));
        return std::move(m_page);
    }

private:
    std::string nameOf(const DeviceAnswer& answer) const
    {
        return subjectName(m_explanation[answer.device], answer.options);
    }

    ScalarType resultType() const { return m_explanation.point.formula.outputs.front().type; }

    void addVerdict()
    {
        const std::vector<DeviceAnswer>& answers = m_explanation.answers;
        const bool violates = std::ranges::count(answers, Verdict::Violates, &DeviceAnswer::verdict) > 0;
        const bool isClean =
            m_explanation.hazards.empty() && std::ranges::all_of(answers, [](const DeviceAnswer& answer) {
                return answer.cause == Cause::None && answer.status == Status::Ok;
            });
        const std::optional<ObservedValue>& seen = m_explanation.observed;
        m_page.banner(violates                                 ? Tone::Bad
                      : isClean && (!seen || seen->isRounding) ? Tone::Good
                                                               : Tone::Warning,
                      {{m_explanation.sentence}, {m_explanation.remedy, Face::Bold}});
    }

    void addResults()
    {
        const InputPoint& point = m_explanation.point;
        m_page.heading("The result at " + point.text());
        if (point.width.value > 1) {
            Document::Fields lanes{{"The figures are those of lane", Face::Quiet}};
            for (std::size_t lane = 0; lane < point.width.value; ++lane) {
                lanes.push_back({std::to_string(lane), Face::Bold,
                                 lane == m_lane ? std::nullopt : std::optional(Link{Link::Target::Lane, lane})});
            }
            m_page.paragraph(lanes);
        }
        const LaneValue& result = inLane(m_explanation.result, m_lane);
        std::vector<Document::TableRow> rows;
        if (result.intended) {
            rows.push_back({{{"Intended"},
                             {*result.intended, Face::Number},
                             {},
                             {},
                             {"From the decimals as typed.", Face::Quiet}}});
        }
        rows.push_back({{{"Exact"},
                         {result.exact.value_or("no real value"), Face::Number},
                         {},
                         {},
                         {"From the values that the kernel holds.", Face::Quiet}}});
        rows.push_back({{{"Strict IEEE"},
                         {result.ieee ? decimalText(*result.ieee) : "left open", Face::Number},
                         {result.ieee ? bitsText(*result.ieee) : "", Face::Code},
                         {offText(result.error, resultType()), Face::Number},
                         {"Each step correctly rounded, and nothing fused.", Face::Quiet}}});
        for (const DeviceAnswer& answer : m_explanation.answers) {
            rows.push_back(resultRow(answer));
        }
        m_page.table({"", "Value", "Bits", "Error", ""}, rows);
    }

    Document::TableRow resultRow(const DeviceAnswer& answer) const
    {
        const bool violates = answer.verdict == Verdict::Violates;
        const Tone tone = violates ? Tone::Bad : answer.cause == Cause::None ? Tone::Plain : Tone::Warning;
        const std::string remark =
            trimmed(trimmed((violates ? "Violates the specification. " : "") + answer.reason + " " + answer.message) +
                    " " + launchSizesInWords(answer));
        if (answer.results.empty()) {
            return {{{nameOf(answer), Face::Number},
                     {answer.status == Status::Ok ? "no result" : std::string(ulpscope::nameOf(answer.status))},
                     {},
                     {},
                     {remark}},
                    tone};
        }
        const Scalar value = inLane(answer.results, m_lane);
        return {{{nameOf(answer), Face::Number},
                 {decimalText(value), Face::Number},
                 {bitsText(value), Face::Code},
                 {answer.errors.empty() ? "" : offText(inLane(answer.errors, m_lane), resultType()), Face::Number},
                 {remark}},
                tone};
    }

    void addHazards()
    {
        m_page.heading("Why IEEE arithmetic differs from what was meant");
        for (const HazardFound& found : m_explanation.hazards) {
            m_page.paragraph({{fmt::format("{}:", ulpscope::nameOf(found.hazard)), Face::Bold}, {found.sentence}});
        }
        if (m_explanation.hazards.empty()) {
            m_page.note("No hazard was found: there is only ordinary rounding.");
        }
    }

    void addCauses()
    {
        m_page.heading("Why a device differs from IEEE arithmetic");
        std::vector<std::string> strict;
        for (const DeviceAnswer& answer : m_explanation.answers) {
            if (answer.cause != Cause::None) {
                m_page.paragraph({{nameOf(answer) + ","},
                                  {fmt::format("{}:", ulpscope::nameOf(answer.cause)), Face::Bold},
                                  {answer.evidence}});
            } else if (!answer.results.empty()) {
                strict.push_back(nameOf(answer));
            }
        }
        if (!strict.empty()) {
            m_page.note(fmt::format("{} {} not differ.", listInWords(strict), strict.size() == 1 ? "does" : "do"));
        } else if (m_explanation.answers.empty()) {
            m_page.note("No device was asked.");
        }
    }

    void addRemedies()
    {
        const std::vector<DeviceAnswer>& answers = m_explanation.answers;
        if (answers.empty() || answers[m_answer].remedies.empty()) {
            return;
        }
        Document::Fields others{{"Also measured on:", Face::Quiet}};
        for (std::size_t other = 0; other < answers.size(); ++other) {
            if (other != m_answer && !answers[other].remedies.empty()) {
                others.push_back({nameOf(answers[other]), Face::Text, Link{Link::Target::DeviceAnswer, other}});
                others.push_back({"·", Face::Quiet});
            }
        }
        others.pop_back();
        m_page.heading("Remedies, as measured on " + nameOf(answers[m_answer]));
        const char* distance =
            m_explanation.point.width.value > 1 ? "Worst lane, from what was meant" : "From what was meant";
        m_page.table({"", "Change", "Value", distance, "", ""}, remedyRows(answers[m_answer]));
        if (!others.empty()) {
            m_page.paragraph(others);
        }
    }

    std::vector<Document::TableRow> remedyRows(const DeviceAnswer& answer) const
    {
        const auto valueOf = [&](const Row& results) {
            return results.empty() ? "no result" : decimalText(inLane(results, m_lane));
        };
        const Formula& formula = m_explanation.point.formula;
        std::vector<Document::TableRow> rows{
            {{{"As written"}, {formula.text, Face::Code}, {valueOf(answer.results), Face::Number}}}};
        for (const TriedRemedy& remedy : answer.remedies) {
            rows.push_back(
                {{{remedy.title},
                  {changeText(remedy, formula.text, answer.options), Face::Code},
                  {valueOf(remedy.results), Face::Number},
                  {offText(remedy.error, resultType()), Face::Number},
                  remedy.worseAt ? Document::Field{counterexampleInWords(m_explanation.point, *remedy.worseAt)}
                                 : Document::Field{verdictText(remedy), Face::Number}},
                 remedy.isRecommended ? Tone::Good : Tone::Plain});
            if (remedy.formula != formula.text || remedy.type != formula.type) {
                rows.back().fields.push_back({"Try it", Face::Text, Link{Link::Target::Remedy, 0, remedy.formula}});
            }
        }
        return rows;
    }

    void addSteps()
    {
        constexpr std::size_t mostSteps = 120;
        const std::vector<ExplainedStep>& steps = m_explanation.steps;
        const bool hasIntended = std::ranges::any_of(
            steps, [&](const ExplainedStep& step) { return inLane(step.lanes, m_lane).intended.has_value(); });
        std::vector<Document::TableRow> rows;
        for (const ExplainedStep& step : steps) {
            if (rows.size() == mostSteps || (steps.size() > mostSteps && step.loss.empty() && &step != &steps.back())) {
                continue;
            }
            const LaneValue& value = inLane(step.lanes, m_lane);
            Document::Fields fields{{step.text, Face::Code},
                                    {std::string(ulpscope::nameOf(step.type))},
                                    {value.exact.value_or("no real value"), Face::Number},
                                    {value.ieee ? decimalText(*value.ieee) : "left open", Face::Number},
                                    {offText(value.error, step.type), Face::Number},
                                    {step.loss.empty() ? "" : "▲ " + step.loss}};
            if (hasIntended) {
                fields.insert(fields.begin() + 2,
                              {value.intended.value_or("as exact"), value.intended ? Face::Number : Face::Quiet});
            }
            rows.push_back({std::move(fields), step.loss.empty() ? Tone::Plain : Tone::Warning});
        }
        std::vector<std::string> headings{"Step", "Type", "Exact", "Strict IEEE", "Error", ""};
        if (hasIntended) {
            headings.insert(headings.begin() + 2, "Intended");
        }
        m_page.heading("Step by step");
        m_page.table(headings, rows);
        if (rows.size() < steps.size()) {
            m_page.note(fmt::format("Of {}, only those that lose accuracy are listed.", counted(steps.size(), "step")));
        }
    }

    const Explanation& m_explanation;
    std::size_t m_lane;
    std::size_t m_answer;
    Document m_page;
};

} // namespace

Document explanationDocument(const Explanation& explanation, const ExplanationPart& part)
{
    return Writer(explanation, part).write();
}

std::string changeText(const TriedRemedy& remedy, const std::string& formula, const OptionSet& options)
{
    if (remedy.formula != formula) {
        return remedy.formula;
    }
    // Other options are named by the remedy's title.
    return remedy.options == options ? fmt::format("{} in {}", formula, nameOf(remedy.type)) : "";
}

std::string verdictText(const TriedRemedy& remedy)
{
    return remedy.isRecommended ? "✓ recommended" : remedy.isBetter ? "better" : "no better";
}

} // namespace ulpscope
