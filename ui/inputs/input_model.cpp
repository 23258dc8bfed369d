#include "ui/inputs/input_model.h"

#include "core/basics/base/text.h"
#include "core/basics/number/scalar_text.h"
#include "core/results/report/csv.h"
#include "ui/widgets/look.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include <numeric>

namespace ulpscope::ui {
namespace {

/// A device's name would otherwise push the next device's results out of sight.
QString wrappedHeading(const QString& heading)
{
    constexpr qsizetype longestLine = 22;
    QString text = shortened(heading, 2 * longestLine);
    const qsizetype space = text.size() > longestLine ? text.indexOf(' ', text.size() / 2 - 2) : -1;
    return space < 0 ? text : text.replace(space, 1, '\n');
}

} // namespace

void InputModel::setList(std::shared_ptr<const DrillDown> list)
{
    beginResetModel();
    m_list = std::move(list);
    m_columns.clear();
    m_order.resize(m_list ? m_list->rows.size() : 0);
    std::iota(m_order.begin(), m_order.end(), 0);
    if (m_list) {
        if (m_list->given) {
            m_columns.push_back({Content::Line, m_list->given->isArray ? tr("index") : tr("line")});
        }
        for (std::size_t input = 0; input < m_list->inputNames.size(); ++input) {
            m_columns.push_back({Content::Input, qt(m_list->inputNames[input]), input});
        }
        for (std::size_t trace = 0; trace < m_list->traceNames.size(); ++trace) {
            m_columns.push_back({Content::Result, qt(m_list->traceNames[trace]), trace});
            m_columns.push_back(
                {Content::Error, m_list->metric == Metric::Ulp ? tr("error") : qt(nameOf(m_list->metric)), trace});
        }
        if (m_list->traceNames.size() == 2) {
            const bool givesIntegers = !m_list->rows.empty() && std::ranges::none_of(m_list->rows.front().ieee.results,
                                                                                     isFloating, &Scalar::type);
            m_columns.push_back({Content::Gap, givesIntegers ? tr("apart") : tr("ULP apart")});
        }
        m_columns.push_back({Content::Exact, tr("exact")});
        m_columns.push_back({Content::Ieee, tr("strict IEEE")});
    }
    endResetModel();
}

void InputModel::setNotation(Notation notation)
{
    m_notation = notation;
    if (rowCount() > 0) {
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

bool InputModel::isFixed(int column) const
{
    const std::vector<std::size_t>& fixed = m_list->fixedInputs;
    return m_columns[column].content == Content::Input && fixed.size() < m_list->inputNames.size() &&
           std::ranges::count(fixed, m_columns[column].part) > 0;
}

int InputModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int InputModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

std::string InputModel::textOf(const InputRow& row, const TableColumn& column) const
{
    const auto write = std::array{decimalText, hexFloatText, bitsText}[static_cast<std::size_t>(m_notation)];
    switch (column.content) {
    case Content::Input: return write(row.inputs[column.part]);
    case Content::Line: return std::to_string(row.line->value);
    case Content::Exact: return join(row.exact, ", ");
    case Content::Gap: return row.gap && row.gap->steps ? std::to_string(*row.gap->steps) : "";
    case Content::Ieee: return row.ieee.error.outcome == Outcome::Undefined ? "" : rowText(row.ieee.results, write);
    default: break;
    }
    const std::optional<DeviceResult>& reading = row.readings[column.part];
    if (column.content == Content::Error) {
        return reading ? reading->errorWords(m_list->metric) : "";
    }
    return !reading ? "not kept" : reading->isWritten() ? rowText(reading->results, write) : "no result";
}

Wide InputModel::sortKeyOf(const InputRow& row, const TableColumn& column) const
{
    const auto placeOf = [](Scalar value) { return static_cast<Wide>(value.ordinal().value); };
    switch (column.content) {
    case Content::Input: return placeOf(row.inputs[column.part]);
    case Content::Line: return row.line->value;
    case Content::Exact: {
        const Wide exact = parseReal(row.exact.front()).value_or(NAN);
        return std::isnan(exact) ? INFINITY : exact;
    }
    case Content::Gap: return !row.gap ? -1 : row.gap->steps ? static_cast<Wide>(*row.gap->steps) : INFINITY;
    case Content::Ieee: return placeOf(row.ieee.results.front());
    default: break;
    }
    const std::optional<DeviceResult>& reading = row.readings[column.part];
    if (!reading || column.content == Content::Result) {
        return reading ? placeOf(reading->results.front()) : -1;
    }
    const Amount amount = amountOf(reading->error, m_list->metric);
    return amount.value.value_or(amount.anomaly >= Anomaly::Infinite ? INFINITY : -1);
}

QVariant InputModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const InputRow& row = rowAt(index.row());
    const TableColumn& column = m_columns[index.column()];
    const bool violates = column.content == Content::Error && row.readings[column.part] &&
                          row.readings[column.part]->error.conformance == Conformance::Violates;
    switch (role) {
    case Qt::DisplayRole: return qt(textOf(row, column));
    case Qt::TextAlignmentRole: return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::ForegroundRole: return violates ? QVariant(colours::vermilion) : QVariant();
    default: return {};
    }
}

QVariant InputModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical || section < 0 || section >= columnCount()) {
        return {};
    }
    const QString& heading = m_columns[section].heading;
    if (role != Qt::ToolTipRole) {
        return role == Qt::DisplayRole ? wrappedHeading(heading) : QVariant();
    }
    switch (m_columns[section].content) {
    case Content::Error: return explainedToolTip("The " + metricTitle(m_list->metric) + " of the result on its left.");
    case Content::Gap: return explainedToolTip("How far apart the two results are; for floats, in ULP.");
    case Content::Exact: return meaningOf("exact value");
    case Content::Ieee: return meaningOf("strict IEEE");
    default: return plainToolTip(heading.toStdString());
    }
}

void InputModel::sort(int column, Qt::SortOrder order)
{
    beginResetModel();
    std::iota(m_order.begin(), m_order.end(), 0);
    if (column >= 0 && column < columnCount()) {
        std::vector<Wide> keys;
        for (const InputRow& row : m_list->rows) {
            keys.push_back((order == Qt::AscendingOrder ? 1 : -1) * sortKeyOf(row, m_columns[column]));
        }
        std::ranges::sort(m_order, {}, [&](std::size_t row) { return std::pair(keys[row], row); });
    }
    endResetModel();
}

QString InputModel::copyText(const std::vector<int>& rows) const
{
    const auto lineOf = [&](const auto& fieldOf) {
        std::vector<std::string> fields(m_columns.size());
        std::ranges::transform(m_columns, fields.begin(), fieldOf);
        return qt(join(fields, "\t") + "\n");
    };
    QString text =
        lineOf([](const TableColumn& column) { return inertText(column.heading.simplified().toStdString()); });
    for (const int row : rows) {
        text += lineOf([&](const TableColumn& column) { return textOf(rowAt(row), column); });
    }
    return text;
}

} // namespace ulpscope::ui
