#pragma once

#include <QListWidget>

namespace ulpscope::ui {

/// Files to open by a click or by Enter, each as a title above a quieter line.
class LinkList : public QListWidget {
    Q_OBJECT

public:
    LinkList(const QString& name, const QString& purpose);

    /// Without a path it is only a remark.
    void add(const QString& title, const QString& detail, const QString& path = {});

Q_SIGNALS:
    void chosen(const QString& path);

private:
    void keyPressEvent(QKeyEvent* event) override;
    void choose(const QListWidgetItem* item);
};

} // namespace ulpscope::ui
