#pragma once

#include <QObject>

#include <array>
#include <functional>

namespace ulpscope::ui {

enum class Theme : std::uint8_t { System, Light, Dark };

constexpr auto enumNames(Theme)
{
    return std::array{"system", "light", "dark"};
}

/// Colours the whole program.
void applyTheme(Theme theme);

/// For what holds colours that it took from the palette. `restyle` is called once the widgets have the new one.
void whenThemeChanges(QObject& context, const std::function<void()>& restyle);

/// Tells of a new palette, whether the user or the desktop chose it.
class ThemeWatcher : public QObject {
    Q_OBJECT

public:
    static ThemeWatcher& instance();

Q_SIGNALS:
    void changed();

private:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace ulpscope::ui
