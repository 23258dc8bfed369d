#include "ui/changes/change_model.h"

#include "core/results/report/diff_output.h"
#include "ui/widgets/look.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include <QGuiApplication>
#include <QPalette>

namespace ulpscope::ui {

void ChangeModel::setDiff(std::shared_ptr<const RunDiff> diff)
{
    beginResetModel();
    m_diff = std::move(diff);
    endResetModel();
}

int ChangeModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_diff ? 0 : static_cast<int>(m_diff->changes.size());
}

int ChangeModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : Columns;
}

QVariant ChangeModel::data(const QModelIndex& index, int role) const
{
    static constexpr std::array symbols{"✖ ", "✓ ", "≠ ", "− ", "+ "};
    if (!index.isValid()) {
        return {};
    }
    const CellChange& change = m_diff->changes[index.row()];
    if (role == Qt::BackgroundRole && index.column() == ChangeColumn && change.change <= Change::Better) {
        return blend(QGuiApplication::palette().base().color(),
                     change.change == Change::Worse ? colours::vermilion : colours::green, 0.3);
    }
    if (role == Qt::ToolTipRole) {
        return explainedToolTip(changeTitle(*m_diff, change) + "\n" + change.sentence);
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    switch (index.column()) {
    case ChangeColumn: return symbols[static_cast<std::size_t>(change.change)] + qt(nameOf(change.change));
    case CellColumn: return qt(changeTitle(*m_diff, change)).simplified();
    default: return qt(change.sentence).simplified();
    }
}

QVariant ChangeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{tr("Change"), tr("Cell"), tr("What changed")}.value(section)
               : QVariant();
}

} // namespace ulpscope::ui
