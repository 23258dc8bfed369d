#pragma once

#include "core/results/document/document.h"
#include <QColor>
#include <functional>

namespace ulpscope::ui {

/// The window and paper take Qt's subset of HTML.
enum class Medium : std::uint8_t { Window, Paper, Browser };

struct HtmlSetting {
    Medium medium = Medium::Browser;
    QColor ground = Qt::white;
    QColor ink = Qt::black;
    /// Gathers the links: a link to #N stands for the Nth. Without it, links are left out.
    std::vector<Link>* links = nullptr;
    std::function<QString(const Document::Figure&)> figureHtml;
};

QString htmlOf(const Document& document, const HtmlSetting& setting);

/// The style element with which Qt is to read that, for text of this many pixels.
QString richTextStyle(const HtmlSetting& setting, int textSize);

} // namespace ulpscope::ui
