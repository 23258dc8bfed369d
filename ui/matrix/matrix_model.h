#pragma once

#include "core/results/inspection/selections.h"

#include <QSortFilterProxyModel>

namespace ulpscope::ui {

/// A row for each probe, type and width; a column for each device and option set.
class MatrixModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Role : std::uint16_t {
        TintRole = Qt::UserRole, ///< A colour that only repeats what the cell's symbol says.
        DeviceRole,              ///< A column's device, by its place in the plan.
        DeviceLabelRole,
        WideTextRole, ///< A text as wide as a column's cells are likely to get.
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setRun(std::shared_ptr<const Run> run);
    /// Takes a later state of the same run.
    void updateRun(std::shared_ptr<const Run> run);
    /// A run keeps its largest errors in ULP and scaled; for any other measure, each row shows its natural one.
    void setMetric(std::optional<Metric> metric);
    void setShowsTime(bool shows);

    CellKey keyAt(int row, int column) const;
    QModelIndex indexOf(const CellKey& key) const;
    const Probe& probeAt(int row) const { return m_run->plan[m_rows[row].probe]; }
    const QString& titleAt(int row) const { return m_rows[row].title; }
    const Concern& concernAt(int row) const { return m_rows[row].concern; }
    bool hasProblem(int row) const { return m_rows[row].hasProblem; }

    /// What the symbols mean.
    static QString legend();
    /// The same at length, as a tool tip.
    static QString legendExplained();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct MatrixRow {
        ProbeId probe;
        Width width;
        QString title;
        Concern concern;
        bool hasProblem = false;
        std::vector<const Cell*> cells;
    };
    struct MatrixColumn {
        std::size_t device;
        OptionSet options;
    };

    /// Returns the first and last rows that changed.
    std::optional<std::pair<int, int>> findCells();
    void redisplay();
    Metric metricAt(int row) const;
    /// What the row's cells show, as in "ULP".
    QString measureAt(int row) const;
    QString textOf(const Cell* cell, int row) const;
    std::string toolTipOf(const Cell* cell, const CellKey& key) const;

    std::shared_ptr<const Run> m_run;
    std::vector<MatrixRow> m_rows;
    std::vector<MatrixColumn> m_columns;
    std::optional<Metric> m_metric;
    bool m_showsTime = false;
    QString m_wideText;
};

/// Chooses and orders the matrix's rows.
class MatrixFilter : public QSortFilterProxyModel {
    Q_OBJECT

public:
    struct Criteria {
        QStringList words; ///< All must be in the row's title.
        QString group;
        bool onlyProblems = false;
    };

    explicit MatrixFilter(MatrixModel& matrix);

    void setCriteria(Criteria criteria);
    void setWorstFirst(bool worstFirst);

protected:
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override;
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;

private:
    const MatrixModel& m_matrix;
    Criteria m_criteria;
};

} // namespace ulpscope::ui
