#pragma once

#include <QObject>
#include <QVariant>

#include <functional>

namespace ulpscope::ui {

/// A piece of layout, or a choice, that outlasts the window. It is a child of the object that it describes.
class Remembered : public QObject {
    Q_OBJECT

public:
    using Read = std::function<QVariant()>;
    using Apply = std::function<void(const QVariant&)>;

    Remembered(QObject& owner, const QString& key, Read read, Apply apply);

    /// For every piece within `window`.
    static void restoreAll(const QObject& window);
    /// Writes only what has changed, so that an idle window does not undo another's choices.
    static void storeAll(const QObject& window);

private:
    QString m_key;
    Read m_read;
    Apply m_apply;
    QVariant m_stored;
};

/// `key` is stored, so it must stay the same in later releases. `apply` must bear with any value.
void remember(QObject& owner, const QString& key, Remembered::Read read, Remembered::Apply apply);

} // namespace ulpscope::ui
