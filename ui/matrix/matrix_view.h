#pragma once

#include <QTableView>

namespace ulpscope::ui {

/// The matrix as tinted cells, under a header that groups the columns by device.
class MatrixView : public QTableView {
    Q_OBJECT

public:
    explicit MatrixView(QAbstractItemModel& model);

    /// Sizes rows for that many lines of text, and columns and headers for the model's present shape.
    void fit(int lines);
    /// Shown while there are no rows.
    void setPlaceholder(const QString& text);

Q_SIGNALS:
    void probeClicked(int row);
    /// By its place in the plan.
    void deviceClicked(int device);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    void clickCurrentProbe();
    void fitColumns();

    QString m_placeholder;
};

} // namespace ulpscope::ui
