#pragma once

#include "core/results/inspection/comparison.h"
#include "ui/state/comparison.h"

#include <QAbstractItemModel>

namespace ulpscope::ui {

/// The work's functions in groups, ranked by how much A and B differ, followed by the rest of the catalogue.
class FunctionModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Name, Share, Gap, Columns };

    struct Item {
        QString title;
        QString searchText;
        std::optional<FunctionId> function;
        const CatalogueEntry* entry = nullptr; ///< For one that is not in the work yet.
        std::optional<std::size_t> answer;     ///< A saved answer, by its place in the run.
        std::optional<std::size_t> change;     ///< A change between two runs, by its place in the diff.
    };

    explicit FunctionModel(Comparison& comparison);

    void setFilter(const QString& words);
    /// Null for a group.
    const Item* itemAt(const QModelIndex& index) const;
    /// Of the answer or the function that is on show.
    QModelIndex indexOf(const SavedWork& state) const;
    /// Whether a group holds anything that was measured or saved.
    bool hasResults(int group) const { return m_groups[group].hasResults; }
    /// Whether there are several functions, and A and B have been tried on each.
    bool isComplete() const;
    bool isBusy() const { return m_comparing.isBusy(); }

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

Q_SIGNALS:
    /// The functions are in a new order, with this one first.
    void ranked(ulpscope::ui::FunctionId first);

private:
    struct Group {
        QString title;
        std::vector<Item> items;
        bool hasResults = false;
    };
    /// A's and B's cells of one function. Either may be null.
    struct Pair {
        std::array<std::shared_ptr<const Cell>, 2> cells;
        std::optional<Difference> difference;

        const Figures* figuresOf(std::size_t side) const
        {
            return cells[side] && cells[side]->figures ? &*cells[side]->figures : nullptr;
        }
        bool violates() const;
        bool isPending() const { return !difference && figuresOf(0) && figuresOf(1); }
    };

    void compare();
    void regroup();
    std::vector<Group> groupsOfWork() const;
    QString textOf(const Pair& pair, int column) const;
    bool isAlarming(const Item& item) const;

    Comparison& m_comparison;
    QStringList m_filter;
    std::vector<Group> m_groups;
    std::map<FunctionId, Pair> m_pairs;
    std::map<FunctionId, std::size_t> m_ranks; ///< Kept while someone steps through the list, so that rows stay put.
    std::size_t m_answerCount = 0;
    bool m_hasPairs = true; ///< Without any, the list shows A's error in place of the gap.
    bool m_needsRanking = true;
    bool m_isOutdated = false;
    LatestJob m_comparing;
};

} // namespace ulpscope::ui
