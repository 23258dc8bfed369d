#include "tests/support/samples.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/diagnosis/explain/explain.h"
#include "core/math/formula/parser.h"

#include <QProcess>
#include <QTemporaryDir>

#include <fstream>
#include <sstream>

namespace ulpscope::testing {

std::vector<ResourceRow> dataTable(const std::string& name)
{
    std::ostringstream text;
    text << std::ifstream(ULPSCOPE_SOURCE_DIR "/tests/data/" + name).rdbuf();
    return parseTable(text.str());
}

Row rowFrom(const std::string& text, const std::vector<ScalarType>& types)
{
    Row row;
    for (const std::string& word : words(text)) {
        row.push_back(parseScalar(word, types.at(row.size())));
    }
    return row;
}

Table reportInputs(const ResourceRow& report)
{
    std::map<std::string, std::string> lanes;
    for (const std::string& input : words(report.at("inputs"))) {
        lanes[split(input, '=').front()] = split(input, '=').back();
    }
    Table table;
    const Formula formula = parseFormula(report.at("formula"), fromName<ScalarType>(report.at("type")).value());
    for (const Port& input : formula.inputs) {
        Column& column = table.emplace_back(input.type);
        for (const std::string& value : split(lanes.at(input.name), ',')) {
            column.append(parseScalar(value, input.type));
        }
    }
    return table;
}

Plan sweepPlan(const std::string& formula, const Device& device, Request request)
{
    request.entries = {{.name = formula, .formula = formula}};
    request.devices = {device};
    return planFor(request);
}

Cell onlyCell(const Plan& plan)
{
    return *measure(plan).cells.at(plan.cells().front());
}

Explanation explained(const std::string& formula, const std::string& inputs, const Device& device,
                      const std::string& options, Width width, ScalarType type)
{
    return explain(
        {InputPoint::parse(parseFormula(formula, type), width, words(inputs)), {{device, OptionSet::parse(options)}}});
}

std::pair<int, std::string> buildAndRun(const std::string& source, const std::string& file, const std::string& command)
{
    const QTemporaryDir folder;
    std::ofstream(folder.path().toStdString() + "/" + file) << source;
    QProcess shell;
    shell.setWorkingDirectory(folder.path());
    shell.setProcessChannelMode(QProcess::MergedChannels);
    shell.start("sh", {"-c", QString::fromStdString("{ " + command + " || exit 99; } && ./a.out")});
    shell.waitForFinished(-1);
    return {shell.exitCode(), shell.readAll().toStdString()};
}

std::string refusalOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

} // namespace ulpscope::testing
