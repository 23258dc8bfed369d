#include "ui/setup/option_picker.h"

#include "core/basics/base/text.h"
#include "core/results/chart/chart_words.h"
#include "ui/setup/check_list.h"
#include "ui/state/places.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>

namespace ulpscope::ui {
namespace {

/// A list of texts, each as `--options` takes it.
constexpr const char* ownSetsKey = "options/own-sets";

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
    m_remove->setObjectName("removeOptionSet");
    m_remove->setEnabled(false);
    auto* all = new QPushButton(tr("All"));
    auto* plain = new QPushButton(tr("Only “none”"));
    plain->setObjectName("noOptions");
    QLabel* meaning = noteLabel(tr("Choose a set to read what it does."));
    meaning->setObjectName("optionMeaning");
    meaning->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(m_list, &QListWidget::currentRowChanged, this, [this, meaning](int row) {
        meaning->setText(row >= 0 && row < std::ssize(m_sets) ? qt(optionsExplained(m_sets[row])) : QString());
    });
    QBoxLayout* layout = stack(*this, sideBySide({all, plain}), m_list);
    layout->addWidget(meaning);
    layout->addLayout(sideBySide({add, m_remove}));
    for (QPushButton* button : {all, plain}) {
        connect(button, &QPushButton::clicked, this, [this, ticksAll = button == all] {
            for (int row = 0; row < m_list->count(); ++row) {
                m_list->item(row)->setCheckState(ticksAll || m_sets[row].flags().empty() ? Qt::Checked : Qt::Unchecked);
            }
        });
    }

    all->setAccessibleName(tr("Tick all option sets"));
    m_remove->setAccessibleName(tr("Remove the option set"));
    rememberTicks();
    connect(add, &QPushButton::clicked, this, &OptionPicker::askForFlags);
    connect(m_remove, &QPushButton::clicked, this, &OptionPicker::removeOwnSet);
    connect(m_list, &QListWidget::itemChanged, this, &OptionPicker::changed);
    connect(m_list, &QListWidget::currentRowChanged, this,
            [this](int row) { m_remove->setEnabled(std::cmp_greater_equal(row, m_firstOwn)); });
}

void OptionPicker::rememberTicks()
{
    const auto read = [this] {
        QStringList texts;
        for (const OptionSet& set : optionSets()) {
            texts << qt(set.text());
        }
        return texts;
    };
    remember(*this, "option-sets", read, [this](const QVariant& texts) {
        m_tickedLastTime = texts.toStringList();
        for (int row = 0; row < m_list->count(); ++row) {
            m_list->item(row)->setCheckState(m_tickedLastTime.contains(qt(m_sets[row].text())) ? Qt::Checked
                                                                                               : Qt::Unchecked);
        }
    });
}

std::vector<OptionSet> OptionPicker::optionSets() const
{
    return m_list->tickedOf(m_sets);
}

void OptionPicker::offerCuda()
{
    if (std::exchange(m_offersCuda, true)) {
        return;
    }
    for (const OptionSet& set : cudaOptionSets()) {
        addSet(set, m_tickedLastTime.contains(qt(set.text())));
        m_list->item(m_list->count() - 1)->setText(tr("CUDA %1").arg(m_list->item(m_list->count() - 1)->text()));
        // They go before the user's own.
        m_list->insertItem(static_cast<int>(m_firstOwn), m_list->takeItem(m_list->count() - 1));
        std::rotate(m_sets.begin() + static_cast<std::ptrdiff_t>(m_firstOwn++), m_sets.end() - 1, m_sets.end());
    }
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
        flags->add(qt(flag.flag + "\n" + flag.explanation), {}, false)->setHidden(flag.isCudas() && !m_offersCuda);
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
    for (const OptionSet& set : std::span(m_sets).subspan(m_firstOwn)) {
        texts << qt(set.text());
    }
    settings().setValue(ownSetsKey, texts);
}

} // namespace ulpscope::ui
