#include "ui/functions/side_bar.h"

#include "core/basics/base/text.h"
#include "core/results/chart/chart_words.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace ulpscope::ui {
namespace {

QLabel* letterBadge(std::size_t side)
{
    QLabel* badge = headingLabel(letterOf(side));
    badge->setAlignment(Qt::AlignCenter);
    badge->setFixedSize(QSize(1, 1) * (badge->fontMetrics().height() + 8));
    const auto colour = [badge, side] {
        const QColor ground = QApplication::palette().base().color();
        badge->setStyleSheet(QString("background: %1; color: %2; border-radius: 4px")
                                 .arg(sideColour(side, ground).name(), ground.name()));
    };
    whenThemeChanges(*badge, colour);
    colour();
    return badge;
}

std::vector<OptionSet> optionSetsFor(const Device& device, const Plan& plan)
{
    std::vector<OptionSet> sets;
    const std::vector<OptionSet> precise{OptionSet::parse(OptionSet::contractionOff),
                                         OptionSet::parse("-cl-fp32-correctly-rounded-divide-sqrt")};
    for (const std::vector<OptionSet>& more :
         {standardOptionSets(), precise, device.api == Api::Cuda ? cudaOptionSets() : std::vector<OptionSet>(),
          plan.optionSets, ownOptionSets()}) {
        std::ranges::copy_if(more, std::back_inserter(sets),
                             [&](const OptionSet& options) { return std::ranges::count(sets, options) == 0; });
    }
    return sets;
}

} // namespace

QString flagsText(const OptionSet& options)
{
    return options.flags().empty() ? QObject::tr("No flags") : qt(options.text());
}

SideBar::SideBar(Comparison& comparison) : m_comparison(comparison)
{
    QBoxLayout* layout = sideBySide({});
    setLayout(layout);
    addSide(*layout, 0);
    auto* swap = new QToolButton;
    swap->setObjectName("swap");
    swap->setText("⇄");
    swap->setAccessibleName(tr("Swap A and B"));
    swap->setToolTip(swap->accessibleName());
    connect(swap, &QToolButton::clicked, this,
            [this] { m_comparison.setSides({m_comparison.sides()[1], m_comparison.sides()[0]}); });
    layout->addSpacing(4);
    layout->addWidget(swap);
    layout->addSpacing(4);
    addSide(*layout, 1);
    layout->addStretch();

    connect(&comparison, &Comparison::sidesChanged, this, &SideBar::listChoices);
    connect(&comparison.work(), &Work::ready, this, &SideBar::listChoices, Qt::QueuedConnection);
    connect(&comparison, &Comparison::functionChanged, this, [this] {
        if (m_devices[0]->count() != std::ssize(m_comparison.work().devices())) {
            listChoices(); // A file has brought its columns of results.
        }
    });
}

void SideBar::addSide(QBoxLayout& layout, std::size_t side)
{
    const QString letter = letterOf(side);
    QComboBox* devices = m_devices[side] = narrowChooser("device" + letter, tr("Device of %1").arg(letter), 12);
    QComboBox* flags = m_flags[side] = narrowChooser(
        "flags" + letter, tr("Build flags of %1. Pick a set, or type any flags and press Enter.").arg(letter), 12);
    devices->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    devices->setMinimumWidth(140);
    devices->setMaximumWidth(28 * fontMetrics().height());
    flags->setMaximumWidth(24 * fontMetrics().height());
    flags->setEditable(true);
    flags->setInsertPolicy(QComboBox::NoInsert);
    flags->setCompleter(nullptr);
    flags->setMaxVisibleItems(24);
    layout.addWidget(letterBadge(side));
    layout.addWidget(devices);
    layout.addWidget(flags, 1);
    connect(devices, &QComboBox::activated, this, [this, side, devices] {
        const DeviceId id(devices->currentData().toString().toStdString());
        m_comparison.setSide(
            side,
            {id, m_comparison.work().device(id)->takesKernels() ? m_comparison.sides()[side].options : OptionSet()});
    });
    connect(flags, &QComboBox::activated, this, [this, side] { takeFlags(side); });
    connect(flags->lineEdit(), &QLineEdit::editingFinished, this, [this, side] { takeFlags(side); });
}

void SideBar::takeFlags(std::size_t side)
{
    const QString text = m_flags[side]->currentText().trimmed();
    try {
        const OptionSet options = text == flagsText({}) ? OptionSet() : OptionSet::parse(text.toStdString());
        if (m_flags[side]->findText(flagsText(options)) < 0) {
            addOwnOptionSet(options);
        }
        if (options != m_comparison.sides()[side].options) {
            m_comparison.setSide(side, {m_comparison.sides()[side].device, options});
        }
    } catch (const InputError& error) {
        listChoices();
        showProblem(*this, qt(error.what()));
    }
}

void SideBar::listChoices()
{
    const Work& work = m_comparison.work();
    const std::vector<Device> all = work.devices();
    for (std::size_t side = 0; side < m_devices.size(); ++side) {
        const Side& chosen = m_comparison.sides()[side];
        QComboBox& devices = *m_devices[side];
        QComboBox& flags = *m_flags[side];
        const QSignalBlocker quiet(flags.lineEdit());
        devices.clear();
        flags.clear();
        for (const Device& device : all) {
            const bool isRecording = device.api != Api::Recorded && !installedAs(device, work.machine().devices());
            devices.addItem(isRecording ? tr("Recorded: %1").arg(qt(device.label)) : qt(device.label),
                            qt(device.id.value));
            if (device.id != chosen.device) {
                continue;
            }
            devices.setCurrentIndex(devices.count() - 1);
            flags.setEnabled(device.takesKernels());
            // A recording has only the flags that it was made with.
            for (const OptionSet& options :
                 isRecording ? work.run()->plan.optionSets : optionSetsFor(device, work.run()->plan)) {
                flags.addItem(flagsText(options));
                flags.setItemData(
                    flags.count() - 1,
                    plainToolTip(trimmed(optionsExplained(options) + "\n" + substitutionWords(device, options))),
                    Qt::ToolTipRole);
            }
        }
        flags.setCurrentIndex(flags.findText(flagsText(chosen.options)));
        flags.setEditText(flagsText(chosen.options));
        flags.lineEdit()->setCursorPosition(0);
        for (const QComboBox* box : {&devices, &flags}) {
            box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 24);
        }
    }
}

} // namespace ulpscope::ui
