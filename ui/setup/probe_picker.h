#pragma once

#include "core/records/probe/probe.h"

#include <QWidget>

class QCheckBox;
class QTreeWidget;
class QTreeWidgetItem;

namespace ulpscope::ui {

/// The catalogue by group, with the types and widths to measure it in.
class ProbePicker : public QWidget {
    Q_OBJECT

public:
    ProbePicker();

    std::vector<CatalogueEntry> entries() const;
    std::vector<ScalarType> types() const;
    std::vector<Width> widths() const;

Q_SIGNALS:
    void changed();

private:
    void fillTree();
    void rememberTicks();
    void filter(const QString& text);
    void tickShown(bool isTicked);
    /// `kind` is "type" or "width".
    QCheckBox* addBox(const QString& kind, const QString& text, bool isTicked);

    QTreeWidget* m_tree;
    std::vector<std::pair<QTreeWidgetItem*, const CatalogueEntry*>> m_entries;
    std::vector<std::pair<QCheckBox*, ScalarType>> m_types;
    std::vector<std::pair<QCheckBox*, Width>> m_widths;
};

} // namespace ulpscope::ui
