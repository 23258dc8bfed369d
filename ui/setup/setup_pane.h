#pragma once

#include "core/records/run/request.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace ulpscope::ui {

class DevicePicker;
class OptionPicker;
class ProbePicker;

/// As in "8 probes, 9 option sets and 2 devices: 80 cells."
QString sizeInWords(const Plan& plan);

/// Everything that decides the next run, and the button that starts it.
class SetupPane : public QWidget {
    Q_OBJECT

public:
    SetupPane();

    DevicePicker& devices() const { return *m_devices; }
    OptionPicker& options() const { return *m_options; }
    Seconds searchTime() const;
    /// Throws InputError.
    Request request() const;
    /// As its button does.
    void measure();

Q_SIGNALS:
    void changed();
    void measureRequested(const ulpscope::Plan& plan);
    void refused(const QString& reason);

private:
    QWidget* inputForm();
    /// Throws InputError.
    Plan plan() const;
    /// Choices are kept between starts, so those on a tab that is out of sight must be told.
    QString unusualInputs() const;
    /// Says how large the run would be, or what is wrong with the choices.
    std::optional<Plan> review();

    DevicePicker* m_devices;
    ProbePicker* m_probes;
    OptionPicker* m_options;
    QLineEdit* m_range;
    QSpinBox* m_count;
    QComboBox* m_spacing;
    QComboBox* m_effort;
    QSpinBox* m_searchSeconds;
    QLabel* m_summary;
    QPushButton* m_measure;
    QTimer m_reviewTimer;
};

} // namespace ulpscope::ui
