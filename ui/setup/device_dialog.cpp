#include "ui/setup/device_dialog.h"

#include "core/basics/base/text.h"
#include "core/measuring/runner/runner.h"
#include "core/results/inspection/selections.h"
#include "ui/widgets/look.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QTextBrowser>

namespace ulpscope::ui {
namespace {

QString factsOf(const Device& device)
{
    std::vector<std::pair<std::string, std::string>> facts{{"Name", device.name},
                                                           {"Kind", std::string(nameOf(device.kind))},
                                                           {"Id", device.id.value},
                                                           {"Platform", device.platform},
                                                           {"Driver", device.driverVersion},
                                                           {"Version", device.apiVersion},
                                                           {"Language", device.languageVersion},
                                                           {"Note", device.note}};
    for (const ScalarType type : floatingTypes) {
        facts.emplace_back(nameOf(type), device.has(type) ? join(device.claims.types.at(type).featureNames(), ", ")
                                                          : "not supported");
    }
    QString html;
    for (const auto& [name, value] : facts) {
        if (!value.empty()) {
            html += "<tr><th align=left>" + escaped(name) + "</th><td>" + escaped(value) + "</td></tr>";
        }
    }
    return "<table cellpadding=2>" + html + "</table>";
}

QString behaviourOf(const Device& device)
{
    QString html = "<tr><th></th><th></th><th align=left>Claimed</th><th align=left>Measured</th></tr>";
    for (const Observation& seen : device.behaviour) {
        const QString warning =
            QString(" <b style='color: %1'>⚠ less than it claims</b>").arg(colours::vermilion.name());
        html += QString("<tr><td>%1</td><td>%2</td><td>%3</td><td>%4%5</td></tr>")
                    .arg(qt(nameOf(seen.type)), escaped(seen.topic), escaped(seen.claimed), escaped(seen.measured),
                         seen.contradictsClaim ? warning : QString());
    }
    return "<table cellpadding=2 width='100%'>" + html + "</table>";
}

} // namespace

DeviceDialog::DeviceDialog(const Device& device, const std::vector<Device>& installed, QWidget* parent)
    : QDialog(parent),
      m_text(new QTextBrowser),
      m_observing([this, device](const QString& message) { describe(device, message); })
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(qt(device.label));
    resize(680, 600);
    m_text->setAccessibleName(tr("Details of the device"));
    explainTermsIn(*m_text);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_text);
    layout->addWidget(buttons);

    const Device* live = installedAs(device, installed);
    describe(device,
             live ? tr("Measuring…") : tr("The run does not hold this, and the device is not on this machine."));
    if (live && device.behaviour.empty()) {
        m_observing.start(
            [plan = Plan{.devices = {*live}, .observesBehaviour = true}](const LatestJob::Context& job) {
                Device observed = plan.devices.front();
                measure(plan, {.deviceObserved = [&](const Device& update) { observed = update; }}, job.stop);
                return observed;
            },
            [this](const Device& observed) { describe(observed, tr("Nothing could be measured.")); });
    }
}

void DeviceDialog::describe(const Device& device, const QString& remark)
{
    m_text->setHtml("<h3>" + escaped(device.label) + "</h3>" + factsOf(device) + "<h3>" +
                    tr("Claims beside behaviour") + "</h3>" +
                    (device.behaviour.empty() ? remark.toHtmlEscaped() : behaviourOf(device)));
}

} // namespace ulpscope::ui
