#pragma once

#include "ui/state/explorer.h"

#include <QAbstractTableModel>
#include <QTableView>
#include <QTimer>

namespace ulpscope::ui {

/// Every input of the explorer's list. Rows are certified in pages, on another thread, as they are scrolled to.
class InputModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum class Notation : std::uint8_t { Decimal, HexFloat, Bits };

    InputModel();

    void setList(std::shared_ptr<const Explorer::InputList> list);
    void setNotation(Notation notation);
    /// Null until it is made.
    const InputRow* rowAt(int row) const;
    /// The column of the inputs that this one shows, if it shows one.
    std::optional<std::size_t> inputAt(int column) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    enum class Content : std::uint8_t { Line, Input, Result, Ieee, Exact, Error, Gap };
    struct TableColumn {
        Content content;
        QString heading;
        std::size_t part = 0; ///< Which input, or which trace.
    };

    std::string textOf(const InputRow& row, const TableColumn& column) const;
    void fetchWanted();

    std::shared_ptr<const Explorer::InputList> m_list;
    std::vector<TableColumn> m_columns;
    Notation m_notation = Notation::Decimal;
    std::map<int, InputRow> m_rows;
    mutable std::optional<int> m_wantedRow;
    mutable QTimer m_fetchTimer;
    LatestJob m_fetching;
};

/// The inputs on which A and B differ, the widest gap first.
class InputTable : public QTableView {
    Q_OBJECT

public:
    explicit InputTable(Explorer& explorer);

    /// Null while there is none.
    const InputRow* currentRow() const { return m_model.rowAt(currentIndex().row()); }
    void step(int rows);
    void deselect();
    Q_INVOKABLE void copy();

Q_SIGNALS:
    /// `isByUser` is false where a new list has only selected its first row.
    void currentRowChanged(bool isByUser);

private:
    void takeList();
    void addActions();
    void fitColumns();
    void resizeEvent(QResizeEvent* event) override;

    Explorer& m_explorer;
    InputModel m_model;
    bool m_isTakingList = false;
    bool m_awaitsCurrentRow = false;
};

} // namespace ulpscope::ui
