#include "ui/widgets/remembered.h"

#include "ui/state/places.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>
#include <QSplitter>

namespace ulpscope::ui {
namespace {

void rememberProperty(QObject& owner, const char* property, const QString& key)
{
    remember(
        owner, key, [&owner, property] { return owner.property(property); },
        [&owner, property](const QVariant& value) { owner.setProperty(property, value); });
}

} // namespace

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

void remember(QAction& action, const QString& key)
{
    rememberProperty(action, "checked", key);
}

void remember(QCheckBox& box, const QString& key)
{
    rememberProperty(box, "checked", key);
}

void remember(QComboBox& box, const QString& key)
{
    remember(
        box, key, [&box] { return box.currentIndex(); },
        [&box](const QVariant& value) {
            box.setCurrentIndex(std::clamp(value.toInt(), 0, box.count() - 1));
            Q_EMIT box.activated(box.currentIndex());
        });
}

void remember(QLineEdit& field, const QString& key)
{
    rememberProperty(field, "text", key);
}

void remember(QSpinBox& box, const QString& key)
{
    rememberProperty(box, "value", key);
}

void remember(QSplitter& splitter, const QString& key)
{
    const auto chosen = std::make_shared<QByteArray>();
    QObject::connect(&splitter, &QSplitter::splitterMoved, &splitter,
                     [&splitter, chosen] { *chosen = splitter.saveState(); });
    remember(
        splitter, key, [chosen] { return *chosen; },
        [&splitter](const QVariant& value) {
            if (splitter.restoreState(value.toByteArray())) {
                Q_EMIT splitter.splitterMoved(0, 1);
            }
        });
}

} // namespace ulpscope::ui
