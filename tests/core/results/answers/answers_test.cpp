#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/diagnosis/advice/advise.h"
#include "core/diagnosis/explain/drift.h"
#include "core/math/formula/parser.h"
#include "core/results/answers/advice/advice_words.h"
#include "core/results/answers/answer_kinds.h"
#include "core/results/answers/drift/drift_document.h"
#include "core/results/answers/explanation/explanation_words.h"
#include "core/results/report/repeat_commands.h"
#include "core/results/store/run_file.h"
#include "tests/support/drivers.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QTemporaryDir>
#include <SQLiteCpp/SQLiteCpp.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

using Json = nlohmann::json;

InputPoint pointAt(const std::string& formula, const std::string& inputs, unsigned width = 1,
                   ScalarType type = ScalarType::Float)
{
    return InputPoint::parse(parseFormula(formula, type), Width(width), words(inputs));
}

/// As it is in a file of format 2, read without the code under test.
Json oldAnswer(const std::string& file, const char* kind)
{
    SQLite::Database database(ULPSCOPE_SOURCE_DIR "/" + file);
    return Json::parse(database.execAndGet("SELECT json FROM header").getString()).at(kind).at(0);
}

template <typename Kind>
Kind restored(const AnswerKind& kind, const Json& stored)
{
    return dynamic_cast<const Kind&>(*kind.restore(stored, {Plan(), {}}));
}

template <typename Kind>
Kind savedAndOpened(const Kind& answer)
{
    const QTemporaryDir folder;
    const std::string file = folder.filePath("answer.ulprun").toStdString();
    saveRun({.answers = {std::make_shared<const Kind>(answer)}}, file);
    return *loadRun(file).answersOf<Kind>().at(0);
}

/// Paragraphs are left for the terminal to wrap.
std::size_t widestTableLine(const Document& document)
{
    Document tables;
    for (const Document::Block& block : document.blocks()) {
        if (const auto* grid = std::get_if<Document::Grid>(&block)) {
            tables.add(*grid);
        }
    }
    std::size_t widest = 0;
    for (const std::string& line : split(textOf(tables), '\n')) {
        widest = std::max<std::size_t>(widest, QString::fromStdString(line).size());
    }
    return widest;
}

} // namespace

class AnswersTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { m_pocl = installedDevice("pocl").value(); }

    void anExplanationIsStoredAsFacts()
    {
        const Environment fault = plant("exp(", "1.001f * exp(");
        // Unfused, or the planted product would join the subtraction.
        const std::vector unfused{OptionSet::parse("fp-contract-off")};
        const Explanation found =
            explain({pointAt("exp(x) - 1.0f", "x=1e-3"), subjectsOf({faultyDevice()}, unfused), "7"});
        const Explanation opened = savedAndOpened(found);
        const DeviceAnswer& answer = opened.answers.at(0);
        QCOMPARE(answer.verdict, Verdict::Violates);
        QCOMPARE(answer.basis.kind, VerdictBasis::Kind::GuiltyStep);
        QCOMPARE(answer.basis.operation.value().point.values.at(0).lanes.at(0).value(), 1e-3F);
        QCOMPARE(answer.evidence.method, Evidence::Method::Steps);
        const StepResult& step = answer.evidence.step.value();
        QCOMPARE(step.step, "exp(x)");
        QCOMPARE(step.ieee.value().at(0).value(), std::exp(1e-3F));
        QVERIFY(std::fabs(step.results.at(0).value() - 1.001 * std::exp(1e-3)) < 1e-6);
        QCOMPARE(std::ranges::count(answer.remedies, std::optional(RemedyId("expm1")), &TriedRemedy::id), 1);
        QCOMPARE(opened.hazards.at(0).hazard, Hazard::Cancellation);
        QCOMPARE(opened.observed.value().origin, Origin::Unknown);
        QCOMPARE(textOf(answerDocument(opened)), textOf(answerDocument(found)));

        const std::string stored = kindOf(found).stored(found).dump();
        for (const std::string& sentence : {conclusionOf(found), reasonOf(found, answer), evidenceOf(found, answer),
                                            sentenceOf(found.hazards.at(0)), sentenceOf(*found.observed)}) {
            QVERIFY2(stored.find(sentence) == std::string::npos, sentence.c_str());
        }
    }

    void aWrongSecondOutputIsStillTheReasonAfterSaving()
    {
        const Environment fault = plant("frexp(", "frexp(2.0f * ");
        const Explanation opened = savedAndOpened(explained("frexp(x, &e)", "x=12", faultyDevice()));
        const DeviceAnswer& answer = opened.answers.at(0);
        QCOMPARE(answer.verdict, Verdict::Violates);
        QCOMPARE(lanesText(answer.basis.operation.value().outputs.at(0)), "(0.75, 5)");
        VERIFY_CONTAINS(reasonOf(opened, answer), "0x00000005");
    }

    void aDriftAndAdviceKeepTheirRequests()
    {
        // The third product does not fit an int.
        const Drift drift = savedAndOpened(measureDrift({pointAt("(float)(int)(x * 1024.0f)", "x=1024"), {"x"}, 9}));
        QCOMPARE(drift.ieee.values.size(), 2U);
        QCOMPARE(drift.repetitions, 9U);

        const Plan plan = sweepPlan("sqrt(x)", hostDevice(),
                                    {.types = {ScalarType::Double}, .widths = {Width(4)}, .inputs = {{"1:8"}, 60}});
        const AdviceRequest request = savedAndOpened(*advise({plan}).answersOf<Advice>().at(0)).request;
        QCOMPARE(request.formula, "sqrt(x)");
        QVERIFY(request.types == std::vector{ScalarType::Double} && request.width == Width(4));
        QVERIFY((request.inputs == InputChoices{{"1:8"}, 60}));
    }

    void format2KeepsItsSentences()
    {
        const std::string file = "tests/data/format-2-answers.ulprun";
        const Run run = loadRun(ULPSCOPE_SOURCE_DIR "/" + file);
        const Explanation explanation = savedAndOpened(*run.answersOf<Explanation>().at(0));
        const Json old = oldAnswer(file, "explanations");
        QVERIFY(old["sentence"] == conclusionOf(explanation) && old["remedy"] == remedyOf(explanation));
        QVERIFY(old["observed"]["sentence"] == sentenceOf(explanation.observed.value()));
        QCOMPARE(explanation.steps.size(), old["steps"].size());
        const DeviceAnswer& answer = explanation.answers.at(0);
        QVERIFY(old["answers"][0]["reason"] == reasonOf(explanation, answer));
        QVERIFY(old["answers"][0]["evidence"] == evidenceOf(explanation, answer));
        QVERIFY(old["answers"][0]["remedies"][0]["title"] ==
                remedyTitle(answer.remedies.at(0), explanation[answer.device]));

        const Drift drift = savedAndOpened(*run.answersOf<Drift>().at(0));
        QVERIFY(oldAnswer(file, "drifts")["sentence"] == conclusionOf(drift));
        QCOMPARE(drift.followedInput().name, "x");
        QCOMPARE(drift.repetitions, 60U);

        const Advice advice = savedAndOpened(*run.answersOf<Advice>().at(0));
        QVERIFY(oldAnswer(file, "advice")["results"][0]["sentence"] == conclusionOf(advice, advice.results.at(0)));
        QVERIFY(oldAnswer(file, "advice")["subject"] == subjectOf(advice));
    }

    void format2AdviceKeepsACommand()
    {
        VERIFY_CONTAINS(repeatCommands(loadRun(ULPSCOPE_SOURCE_DIR "/tests/data/format-2-rows.ulprun")).at(2),
                        "advise 'exp(x)-1' --tolerance 0.0001");
        Json old = oldAnswer("tests/data/format-2-advice.ulprun", "advice");
        VERIFY_CONTAINS(join(adviceKind().command(restored<Advice>(adviceKind(), old)), " "),
                        "--suite quick --probe gelu");
        old["subject"] = "the builtins suite";
        VERIFY_CONTAINS(join(adviceKind().command(restored<Advice>(adviceKind(), old)), " "),
                        "--suite builtins --tolerance");
    }

    void anOldAccusationIsWithdrawn()
    {
        const Json old = oldAnswer("tests/data/format-2-accusing.ulprun", "explanations");
        QVERIFY(old["answers"][0]["verdict"] == "violates");
        const auto explanation = restored<Explanation>(explanationKind(), old);
        QCOMPARE(explanation.answers.at(0).verdict, Verdict::Unspecified);
        QVERIFY(textOf(answerDocument(explanation)).find("violates") == std::string::npos);
    }

    void anOldConclusionOnAnObservedValueIsReplacedIfWrong()
    {
        // The result in half, which format 2 ruled out as rounding.
        Json old = oldAnswer("tests/data/format-2-answers.ulprun", "explanations");
        old["observed"]["text"] = "1.29297";
        const auto explanation = restored<Explanation>(explanationKind(), old);
        QCOMPARE(explanation.observed.value().origin, Origin::NarrowerType);
        QVERIFY(conclusionOf(explanation).starts_with("Rounding can account for 1.29297"));
    }

    void anOldRemedyThatMissesTheToleranceIsNotRecommended()
    {
        Json old = oldAnswer("tests/data/format-2-advice.ulprun", "advice");
        QVERIFY(restored<Advice>(adviceKind(), old).results.at(0).remedies.at(0).isRecommended);
        old["tolerance"]["limit"] = old["results"][0]["remedies"][0]["error"].get<double>() / 2;
        const auto advice = restored<Advice>(adviceKind(), old);
        QVERIFY(!advice.results.at(0).remedies.at(0).isRecommended);
        QVERIFY(conclusionOf(advice, advice.results.at(0)).find("erfc") == std::string::npos);
    }

    void anOldRemedyNamesRealBuildSettings()
    {
        const Json old = oldAnswer("tests/data/format-2-rows.ulprun", "explanations");
        QVERIFY(old["answers"][0]["remedies"][0]["title"] == "Build with fp-contract-off");
        const std::string text = textOf(answerDocument(restored<Explanation>(explanationKind(), old)));
        VERIFY_CONTAINS(text, "#pragma OPENCL FP_CONTRACT OFF");
        QVERIFY(text.find("fp-contract-off") == std::string::npos);
    }

    void clearsOnlyDriversThatRan()
    {
        const auto clears = [](const Device& device, const std::string& observed) {
            return clearsDrivers(explain({pointAt("x * y", "x=2 y=3"), subjectsOf({device}, {}), observed}));
        };
        QVERIFY(clears(m_pocl, ""));
        QVERIFY(!clears(m_pocl, "7"));
        QVERIFY(!clears(hostDevice(), ""));
    }

    void theTerminalShowsEveryLaneAndDeviceIn120Columns()
    {
        Device absent = m_pocl;
        absent.id = DeviceId("absent");
        absent.library.clear();
        const Explanation explanation =
            explain({pointAt("(exp(x * 0.123456789) - 1.0) / (sqrt(variance + 0.00001) + 1.0)",
                             "x=1e-9,3e-9,5e-9,7e-9 variance=0.37", 4, ScalarType::Double),
                     subjectsOf({m_pocl, absent}, {OptionSet(), OptionSet::parse("legacy")})});
        const std::string text = textOf(answerDocument(explanation));
        for (const DeviceAnswer& answer : explanation.answers) {
            QCOMPARE(answer.remedies.empty(), answer.device == absent.id);
            VERIFY_CONTAINS(text, answer.message);
            for (const Scalar lane : answer.results) {
                VERIFY_CONTAINS(text, bitsText(lane));
            }
            for (const TriedRemedy& remedy : answer.remedies) {
                VERIFY_CONTAINS(text, decimalText(remedy.results.back()));
            }
        }
        QVERIFY2(widestTableLine(answerDocument(explanation)) <= 120, text.c_str());
        for (const char* example : {"normalisation", "gelu-legacy-options", "truncation"}) {
            const Document page =
                answersDocument(loadRun(fmt::format(ULPSCOPE_SOURCE_DIR "/resources/examples/{}.ulprun", example)));
            QVERIFY2(widestTableLine(page) <= 120, textOf(page).c_str());
        }
    }

private:
    Device m_pocl;
};

REGISTER_TEST(AnswersTest)
#include "answers_test.moc"
