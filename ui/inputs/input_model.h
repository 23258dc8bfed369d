#pragma once

#include "core/results/inspection/drill_down.h"

#include <QAbstractTableModel>

namespace ulpscope::ui {

enum class Notation : std::uint8_t { Decimal, HexFloat, Bits };

/// A drill-down as a table: inputs, the exact value, each trace's result and error, and the IEEE value.
class InputModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setList(std::shared_ptr<const DrillDown> list);
    void setNotation(Notation notation);
    const InputRow& rowAt(int row) const { return m_list->rows[m_order[row]]; }
    /// Whether the column is that of an input which the probe holds at one value, beside others that vary.
    bool isFixed(int column) const;
    /// The headings and these rows, separated by tabs.
    QString copyText(const std::vector<int>& rows) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// By value, not by text. Column -1 restores the list's own order.
    void sort(int column, Qt::SortOrder order) override;

private:
    enum class Content : std::uint8_t { Input, Exact, Result, Error, Gap, Ieee, Line };
    struct TableColumn {
        Content content;
        QString heading;
        std::size_t part = 0; ///< Which input, or which trace.
    };

    std::string textOf(const InputRow& row, const TableColumn& column) const;
    Wide sortKeyOf(const InputRow& row, const TableColumn& column) const;

    std::shared_ptr<const DrillDown> m_list;
    std::vector<TableColumn> m_columns;
    std::vector<std::size_t> m_order;
    Notation m_notation = Notation::Decimal;
};

} // namespace ulpscope::ui
