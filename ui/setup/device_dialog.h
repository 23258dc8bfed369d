#pragma once

#include "core/records/run/device.h"
#include "ui/state/latest_job.h"

#include <QDialog>

class QTextBrowser;

namespace ulpscope::ui {

/// A device's versions and types, and what it claims beside what it does.
class DeviceDialog : public QDialog {
    Q_OBJECT

public:
    /// Measures the behaviour, if it is not known yet and the device is installed.
    DeviceDialog(const Device& device, const std::vector<Device>& installed, QWidget* parent);

private:
    /// `remark` stands in for behaviour that is not known.
    void describe(const Device& device, const QString& remark);

    QTextBrowser* m_text;
    LatestJob m_observing;
};

} // namespace ulpscope::ui
