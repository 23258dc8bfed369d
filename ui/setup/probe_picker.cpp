#include "ui/setup/probe_picker.h"

#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/text.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <QTreeWidget>

namespace ulpscope::ui {
namespace {

template <typename Value>
std::vector<Value> tickedValues(const std::vector<std::pair<QCheckBox*, Value>>& boxes)
{
    std::vector<Value> values;
    for (const auto& [box, value] : boxes) {
        if (box->isChecked()) {
            values.push_back(value);
        }
    }
    return values;
}

/// Hides what neither matches nor lies in a group that does, and returns whether anything in the branch is left.
bool filterBranch(QTreeWidgetItem& branch, const QString& wanted, bool isInMatch)
{
    bool showsAny = false;
    for (int index = 0; index < branch.childCount(); ++index) {
        QTreeWidgetItem& item = *branch.child(index);
        const bool shows =
            item.childCount() == 0
                ? isInMatch || item.text(0).contains(wanted, Qt::CaseInsensitive)
                : filterBranch(item, wanted, isInMatch || item.text(0).startsWith(wanted, Qt::CaseInsensitive));
        item.setHidden(!shows);
        item.setExpanded(!wanted.isEmpty() || item.checkState(0) != Qt::Unchecked);
        showsAny = showsAny || shows;
    }
    return showsAny;
}

} // namespace

ProbePicker::ProbePicker() : m_tree(new QTreeWidget)
{
    QLineEdit* search = searchField("probeSearch", tr("Search"));
    connect(search, &QLineEdit::textChanged, this, &ProbePicker::filter);
    search->setAccessibleName(tr("Search the probes"));
    QBoxLayout* controls = sideBySide({search});
    for (const bool ticks : {true, false}) {
        auto* button = new QToolButton;
        button->setObjectName(ticks ? "allProbes" : "noProbes");
        button->setText(ticks ? tr("All") : tr("None"));
        button->setToolTip(ticks ? tr("Ticks every probe that the search shows.") : tr("Unticks every probe."));
        button->setAccessibleName(ticks ? tr("Tick all probes") : tr("Untick all probes"));
        connect(button, &QToolButton::clicked, this, [this, ticks] { tickShown(ticks); });
        controls->addWidget(button);
    }
    fillTree();
    rememberTicks();

    constexpr int columns = 3;
    auto* grid = new QGridLayout;
    grid->setSpacing(2);
    grid->addWidget(plainLabel(tr("Type")), 0, 0);
    for (int place = 0; const ScalarType type : floatingTypes) {
        m_types.emplace_back(addBox("type", qt(nameOf(type)), type == ScalarType::Float), type);
        grid->addWidget(m_types.back().first, 0, 1 + place++);
    }
    QLabel* widths = plainLabel(tr("Width"));
    widths->setToolTip(tr("How many lanes a vector has: 4 is float4. A driver may use other code for each width."));
    grid->addWidget(widths, 1, 0);
    for (int place = 0; const Width width : allWidths) {
        m_widths.emplace_back(addBox("width", QString::number(width.value), width.value == 1), width);
        grid->addWidget(m_widths.back().first, 1 + place / columns, 1 + place % columns);
        ++place;
    }
    stack(*this, controls, m_tree)->addLayout(grid);
}

QCheckBox* ProbePicker::addBox(const QString& kind, const QString& text, bool isTicked)
{
    auto* box = new QCheckBox(text);
    box->setObjectName("probes in " + text);
    box->setAccessibleName(kind + " " + text);
    box->setChecked(isTicked);
    remember(*box, kind + "-" + text);
    connect(box, &QCheckBox::toggled, this, &ProbePicker::changed);
    return box;
}

void ProbePicker::fillTree()
{
    m_tree->setObjectName("probes");
    m_tree->setAccessibleName(tr("Probes"));
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(14);
    const auto branchIn = [](QTreeWidgetItem* parent, const QString& text) {
        auto* branch = new QTreeWidgetItem(parent, {text});
        branch->setFlags(branch->flags() | Qt::ItemIsAutoTristate);
        return branch;
    };
    for (const Suite& suite : suites()) {
        const bool isFirst = &suite == &suites().front();
        // The built-ins' groups are known by name. Any other suite is one branch, so that one tick chooses it.
        const QString name = qt(suite.name);
        QTreeWidgetItem* root = isFirst || name == "builtins"
                                    ? m_tree->invisibleRootItem()
                                    : branchIn(m_tree->invisibleRootItem(), name.left(1).toUpper() + name.mid(1));
        std::map<std::string, QTreeWidgetItem*> groups;
        for (const CatalogueEntry& entry : suite.entries) {
            QTreeWidgetItem*& group = groups[entry.group];
            if (!group) {
                group = branchIn(root, qt(entry.group));
                group->setExpanded(isFirst);
            }
            auto* item = new QTreeWidgetItem(group, {qt(entry.name)});
            item->setToolTip(0, plainToolTip(entry.formula));
            item->setCheckState(0, isFirst ? Qt::Checked : Qt::Unchecked);
            m_entries.emplace_back(item, &entry);
        }
    }
    connect(m_tree, &QTreeWidget::itemChanged, this, &ProbePicker::changed);
}

void ProbePicker::rememberTicks()
{
    const auto keyOf = [](const CatalogueEntry& entry) { return qt(entry.group + "/" + entry.name); };
    const auto read = [this, keyOf] {
        QStringList keys;
        for (const auto& [item, entry] : m_entries) {
            if (item->checkState(0) == Qt::Checked) {
                keys << keyOf(*entry);
            }
        }
        return keys;
    };
    remember(*this, "probes", read, [this, keyOf](const QVariant& stored) {
        const QStringList keys = stored.toStringList();
        const QSet<QString> ticked(keys.begin(), keys.end());
        for (const auto& [item, entry] : m_entries) {
            item->setCheckState(0, ticked.contains(keyOf(*entry)) ? Qt::Checked : Qt::Unchecked);
        }
        filter({});
    });
}

void ProbePicker::filter(const QString& text)
{
    filterBranch(*m_tree->invisibleRootItem(), text.trimmed(), false);
}

void ProbePicker::tickShown(bool isTicked)
{
    for (const auto& [item, entry] : m_entries) {
        if (!isTicked || !item->isHidden()) {
            item->setCheckState(0, isTicked ? Qt::Checked : Qt::Unchecked);
        }
    }
}

std::vector<CatalogueEntry> ProbePicker::entries() const
{
    std::vector<CatalogueEntry> ticked;
    for (const auto& [item, entry] : m_entries) {
        if (item->checkState(0) == Qt::Checked) {
            ticked.push_back(*entry);
        }
    }
    return ticked;
}

std::vector<ScalarType> ProbePicker::types() const
{
    return tickedValues(m_types);
}

std::vector<Width> ProbePicker::widths() const
{
    return tickedValues(m_widths);
}

} // namespace ulpscope::ui
