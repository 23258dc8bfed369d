#include "ui/setup/option_picker.h"

#include "core/analysis/chart_words.h"
#include "core/base/text.h"
#include "ui/setup/check_list.h"
#include "ui/support/look.h"
#include "ui/support/text.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QSettings>

namespace ulpscope::ui {
namespace {

/// A list of texts, each as `--options` takes it.
constexpr const char* ownSetsKey = "options/own-sets";

QSettings settings()
{
    return QSettings("ulpscope", "ulpscope");
}

} // namespace

OptionPicker::OptionPicker() : m_list(new CheckList(tr("Option sets"))), m_remove(new QPushButton(tr("Remove")))
{
    m_list->setObjectName("optionSets");
    for (const OptionSet& set : standardOptionSets()) {
        addSet(set, true);
    }
    for (const QString& text : settings().value(ownSetsKey).toStringList()) {
        try {
            addSet(OptionSet::parse(text.toStdString()), false);
        } catch (const InputError& error) {
            qWarning("A stored option set is ignored. %s", error.what());
        }
    }
    auto* add = new QPushButton(tr("New set…"));
    add->setObjectName("newOptionSet");
    m_remove->setEnabled(false);
    auto* all = new QPushButton(tr("All"));
    auto* plain = new QPushButton(tr("Only “none”"));
    plain->setObjectName("noOptions");
    stack(*this, sideBySide({all, plain}), m_list)->addLayout(sideBySide({add, m_remove}));
    for (QPushButton* button : {all, plain}) {
        connect(button, &QPushButton::clicked, this, [this, ticksAll = button == all] {
            for (int row = 0; row < m_list->count(); ++row) {
                m_list->item(row)->setCheckState(ticksAll || m_sets[row].flags().empty() ? Qt::Checked : Qt::Unchecked);
            }
        });
    }

    connect(add, &QPushButton::clicked, this, &OptionPicker::askForFlags);
    connect(m_remove, &QPushButton::clicked, this, &OptionPicker::removeOwnSet);
    connect(m_list, &QListWidget::itemChanged, this, &OptionPicker::changed);
    connect(m_list, &QListWidget::currentRowChanged, this,
            [this](int row) { m_remove->setEnabled(row >= std::ssize(standardOptionSets())); });
}

std::vector<OptionSet> OptionPicker::optionSets() const
{
    return m_list->tickedOf(m_sets);
}

void OptionPicker::addSet(const OptionSet& set, bool isTicked)
{
    m_sets.push_back(set);
    m_list->add(qt(set.flags().empty() ? set.label() : set.label() + ":  " + set.text()),
                plainToolTip(optionsExplained(set)), isTicked);
}

void OptionPicker::askForFlags()
{
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("New option set"));
    dialog->resize(560, 600);
    auto* flags = new CheckList(tr("Flags"));
    flags->setObjectName("flags");
    flags->setAlternatingRowColors(true);
    for (const BuildFlag& flag : knownFlags()) {
        flags->add(qt(flag.flag + "\n" + flag.explanation), {}, false);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(plainLabel(tr("Tick the flags to build with.")));
    layout->addWidget(flags);
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, flags] {
        std::vector<std::string> ticked;
        std::ranges::transform(flags->tickedOf(knownFlags()), std::back_inserter(ticked), &BuildFlag::flag);
        addOwnSet(OptionSet::parse(join(ticked, " ")));
    });
    dialog->open();
}

void OptionPicker::addOwnSet(const OptionSet& set)
{
    const auto row = static_cast<int>(std::ranges::find(m_sets, set) - m_sets.begin());
    if (row == m_list->count()) {
        addSet(set, false);
        storeOwnSets();
    }
    m_list->item(row)->setCheckState(Qt::Checked);
    m_list->setCurrentRow(row);
}

void OptionPicker::removeOwnSet()
{
    const int row = m_list->currentRow();
    m_list->setCurrentRow(-1);
    m_sets.erase(m_sets.begin() + row);
    delete m_list->takeItem(row);
    storeOwnSets();
    Q_EMIT changed();
}

void OptionPicker::storeOwnSets() const
{
    QStringList texts;
    for (const OptionSet& set : std::span(m_sets).subspan(standardOptionSets().size())) {
        texts << qt(set.text());
    }
    settings().setValue(ownSetsKey, texts);
}

} // namespace ulpscope::ui
