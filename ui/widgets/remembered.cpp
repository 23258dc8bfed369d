#include "ui/widgets/remembered.h"

#include "ui/widgets/places.h"

namespace ulpscope::ui {

Remembered::Remembered(QObject& owner, const QString& key, Read read, Apply apply)
    : QObject(&owner), m_key("window-1/" + key), m_read(std::move(read)), m_apply(std::move(apply))
{
}

void Remembered::restoreAll(const QObject& window)
{
    const QSettings store = settings();
    for (Remembered* piece : window.findChildren<Remembered*>()) {
        if (store.contains(piece->m_key)) {
            piece->m_apply(store.value(piece->m_key));
        }
        piece->m_stored = piece->m_read();
    }
}

void Remembered::storeAll(const QObject& window)
{
    for (Remembered* piece : window.findChildren<Remembered*>()) {
        if (const QVariant value = piece->m_read(); std::exchange(piece->m_stored, value) != value) {
            settings().setValue(piece->m_key, value);
        }
    }
}

void remember(QObject& owner, const QString& key, Remembered::Read read, Remembered::Apply apply)
{
    new Remembered(owner, key, std::move(read), std::move(apply));
}

} // namespace ulpscope::ui
