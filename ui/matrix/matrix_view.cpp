#include "ui/matrix/matrix_view.h"

#include "ui/matrix/matrix_model.h"
#include "ui/widgets/look.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace ulpscope::ui {
namespace {

int deviceOf(const QAbstractItemModel& model, int column)
{
    const QVariant device = model.headerData(column, Qt::Horizontal, MatrixModel::DeviceRole);
    return device.isValid() ? device.toInt() : -1;
}

QString deviceLabelOf(const QAbstractItemModel& model, int column)
{
    return model.headerData(column, Qt::Horizontal, MatrixModel::DeviceLabelRole).toString();
}

class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QColor ground = option.palette.base().color();
        const auto tint = index.data(MatrixModel::TintRole).value<QColor>();
        const bool isAlarming = tint.isValid() && tint != colours::green;
        painter->save();
        painter->fillRect(option.rect.adjusted(0, 0, -1, -1),
                          tint.isValid() ? blend(ground, tint, isAlarming ? 0.42 : 0.11) : ground);
        painter->setPen(blend(ground, option.palette.text().color(), tint.isValid() ? 1 : 0.7));
        if (deviceOf(*index.model(), index.column()) != deviceOf(*index.model(), index.column() + 1)) {
            painter->fillRect(QRect(option.rect.topRight(), option.rect.bottomRight()), option.palette.dark());
        }
        painter->drawText(option.rect, Qt::AlignCenter, index.data().toString());
        // A frame, not a fill, so that the tint still shows.
        if (option.state.testFlag(QStyle::State_Selected)) {
            const QColor frame = option.palette.color(QPalette::Active, QPalette::Highlight);
            painter->setPen(frame);
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
            painter->drawLine(option.rect.topLeft() + QPoint(0, 1), option.rect.topRight() + QPoint(0, 1));
            painter->drawLine(option.rect.bottomLeft() - QPoint(0, 1), option.rect.bottomRight() - QPoint(0, 1));
        }
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setPen(QPen(option.palette.text().color(), 1, Qt::DotLine));
            painter->drawRect(option.rect.adjusted(1, 2, -2, -3));
        }
        painter->restore();
    }
};

/// Option sets below, and above them a band for each device.
class DeviceHeader : public QHeaderView {
public:
    explicit DeviceHeader(MatrixView& view) : QHeaderView(Qt::Horizontal, &view), m_view(view)
    {
        setTextElideMode(Qt::ElideRight);
    }

    QSize sizeHint() const override { return {0, 2 * (fontMetrics().height() + 4)}; }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override
    {
        QHeaderView::paintSection(painter, rect.adjusted(0, height() / 2, 0, 0), section);
    }

    void paintEvent(QPaintEvent* event) override
    {
        QHeaderView::paintEvent(event);
        QPainter painter(viewport());
        painter.setFont(bold(font()));
        for (int first = 0, end = 0; first < count(); first = end) {
            while (end < count() && deviceOf(*model(), end) == deviceOf(*model(), first)) {
                ++end;
            }
            // The label stays in sight while any of its columns is.
            const QRect band =
                QRect(QPoint(sectionViewportPosition(first), 0),
                      QPoint(sectionViewportPosition(end - 1) + sectionSize(end - 1) - 1, height() / 2)) &
                viewport()->rect();
            painter.fillRect(band, palette().dark());
            painter.fillRect(band.adjusted(0, 0, -1, 0), palette().button());
            painter.drawText(
                band, Qt::AlignCenter,
                painter.fontMetrics().elidedText(deviceLabelOf(*model(), first), Qt::ElideRight, band.width()));
        }
    }

    void mousePressEvent(QMouseEvent* event) override
    {
        const int device = deviceOf(*model(), logicalIndexAt(event->pos()));
        if (event->pos().y() < height() / 2 && device >= 0) {
            Q_EMIT m_view.deviceClicked(device);
        } else {
            QHeaderView::mousePressEvent(event);
        }
    }

private:
    MatrixView& m_view;
};

} // namespace

