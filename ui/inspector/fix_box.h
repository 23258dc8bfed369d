#pragma once

#include "core/results/chart/advice_chart.h"
#include "ui/inspector/fixes.h"
#include "ui/state/comparison.h"

#include <QWidget>

class QLabel;
class QMenu;
class QPushButton;
class QToolButton;

namespace ulpscope::ui {

/// The recommended fix, the way to the others, and the search for more over the function's whole range.
class FixBox : public QWidget {
    Q_OBJECT

public:
    explicit FixBox(Comparison& comparison);

    /// Its remedies are offered unless the work holds advice on the function. It may be null.
    void setExplanation(std::shared_ptr<const Explanation> explanation);
    bool isBusy() const { return m_advising.isBusy(); }
    void cancel();

private:
    void fillSearchMenu(QMenu& menu);
    void askForTolerance(std::size_t side, bool coversSuite);
    void search(std::size_t side, std::optional<Tolerance> tolerance, bool coversSuite = false);
    void refresh();
    std::string takeAdvice();
    FunctionRequest requestFor(const Fix& fix) const;
    void tryFixes(const std::vector<Fix>& fixes, std::size_t side);
    std::vector<Fix> rewrites() const;
    void showAll();
    void checkEveryInput();

    Comparison& m_comparison;
    std::shared_ptr<const Explanation> m_explanation;
    std::vector<Fix> m_fixes;
    std::size_t m_side = 0; ///< Whose they are.
    std::optional<Chart> m_errorAgainstTime;
    bool m_canCheckEveryInput = false;
    QLabel* m_heading;
    QLabel* m_title;
    QLabel* m_outcome;
    QPushButton* m_try;
    QPushButton* m_copy;
    QToolButton* m_more;
    QToolButton* m_overlay;
    QToolButton* m_check;
    QToolButton* m_search;
    LatestJob m_advising;
};

} // namespace ulpscope::ui
