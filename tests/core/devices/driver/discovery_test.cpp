#include "tests/support/drivers.h"
#include "tests/support/registry.h"
#include "tests/support/samples.h"

#include <QProcess>
#include <QTemporaryDir>
#include <QTest>
#include <fstream>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

namespace fs = std::filesystem;

/// A machine with only the drivers and PCI devices that a test gives it.
class Machine {
public:
    Machine()
        : m_root(m_folder.path().toStdString()),
          m_environment({{"OCL_ICD_VENDORS", m_root / "vendors/"}, {"OCL_ICD_FILENAMES", ""}})
    {
    }

    void write(const std::string& file, const std::string& text) const
    {
        fs::create_directories((m_root / file).parent_path());
        std::ofstream(m_root / file) << text;
    }

    Inventory discover(Seconds timeout = Seconds(60)) const { return discoverDevices({timeout, m_root / "pci"}); }

private:
    QTemporaryDir m_folder;
    fs::path m_root;
    Environment m_environment;
};

} // namespace

class DiscoveryTest : public QObject {
    Q_OBJECT

private slots:
    void listsPoclWithItsClaimsAndTheControl()
    {
        const Machine machine;
        machine.write("vendors/pocl.icd", "libpocl.so.2\r\n");
        const Inventory inventory = machine.discover();
        QCOMPARE(inventory.devices.size(), 2U);
        const Device& pocl = inventory.devices[0];
        QVERIFY(pocl.id.value.starts_with("pocl/"));
        QCOMPARE(pocl.platform, "Portable Computing Language");
        QVERIFY(pocl.has(ScalarType::Double) && pocl.claims.types.at(ScalarType::Float).has(FpFeature::Subnormals));
        QCOMPARE(inventory.devices[1].id.value, "host");
        QVERIFY(inventory.driverErrors.empty() && inventory.advice.empty());
    }

    void findsRusticlAndSaysHow()
    {
        const Device rusticl = installedDevice("rusticl").value();
        QVERIFY(!rusticl.has(ScalarType::Double));
        VERIFY_CONTAINS(rusticl.note, "RUSTICL_ENABLE");
    }

    void listsADriverOnceUnderTwoNames()
    {
        const Machine machine;
        machine.write("vendors/pocl.icd", installedDevice("pocl").value().library);
        const Environment names(
            {{"OCL_ICD_FILENAMES", "libpocl.so.2"}, {"POCL_DEBUG", "all"}}); // What it prints must not matter.
        QCOMPARE(machine.discover().devices.size(), 2U);
    }

    void aBadDriverCostsOnlyItself_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("reason");
        QTest::newRow("crash") << "crash" << "crashed (Aborted). Its last output:\nplanted crash";
        QTest::newRow("hang") << "hang" << "did not answer within 5 s";
    }

    void aBadDriverCostsOnlyItself()
    {
        QFETCH(QString, fault);
        QFETCH(QString, reason);
        const Machine machine;
        machine.write("vendors/a.icd", "libnowhere.so");
        machine.write("vendors/b.icd", faultDriverPath());
        machine.write("vendors/c.icd", "libpocl.so.2");
        const Environment planted({{"FAULT", fault.toStdString()}, {"FAULT_STAGE", "list"}});
        const Inventory inventory = machine.discover(Seconds(5));
        QCOMPARE(inventory.devices.size(), 2U);
        QCOMPARE(inventory.driverErrors.size(), 2U);
        VERIFY_CONTAINS(inventory.driverErrors[0].message, "libnowhere.so: cannot open");
        VERIFY_CONTAINS(inventory.driverErrors[1].message, reason.toStdString());
        QVERIFY(!hasChildProcess());
    }

    void saysWhatToInstall()
    {
        const Machine machine;
        machine.write("pci/0000:01:00.0/class", "0x030200\n");
        machine.write("pci/0000:01:00.0/vendor", "0x10de\n");
        machine.write("pci/0000:02:00.0/class", "0x020000\n");
        machine.write("pci/0000:02:00.0/vendor", "0x8086\n");
        const Inventory inventory = machine.discover();
        QCOMPARE(inventory.advice.size(), 2U);
        VERIFY_CONTAINS(inventory.advice[0], "pocl-opencl-icd");
        VERIFY_CONTAINS(inventory.advice[1], "nvidia-opencl-icd");
    }

    void matchesAnUnambiguousPartOfAnId()
    {
        const std::vector<Device> devices{{.id = DeviceId("nvidia/gpu")}, {.id = DeviceId("nvidia/gpu-2")}};
        QCOMPARE(&deviceMatching(devices, "nvidia/gpu"), devices.data());
        QCOMPARE(&deviceMatching(devices, "GPU-2"), &devices[1]);
        VERIFY_CONTAINS(refusalOf([&] { deviceMatching(devices, "nvidia"); }), "several");
        QVERIFY_THROWS_EXCEPTION(NoSuchDevice, deviceMatching(devices, "amd"));
    }

    void choosesCudaOnlyByThatName()
    {
        const std::vector<Device> devices{{.id = DeviceId("cuda/nvidia-h100"), .api = Api::Cuda}, hostDevice()};
        QCOMPARE(&deviceMatching(devices, "CUDA"), devices.data());
        QCOMPARE(&deviceMatching(devices, "cuda/nvidia-h100"), devices.data());
        for (const char* text : {"nvidia", "h100"}) {
            try {
                deviceMatching(devices, text);
                QFAIL(text);
            } catch (const NoSuchDevice& refusal) {
                VERIFY_CONTAINS(refusal.what(), "--device cuda");
            }
        }
    }

    void readsTheVersionThatADeviceReports()
    {
        const auto versionOf = [](const char* api, const char* language) {
            return openClVersionOf({.apiVersion = api, .languageVersion = language});
        };
        QCOMPARE(versionOf("OpenCL 3.0 CUDA", "OpenCL C 1.2"), (OpenClVersion{3, 0}));
        QCOMPARE(versionOf("OpenCL 1.1 Mesa 22.3.6", "OpenCL C 1.1"), (OpenClVersion{1, 1}));
        QCOMPARE(versionOf("", ""), (OpenClVersion{1, 0}));
        QCOMPARE(openClVersionOf(hostDevice()), newestOpenCl);
        QCOMPARE(faultyDeviceClaiming({{"FAULT_VERSION", "OpenCL 2.1 planted"}}).claims.version, (OpenClVersion{2, 1}));
    }

    void programsLinkOnlyWhatTheyMay()
    {
        const auto librariesOf = [](const QString& program) {
            QProcess ldd;
            ldd.start("ldd", {QString(ULPSCOPE_PROGRAM_DIR) + "/" + program});
            ldd.waitForFinished();
            return ldd.readAllStandardOutput();
        };
        const QByteArray worker = librariesOf("ulpscope-worker");
        QVERIFY2(worker.contains("libOpenCL") && !worker.contains("libstdc++") && !worker.contains("libgcc_s"), worker);
        const QByteArray cli = librariesOf("ulpscope-cli");
        QVERIFY2(cli.contains("libmpfr") && !cli.contains("libOpenCL") && !cli.contains("libQt6Gui"), cli);
    }
};

REGISTER_TEST(DiscoveryTest)
#include "discovery_test.moc"
