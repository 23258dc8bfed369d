#pragma once

#include "ui/state/comparison.h"

#include <QAbstractTableModel>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QTableView;

namespace ulpscope::ui {

/// A row for each function, and a column for each device and set of flags. Sets that give the same bits for every
/// function share a column.
class MatrixModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum class Figure : std::uint8_t { Scaled, Ulp, Time };

    struct Layout {
        std::shared_ptr<const Run> run;
        std::vector<FunctionId> rows;
        std::vector<std::pair<DeviceId, std::vector<OptionSet>>> columns;

        static Layout of(std::shared_ptr<const Run> run, bool onlyProblems);
    };

    void show(Layout layout, Figure figure, const std::array<CellKey, 2>& sides);
    FunctionId functionAt(int row) const { return m_layout.rows.at(row); }
    Side sideAt(int column) const
    {
        return {m_layout.columns.at(column).first, m_layout.columns.at(column).second.front()};
    }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString textOf(const Cell& cell) const;

    Layout m_layout;
    Figure m_figure = Figure::Ulp;
    std::array<CellKey, 2> m_sides;
};

/// Every device and set of flags that the work has measured. A click makes one A.
class MatrixPane : public QWidget {
    Q_OBJECT

public:
    explicit MatrixPane(Comparison& comparison);

Q_SIGNALS:
    void functionChosen();

private:
    void showEvent(QShowEvent* event) override;
    void refresh();
    void choose(int column, std::optional<int> row);
    void measureAll();

    Comparison& m_comparison;
    MatrixModel m_model;
    QComboBox* m_figure;
    QCheckBox* m_onlyProblems;
    QTableView* m_view;
    LatestJob m_laying;
};

} // namespace ulpscope::ui
