#include "ui/matrix/matrix_model.h"

#include "core/basics/base/text.h"
#include "core/results/chart/chart_words.h"
#include "core/results/inspection/conversions.h"
#include "core/results/summary/badge.h"
#include "core/results/summary/wording.h"
#include "ui/widgets/look.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include <set>

namespace ulpscope::ui {
namespace {

QColor tintOf(Badge badge)
{
    using namespace colours;
    return std::array{green, QColor(), orange, vermilion, vermilion, purple}[static_cast<std::size_t>(badge)];
}

QString wideTextOf(const Plan& plan)
{
    QString widest = "✖ 8.8e-8";
    for (const Probe& probe : plan.probes) {
        const QString text = probe.formula.image                                               ? "✓ 88,888 changed"
                             : convertsToInteger(probe)                                        ? "✓ constant "
                             : probe.suite.empty() || probe.formula.type == ScalarType::Double ? "✖ 8.8e-18 "
                                                                                               : "";
        widest = text.size() > widest.size() ? text : widest;
    }
    return widest;
}

} // namespace

QString MatrixModel::legend()
{
    return qt(badgeLegend("   "));
}

QString MatrixModel::legendExplained()
{
    return tr("<p><b>fine</b>: Graded ok, or within the specification's limit.</p>") + meaningOf("unspecified") +
           meaningOf("degraded") + meaningOf("broken") + meaningOf("violates") +
           tr("<p><b>failed</b>: The kernel did not build, or the driver crashed or hung.</p>") + meaningOf("grade") +
           meaningOf("verdict");
}

void MatrixModel::setRun(std::shared_ptr<const Run> run)
{
    beginResetModel();
    m_run = std::move(run);
    const Plan& plan = m_run->plan;
    // Of several runs together, a whole row or column may be one that none of them asked for.
    std::set<std::pair<ProbeId, Width>> askedRows;
    std::set<std::pair<DeviceId, OptionSet>> askedColumns;
    if (plan.only) {
        for (const CellKey& key : *plan.only) {
            askedRows.emplace(key.probe, key.width);
            askedColumns.insert({key.device, key.options});
        }
    }
    m_columns.clear();
    for (std::size_t device = 0; device < plan.devices.size(); ++device) {
        for (const OptionSet& options : plan.optionSetsFor(plan.devices[device])) {
            if (!plan.only || askedColumns.contains({plan.devices[device].id, options})) {
                m_columns.push_back({device, options});
            }
        }
    }
    m_wideText = wideTextOf(plan);
    m_rows.clear();
    for (std::size_t probe = 0; probe < plan.probes.size(); ++probe) {
        for (const Width width : plan.widths) {
            if (!plan.only || askedRows.contains({ProbeId(probe), width})) {
                m_rows.push_back({ProbeId(probe), width, qt(probeTitle(plan.probes[probe], width))});
            }
        }
    }
    findCells();
    endResetModel();
}

void MatrixModel::updateRun(std::shared_ptr<const Run> run)
{
    const std::shared_ptr<const Run> earlier = std::exchange(m_run, std::move(run)); // Its cells are still compared.
    if (const auto rows = findCells()) {
        Q_EMIT dataChanged(index(rows->first, 0), index(rows->second, columnCount() - 1));
    }
}

std::optional<std::pair<int, int>> MatrixModel::findCells()
{
    std::optional<std::pair<int, int>> changed;
    std::vector<const Cell*> cells(m_columns.size());
    for (int row = 0; row < rowCount() && !cells.empty(); ++row) {
        for (int column = 0; column < columnCount(); ++column) {
            cells[column] = m_run->find(keyAt(row, column));
        }
        if (MatrixRow& entry = m_rows[row]; cells != entry.cells) {
            entry.cells = cells;
            entry.concern = concernOf(std::ranges::max(cells, {}, concernOf));
            entry.hasProblem = std::ranges::any_of(cells, [](const Cell* cell) {
                return cell && (cell->figures ? cell->figures->isProblem() : hasFailed(*cell));
            });
            changed = {changed ? changed->first : row, row};
        }
    }
    return changed;
}

void MatrixModel::setMetric(std::optional<Metric> metric)
{
    if (std::exchange(m_metric, metric) != metric) {
        redisplay();
    }
}

void MatrixModel::setShowsTime(bool shows)
{
    m_showsTime = shows;
    redisplay();
}

void MatrixModel::redisplay()
{
    if (rowCount() > 0 && columnCount() > 0) {
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        Q_EMIT headerDataChanged(Qt::Vertical, 0, rowCount() - 1);
    }
}

CellKey MatrixModel::keyAt(int row, int column) const
{
    return {m_rows[row].probe, m_rows[row].width, m_run->plan.devices[m_columns[column].device].id,
            m_columns[column].options};
}

QModelIndex MatrixModel::indexOf(const CellKey& key) const
{
    const auto row = std::ranges::find_if(
        m_rows, [&](const MatrixRow& each) { return each.probe == key.probe && each.width == key.width; });
    const auto column = std::ranges::find_if(m_columns, [&](const MatrixColumn& each) {
        return m_run->plan.devices[each.device].id == key.device && each.options == key.options;
    });
    return index(static_cast<int>(row - m_rows.begin()), static_cast<int>(column - m_columns.begin()));
}

int MatrixModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int MatrixModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

Metric MatrixModel::metricAt(int row) const
{
    const Probe& probe = probeAt(row);
    const bool isKept =
        m_metric == Metric::Ulp || (m_metric == Metric::Scaled && isGraded(probe.inputs, probe.formula));
    return isKept ? *m_metric : naturalMetric(probe);
}

QString MatrixModel::measureAt(int row) const
{
    const Probe& probe = probeAt(row);
    return probe.formula.image            ? "image"
           : convertsToInteger(probe)     ? "result"
           : metricAt(row) == Metric::Ulp ? "ULP"
                                          : "scaled";
}

QString MatrixModel::textOf(const Cell* cell, int row) const
{
    if (!cell || !cell->figures) {
        return !cell || cell->status == Status::Cancelled ? "…"
               : cell->status == Status::Unsupported      ? "n/a"
               : cell->status == Status::BuildFailed ? qt(symbolOf(Badge::Failed)) + " build"
                                                     : qt(symbolOf(Badge::Failed)) + " " + qt(nameOf(cell->status));
    }
    const Figures& figures = *cell->figures;
    const Badge badge = badgeOf(figures);
    const bool isScaled = metricAt(row) == Metric::Scaled;
    QString text =
        qt(symbolOf(badge)) +
        (badge == Badge::Broken && figures.verdict == Verdict::Violates ? qt(symbolOf(Badge::Violating)) : "");
    if (const std::optional<std::string> outcome = outcomeWords(probeAt(row), figures)) {
        text += " " + qt(*outcome);
    } else if (isScaled ? figures.scaledError.has_value() : figures.maxUlp.has_value()) {
        const bool isLowerBound = figures.coverage == Coverage::Searched || figures.coverage == Coverage::Partial;
        text += (isLowerBound ? " ≥" : " ") + qt(errorText(isScaled ? *figures.scaledError : figures.maxUlp->value));
    }
    return m_showsTime && figures.timePerValue ? text + "\n" + qt(nanosecondsText(*figures.timePerValue)) : text;
}

std::string MatrixModel::toolTipOf(const Cell* cell, const CellKey& key) const
{
    std::string text = cellTitle(m_run->plan, key) + "\n" +
                       (cell                        ? cellSummary(m_run->plan, *cell)
                        : m_run->plan.includes(key) ? "Not measured."
                                                    : "None of the runs asked for this.");
    if (cell && cell->figures && cell->figures->timePerValue) {
        text += "\nThe kernel takes " + nanosecondsText(*cell->figures->timePerValue) + " a value.";
    }
    const std::string substitution = substitutionWords(m_run->plan[key.device], key.options);
    return substitution.empty() ? text : text + "\n" + substitution;
}

QVariant MatrixModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Cell* cell = m_rows[index.row()].cells[index.column()];
    switch (role) {
    case Qt::DisplayRole:
        return cell || m_run->plan.includes(keyAt(index.row(), index.column())) ? textOf(cell, index.row()) : QString();
    case Qt::ToolTipRole: return explainedToolTip(toolTipOf(cell, keyAt(index.row(), index.column())));
    case Qt::AccessibleTextRole: return qt(toolTipOf(cell, keyAt(index.row(), index.column())));
    case TintRole:
        return !cell              ? QColor()
               : cell->figures    ? tintOf(badgeOf(*cell->figures))
               : hasFailed(*cell) ? tintOf(Badge::Failed)
                                  : QColor();
    default: return {};
    }
}

