#include "ui/home/device_cards.h"

#include "core/basics/base/text.h"
#include "core/measuring/runner/runner.h"
#include "core/results/inspection/selections.h"
#include "core/results/report/device_document.h"
#include "ui/home/card.h"
#include "ui/widgets/document_view.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QGridLayout>
#include <QLabel>
#include <QPointer>

namespace ulpscope::ui {
namespace {

QString descriptionOf(const Device& device)
{
    QStringList types;
    for (const ScalarType type : floatingTypes) {
        types << (device.has(type) ? qt(nameOf(type)) : QString());
    }
    types.removeAll(QString());
    const QString api =
        device.takesKernels() ? qt(device.apiVersion).section(' ', 0, 1) : QObject::tr("For comparison");
    return api + " · " + types.join(", ");
}

/// What the quick check found without flags, and whether that is a problem.
std::pair<QString, bool> quickCheckOf(const Run& run, const Device& device)
{
    std::vector<std::string> troubled;
    std::size_t measured = 0;
    for (const auto& [key, cell] : run.cells) {
        if (key.device == device.id && key.options == OptionSet() && run.plan[key.probe].suite == "quick" &&
            installedAs(run.plan[key.device], {device})) {
            measured += cell->figures ? 1 : 0;
            if (cell->figures ? cell->figures->isProblem() : hasFailed(*cell)) {
                troubled.push_back(run.plan[key.probe].name);
            }
        }
    }
    if (!troubled.empty()) {
        return {QObject::tr("▲ Problems in %1").arg(qt(listInWords(troubled))), true};
    }
    return {measured == 0 ? QString() : QObject::tr("No problems in %1").arg(qt(counted(measured, "common function"))),
            false};
}

} // namespace

DeviceCards::DeviceCards(const Machine& machine)
    : m_machine(machine),
      m_waiting(noteLabel(tr("Looking for devices…"))),
      m_observing([this](const QString& message) { showProblem(*this, message); })
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(10);
    grid->addWidget(m_waiting, 0, 0);
    connect(&machine, &Machine::discovered, this, &DeviceCards::addCards);
}

void DeviceCards::addCards()
{
    constexpr int columns = 3;
    auto* grid = static_cast<QGridLayout*>(layout());
    delete std::exchange(m_waiting, nullptr);
    const auto place = [&](Card* card) { grid->addWidget(card, grid->count() / columns, grid->count() % columns); };
    const Inventory& inventory = *m_machine.inventory();
    for (const Device& device : inventory.devices) {
        place(m_cards.emplace_back(
            new Card(qt(device.id.value), qt(device.label), descriptionOf(device), Card::Look::Plain)));
        connect(m_cards.back(), &Card::clicked, this, [this, device] { showDevice(device); });
    }
    if (!inventory.driverErrors.empty() || !inventory.advice.empty()) {
        auto* help = new Card("driverHelp", tr("Is a device missing?"),
                              tr("See which drivers failed, and what to install."), Card::Look::Plain);
        place(help);
        connect(help, &Card::clicked, this,
                [this] { showDocument(*this, tr("Drivers"), inventoryDocument(*m_machine.inventory())); });
    }
    for (int column = 0; column < columns; ++column) {
        grid->setColumnStretch(column, 1);
    }
    setQuickCheck(m_quickCheck);
}

void DeviceCards::setQuickCheck(std::shared_ptr<const Run> run)
{
    m_quickCheck = std::move(run);
    for (std::size_t index = 0; m_quickCheck && index < m_cards.size(); ++index) {
        const auto [text, isProblem] = quickCheckOf(*m_quickCheck, m_machine.inventory()->devices[index]);
        m_cards[index]->setRemark(text, isProblem);
    }
}

void DeviceCards::showDevice(const Device& device)
{
    const QPointer view = &showDocument(*this, qt(device.label), deviceDocument(device));
    m_observing.start(
        [plan = Plan{.devices = {device}, .observesBehaviour = true}](const LatestJob::Context& job) {
            Device observed = plan.devices.front();
            measure(plan, {.deviceObserved = [&](const Device& update) { observed = update; }}, job.stop);
            return deviceDocument(observed);
        },
        [view](Document observed) {
            if (view) {
                view->display(std::move(observed));
            }
        });
}

} // namespace ulpscope::ui
