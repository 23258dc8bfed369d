#include "ui/inputs/bit_fields.h"

#include "core/basics/number/scalar_text.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QFontDatabase>
#include <QPalette>

namespace ulpscope::ui {
namespace {

constexpr const char* tableTag = "<table cellspacing=0 cellpadding=1>";

class Sheet {
public:
    explicit Sheet(const QPalette& palette) : m_ground(palette.base().color()), m_ink(palette.text().color()) {}

    void addValue(const std::string& name, Scalar value, Bits marked = {})
    {
        // The last bits matter most, so 64 of them get a line of their own rather than run out of sight.
        const char* beforeBits =
            bitSize(value.type()) > 32 ? "<td></td></tr><tr><td></td><td class='code' colspan=3>" : "<td class='code'>";
        addLine(name, QString("<td>%1</td><td class='quiet code'>%2</td>%3%4</td>")
                          .arg(qt(decimalText(value)), qt(bitsText(value)), beforeBits, bitsOf(value, marked)));
    }

    void addText(const std::string& name, const std::string& text)
    {
        addLine(name, "<td colspan=3>" + escaped(text) + "</td>");
    }

    void startTable() { m_lines += QString("</table>") + tableTag; }

    QString html() const
    {
        return QString(
                   "<style>td { padding-right: 6px; white-space: pre; vertical-align: middle } .quiet { color: %1 } "
                   ".code { font-family: '%2', monospace; font-size: small }</style>")
                   .arg(blend(m_ground, m_ink, 0.68).name(),
                        QFontDatabase::systemFont(QFontDatabase::FixedFont).family()) +
               tableTag + m_lines + "</table>";
    }

private:
    void addLine(const std::string& name, const QString& cells)
    {
        constexpr qsizetype longestName = 80;
        const QString shown = shortened(qt(name), longestName);
        m_lines +=
            "<tr><td class='quiet' style='white-space: normal'>" + shown.toHtmlEscaped() + "</td>" + cells + "</tr>";
    }

    QString bitsOf(Scalar value, Bits marked) const
    {
        const int sign = bitSize(value.type()) - 1;
        const int lowestExponent = isFloating(value.type()) ? formatOf(value.type()).precision - 1 : sign + 1;
        QString html;
        for (int bit = sign; bit >= 0; --bit) {
            const QColor field = bit < lowestExponent ? colours::sky : bit == sign ? colours::purple : colours::green;
            // Reversed and bold, so that a mark shows without colour.
            const QString style =
                (marked.value >> bit & 1) != 0
                    ? QString("background: %1; color: %2; font-weight: bold").arg(m_ink.name(), m_ground.name())
                    : "background: " + blend(m_ground, field, 0.25).name();
            html += QString("<span style='%1'>%2</span>").arg(style).arg(value.bits().value >> bit & 1);
            html += isFloating(value.type()) && (bit == sign || bit == lowestExponent) ? " " : "";
        }
        return html;
    }

    QColor m_ground;
    QColor m_ink;
    QString m_lines;
};

} // namespace

Bits differingBits(const InputRow& row, std::size_t output, bool comparesPayloads)
{
    Row results;
    for (const std::optional<DeviceResult>& reading : row.readings) {
        if (reading && reading->isWritten()) {
            results.push_back(reading->results[output]);
        }
    }
    if (results.size() == 1 && row.ieee.error.outcome != Outcome::Undefined) {
        results.push_back(comparesPayloads ? row.inputs.front() : row.ieee.results[output]);
    }
    Bits differing;
    for (const Scalar result : results) {
        differing.value |= !comparesPayloads && sameResult(result, results.front())
                               ? 0
                               : result.bits().value ^ results.front().bits().value;
    }
    return differing;
}

QString bitFieldsHtml(const DrillDown& list, const InputRow& row, const QPalette& palette)
{
    Sheet sheet(palette);
    if (row.line) {
        sheet.addText("from", list.given->placeOf(*row.line));
    }
    // Inputs that never change come after the results, which then need no scrolling.
    const auto addInputs = [&](bool fixed) {
        for (std::size_t input = 0; input < row.inputs.size(); ++input) {
            if ((std::ranges::count(list.fixedInputs, input) > 0) == fixed) {
                sheet.addValue(list.inputNames[input], row.inputs[input]);
            }
        }
    };
    addInputs(false);
    for (std::size_t output = 0; output < list.outputNames.size(); ++output) {
        const Bits marked = differingBits(row, output, list.comparesPayloads);
        sheet.addText(list.outputNames.size() > 1 ? "exact " + list.outputNames[output] : "exact", row.exact[output]);
        for (std::size_t trace = 0; trace < row.readings.size(); ++trace) {
            const std::optional<DeviceResult>& reading = row.readings[trace];
            if (reading && reading->isWritten()) {
                sheet.addValue(list.traceNames[trace], reading->results[output], marked);
            } else {
                sheet.addText(list.traceNames[trace], reading ? "The kernel stored no result." : "Not kept.");
            }
        }
        if (row.ieee.error.outcome != Outcome::Undefined && !list.comparesPayloads) {
            sheet.addValue("strict IEEE", row.ieee.results[output], marked);
        }
    }
    addInputs(true);
    const auto withLanes = std::ranges::find_if(
        row.readings, [](const std::optional<DeviceResult>& reading) { return reading && !reading->lanes.empty(); });
    if (withLanes != row.readings.end()) {
        sheet.startTable();
        sheet.addText("vector", "One lane can spoil another. These ran together:");
        for (std::size_t lane = 0; const Row& inputs : (*withLanes)->lanes) {
            sheet.addText("lane " + std::to_string(lane++), rowText(inputs, decimalText) + "  (" +
                                                                rowText(inputs, bitsText) +
                                                                (inputs == row.inputs ? ")  ← this input" : ")"));
        }
    }
    return sheet.html();
}

} // namespace ulpscope::ui
