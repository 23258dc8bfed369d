#include "ui/images/image_page.h"

#include "core/devices/backend/image_source.h"
#include "core/results/report/image_tables.h"
#include "core/results/summary/descriptions.h"
#include "ui/formula/code_edit.h"
#include "ui/widgets/document.h"
#include "ui/widgets/look.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/terms.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLabel>
#include <QPushButton>

namespace ulpscope::ui {
namespace {

void addTable(Document& page, const std::string& heading, const TextRows& table, const std::string& otherwise)
{
    page.heading(heading);
    if (table.empty()) {
        page.note(otherwise);
        return;
    }
    std::vector<Document::TableRow> rows;
    for (const std::vector<std::string>& texts : std::span(table).subspan(1)) {
        Document::Fields& fields = rows.emplace_back().fields;
        std::ranges::transform(texts, std::back_inserter(fields),
                               [](const std::string& text) { return Document::Field{text}; });
    }
    page.table(table.front(), rows);
}

} // namespace

ImagePage::ImagePage(const Session& session)
    : m_session(session),
      m_tables(new DocumentView("imageTables")),
      m_kernel(narrowChooser("imageKernel", tr("Kernel"), 16)),
      m_code(new CodeEdit)
{
    m_code->setObjectName("imageCode");
    m_code->setAccessibleName(tr("The kernel's code"));
    m_code->setReadOnly(true);
    QPushButton* copy = namedButton("copyKernel", tr("Copy"));
    QBoxLayout* controls = sideBySide({headingLabel(tr("The kernel that was measured")), m_kernel, copy});
    controls->setStretchFactor(m_kernel, 1);
    auto* kernels = new QWidget;
    stack(*kernels, controls, m_code);
    addWidget(m_tables);
    addWidget(kernels);
    setOrientation(Qt::Vertical);
    setSizes({2000, 1000});
    setFocusProxy(m_tables);
    m_tables->setAccessibleName(tr("Read speeds and formats"));
    explainTermsIn(*m_tables);
    remember(*this, "image-panes");

    connect(m_kernel, &QComboBox::activated, this, &ImagePage::showKernel);
    connect(copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_code->toPlainText()); });
    connect(&session, &Session::runReplaced, this, &ImagePage::listKernels);
    connect(&session, &Session::runGrew, this, &ImagePage::showTables);
}

bool ImagePage::hasImages(const Plan& plan)
{
    return std::ranges::any_of(plan.probes, [](const Probe& probe) { return probe.formula.image != nullptr; });
}

void ImagePage::showEvent(QShowEvent* event)
{
    showTables();
    QSplitter::showEvent(event);
}

void ImagePage::listKernels()
{
    const Plan& plan = m_session.run()->plan;
    const bool hasCuda = std::ranges::count(plan.devices, Api::Cuda, &Device::api) > 0;
    m_kernels.clear();
    m_kernel->clear();
    for (const Probe& probe : plan.probes) {
        const ImageAccess* access = probe.formula.image;
        if (access && !access->openClFile.empty()) {
            m_kernels.emplace_back(access, Api::OpenCl);
            m_kernel->addItem(qt(access->name));
        }
        if (access && hasCuda && !access->cudaFile.empty()) {
            m_kernels.emplace_back(access, Api::Cuda);
            m_kernel->addItem(tr("%1, in CUDA").arg(qt(access->name)));
        }
    }
    showKernel();
}

void ImagePage::showTables()
{
    if (!isVisible()) {
        return;
    }
    const Run& run = *m_session.run();
    Document page;
    Document::Fields sentences;
    for (const Finding& finding : imageFindings(run)) {
        sentences.push_back({finding.sentence});
    }
    if (!sentences.empty()) {
        page.banner(Document::Tone::Neutral, sentences);
    }
    addTable(page, "Read speed", readSpeedTable(run), "No probe of the group “Read speed” has been measured.");
    addTable(page, "Formats", imageFormatTable(run.plan), "No device has listed its formats.");
    m_tables->display(std::move(page), true);
}

void ImagePage::showKernel()
{
    if (m_kernels.empty()) {
        m_code->clear();
        return;
    }
    const auto [access, api] = m_kernels[m_kernel->currentIndex()];
    m_code->setPlainText(qt(imageKernel("probe", *access, api)).trimmed() + "\n");
}

} // namespace ulpscope::ui
