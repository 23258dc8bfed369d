#pragma once

#include "core/results/compare/run_diff.h"

#include <QAbstractTableModel>

namespace ulpscope::ui {

/// A row for each cell that changed: how, which, and a sentence.
class ChangeModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { ChangeColumn, CellColumn, SentenceColumn, Columns };

    void setDiff(std::shared_ptr<const RunDiff> diff);
    const std::shared_ptr<const RunDiff>& diff() const { return m_diff; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const RunDiff> m_diff;
};

} // namespace ulpscope::ui
