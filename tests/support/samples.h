#pragma once

#include "core/basics/base/resources.h"
#include "core/measuring/runner/runner.h"
#include "core/records/run/explanation.h"
#include "core/records/run/request.h"

#include <QTest>

namespace ulpscope::testing {

/// A table of tests/data.
std::vector<ResourceRow> dataTable(const std::string& name);

/// Reads values separated by spaces, one for each type.
Row rowFrom(const std::string& text, const std::vector<ScalarType>& types);

/// The inputs of a row of reports.tsv, a sample for each lane.
Table reportInputs(const ResourceRow& report);

/// A plan for one formula, as `ulpscope-cli sweep` would make it. `request` need not hold entries or devices.
Plan sweepPlan(const std::string& formula, const Device& device, Request request = {});

/// The cell of a run's only probe, device and option set.
Cell onlyCell(const Plan& plan);

/// As `ulpscope-cli eval` would explain it. `inputs` are NAME=VALUE, separated by spaces.
Explanation explained(const std::string& formula, const std::string& inputs, const Device& device,
                      const std::string& options = "none", Width width = Width(1), ScalarType type = ScalarType::Float);

/// Writes a program into a folder of its own, builds it into a.out, and runs it. Gives the exit status and all output.
std::pair<int, std::string> buildAndRun(const std::string& source, const std::string& file, const std::string& command);

/// The message of the InputError that `action` throws, or an empty string if it throws none.
std::string refusalOf(const std::function<void()>& action);

} // namespace ulpscope::testing

/// Lets a failed QCOMPARE show strings.
template <>
inline char* QTest::toString(const std::string& t)
{
    return qstrdup(t.c_str());
}

/// As QVERIFY(text contains part), showing the text when it does not.
#define VERIFY_CONTAINS(text, part)                                                                                    \
    QVERIFY2(std::string(text).find(part) != std::string::npos, std::string(text).c_str())