QVariant MatrixModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (section < 0 || section >= (orientation == Qt::Vertical ? rowCount() : columnCount())) {
        return {};
    }
    if (orientation == Qt::Vertical) {
        constexpr qsizetype longestTitle = 31;
        switch (role) {
        case Qt::DisplayRole: return shortened(titleAt(section), longestTitle) + " · " + measureAt(section);
        case Qt::ToolTipRole:
            return plainToolTip(probeAt(section).formula.text + "\n" + inputsInWords(probeAt(section)) +
                                "\nClick to chart all its cells.") +
                   termsToolTip(measureAt(section).toStdString());
        default: return {};
        }
    }
    const MatrixColumn& column = m_columns[section];
    const Device& device = m_run->plan.devices[column.device];
    const auto isReplaced = [&](const OptionSet& options) {
        return device.api == Api::Cuda && options.nearestInCuda().value_or(options) != options;
    };
    switch (role) {
    case Qt::DisplayRole: return (isReplaced(column.options) ? "≈" : "") + qt(column.options.label());
    case Qt::ToolTipRole:
        return plainToolTip(
            trimmed(optionsExplained(column.options) + "\n" + substitutionWords(device, column.options)));
    case Qt::AccessibleTextRole: return qt(device.label + ", " + column.options.text());
    case WideTextRole: return m_wideText;
    case DeviceRole: return static_cast<int>(column.device);
    case DeviceLabelRole:
        return qt(device.label) +
               (std::ranges::any_of(m_run->plan.optionSets, isReplaced) ? tr("   ≈ its nearest options") : QString());
    default: return {};
    }
}

MatrixFilter::MatrixFilter(MatrixModel& matrix) : m_matrix(matrix)
{
    setSourceModel(&matrix);
}

void MatrixFilter::setCriteria(Criteria criteria)
{
    m_criteria = std::move(criteria);
    invalidate(); // One new layout is far quicker than removing hundreds of scattered rows.
}

void MatrixFilter::setWorstFirst(bool worstFirst)
{
    sort(worstFirst ? 0 : -1);
}

bool MatrixFilter::filterAcceptsRow(int row, const QModelIndex&) const
{
    const QString group = qt(m_matrix.probeAt(row).group);
    return (!m_criteria.onlyProblems || m_matrix.hasProblem(row)) &&
           (m_criteria.group.isEmpty() || m_criteria.group == group) &&
           std::ranges::all_of(m_criteria.words, [&](const QString& word) {
               return m_matrix.titleAt(row).contains(word, Qt::CaseInsensitive);
           });
}

bool MatrixFilter::lessThan(const QModelIndex& left, const QModelIndex& right) const
{
    return m_matrix.concernAt(left.row()) > m_matrix.concernAt(right.row());
}

} // namespace ulpscope::ui
