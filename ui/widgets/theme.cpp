#include "ui/widgets/theme.h"

#include "ui/widgets/look.h"

#include <QApplication>
#include <QPainter>
#include <QPointer>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>

namespace ulpscope::ui {
namespace {

QPalette paletteOf(const QColor& window, const QColor& base, const QColor& ink, const QColor& link)
{
    QPalette palette(window, window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, blend(base, ink, 0.04));
    palette.setColor(QPalette::Dark, blend(window, ink, 0.33));
    palette.setColor(QPalette::ToolTipBase, blend(base, ink, 0.06));
    palette.setColor(QPalette::PlaceholderText, blend(base, ink, 0.56));
    palette.setColor(QPalette::Highlight, QColor(0x2a, 0x78, 0xb8));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, link);
    palette.setColor(QPalette::LinkVisited, link);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, ink);
        palette.setColor(QPalette::Disabled, role, blend(window, ink, 0.4));
    }
    return palette;
}

QColor outlineOf(const QStyleOption& option)
{
    return blend(option.palette.window().color(), option.palette.text().color(), 0.4);
}

/// Fusion draws the outlines of tick boxes and scroll bars, and its buttons' icons, darker than the window. On a dark
/// one they cannot be seen.
class FusionForDarkness : public QProxyStyle {
public:
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* more) const override
    {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, more);
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override
    {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        if (control == CC_ScrollBar && isDark(option->palette.window().color())) {
            painter->fillRect(subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2),
                              outlineOf(*option));
        }
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if ((element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck) &&
            isDark(option->palette.window().color()) && !option->state.testFlag(State_HasFocus)) {
            painter->save();
            painter->setPen(outlineOf(*option));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }
};

} // namespace

void applyTheme(Theme theme)
{
    static const QPalette systemToolTips = QToolTip::palette();
    if (theme == Theme::Dark && QApplication::style()->name() == "fusion") {
        QApplication::setStyle(new FusionForDarkness);
    }
    const QPalette palette =
        theme == Theme::Dark    ? paletteOf({0x32, 0x35, 0x39}, {0x1e, 0x20, 0x23}, {0xe8, 0xea, 0xec}, colours::sky)
        : theme == Theme::Light ? paletteOf({0xef, 0xef, 0xef}, Qt::white, Qt::black, colours::blue)
                                : QPalette();
    QApplication::setPalette(palette);
    QToolTip::setPalette(theme == Theme::System ? systemToolTips : palette);
}

void whenThemeChanges(QObject& context, const std::function<void()>& restyle)
{
    QObject::connect(&ThemeWatcher::instance(), &ThemeWatcher::changed, &context, restyle, Qt::QueuedConnection);
}

ThemeWatcher& ThemeWatcher::instance()
{
    static QPointer<ThemeWatcher> watcher;
    if (!watcher) {
        watcher = new ThemeWatcher(qApp);
        qApp->installEventFilter(watcher);
    }
    return *watcher;
}

bool ThemeWatcher::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::ApplicationPaletteChange && watched == qApp) {
        Q_EMIT changed();
    }
    return false;
}

} // namespace ulpscope::ui
