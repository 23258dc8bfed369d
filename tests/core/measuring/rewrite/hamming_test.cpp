#include "core/basics/base/resources.h"
#include "core/math/formula/parser.h"
#include "tests/support/registry.h"
#include "tests/support/rewrites.h"

#include <QTest>
#include <fstream>
#include <sstream>

using namespace ulpscope;
using namespace ulpscope::testing;

class HammingTest : public QObject {
    Q_OBJECT

private slots:
    void everyExerciseIsMendedInItsOwnType()
    {
        std::stringstream table;
        table << std::ifstream(ULPSCOPE_SOURCE_DIR "/tests/data/rewrites-hamming.tsv").rdbuf();
        const std::vector<ResourceRow> rows = parseTable(table.str());
        QCOMPARE(rows.size(), 28);
        for (const ResourceRow& row : rows) {
            for (const ScalarType type : {ScalarType::Float, ScalarType::Double}) {
                const Formula formula = parseFormula(row.at("formula"), type);
                const InputSet ranges = rangesOf(formula, row.at("ranges"));
                const std::vector<FoundRewrite> found = searchRewrites(formula, Width(1), ranges).rewrites;
                QVERIFY2(!found.empty(), formula.text.c_str());
                const std::string& rewrite = found.front().formula;
                QCOMPARE(parseFormula(rewrite, type).needs(ScalarType::Double, Width(2)), type == ScalarType::Double);
                const RewriteCheck check = checkRewrite(formula, rewrite, ranges, 600);
                QVERIFY2(check.before > 100 && check.after <= 16, (formula.text + " became " + rewrite).c_str());
            }
        }
    }
};

REGISTER_TEST(HammingTest)
#include "hamming_test.moc"