MatrixView::MatrixView(QAbstractItemModel& model)
{
    setAccessibleName(tr("Results by probe, device and option set"));
    if (font().pointSizeF() > 0) {
        QFont compact = font();
        compact.setPointSizeF(compact.pointSizeF() * 0.9);
        setFont(compact);
    }
    setHorizontalHeader(new DeviceHeader(*this));
    setModel(&model);
    setItemDelegate(new CellDelegate(this));
    setShowGrid(false);
    setCornerButtonEnabled(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);

    QHeaderView* names = verticalHeader();
    names->setSectionResizeMode(QHeaderView::Fixed);
    names->setMinimumSectionSize(1);
    names->setHighlightSections(false);
    names->setTextElideMode(Qt::ElideMiddle);
    names->viewport()->setCursor(Qt::PointingHandCursor);
    disconnect(names, SIGNAL(sectionPressed(int)), this, nullptr);
    disconnect(names, SIGNAL(sectionEntered(int)), this, nullptr);
    connect(names, &QHeaderView::sectionClicked, this, &MatrixView::probeClicked);

    // What a click on a header does, for the keyboard.
    addAction(tr("Chart &all cells of this probe\tEnter"), this, &MatrixView::clickCurrentProbe);
    addAction(tr("Describe this &device…"), Qt::CTRL | Qt::Key_I, this, [this] {
        if (currentIndex().isValid()) {
            Q_EMIT deviceClicked(deviceOf(*this->model(), currentIndex().column()));
        }
    })->setShortcutContext(Qt::WidgetShortcut);
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

void MatrixView::clickCurrentProbe()
{
    if (currentIndex().isValid()) {
        Q_EMIT probeClicked(currentIndex().row());
    }
}

void MatrixView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        clickCurrentProbe();
    } else {
        QTableView::keyPressEvent(event);
    }
}

void MatrixView::fit(int lines)
{
    constexpr int widestName = 280;
    verticalHeader()->setDefaultSectionSize(lines * fontMetrics().height() + 5);
    QString longest;
    for (int row = 0; row < model()->rowCount(); ++row) {
        const QString name = model()->headerData(row, Qt::Vertical).toString();
        longest = name.size() > longest.size() ? name : longest;
    }
    verticalHeader()->setFixedWidth(std::min(widestName, fontMetrics().horizontalAdvance(longest) + 22));
    updateGeometries();
    fitColumns();
}

void MatrixView::fitColumns()
{
    const int columns = model()->columnCount();
    const int narrowest =
        fontMetrics().horizontalAdvance(model()->headerData(0, Qt::Horizontal, MatrixModel::WideTextRole).toString()) +
        3;
    std::vector<int> widths(columns);
    for (int column = 0; column < columns; ++column) {
        const int device = deviceOf(*model(), column);
        const bool isAlone = deviceOf(*model(), column - 1) != device && deviceOf(*model(), column + 1) != device;
        const int band = isAlone ? QFontMetrics(bold(font())).horizontalAdvance(deviceLabelOf(*model(), column)) : 0;
        const int heading = fontMetrics().horizontalAdvance(model()->headerData(column, Qt::Horizontal).toString());
        widths[column] = std::clamp(std::max(band, heading + 4) + 6, narrowest, 4 * narrowest);
    }
    const int spare = viewport()->width() - std::reduce(widths.begin(), widths.end());
    for (int column = 0; column < columns; ++column) {
        setColumnWidth(column, widths[column] + std::clamp(spare / columns, 0, narrowest));
    }
}

void MatrixView::setPlaceholder(const QString& text)
{
    m_placeholder = text;
    viewport()->update();
}

void MatrixView::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (model()->rowCount() == 0) {
        QPainter(viewport()).drawText(viewport()->rect(), Qt::AlignCenter, m_placeholder);
    }
}

void MatrixView::scrollContentsBy(int dx, int dy)
{
    QTableView::scrollContentsBy(dx, dy);
    horizontalHeader()->viewport()->update(); // The devices' labels do not move with their columns.
}

void MatrixView::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    if (event->size().height() < event->oldSize().height() && currentIndex().isValid()) {
        scrollTo(currentIndex());
    }
    fitColumns();
}

} // namespace ulpscope::ui
