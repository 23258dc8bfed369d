#include "core/kinds/conversion/edge_inputs.h"

#include "core/records/probe/mixed_inputs.h"

#include <algorithm>

namespace ulpscope {
namespace {

class EdgeInputs {
public:
    EdgeInputs(ScalarType type, Random& random) : m_type(type), m_random(random) {}

    std::size_t size() const { return m_ordinals.size(); }
    void add(Scalar value) { m_ordinals.push_back(value.ordinal()); }

    /// The nearest input, and that many on either side of it.
    void addAround(Wide value, int neighbours)
    {
        const Scalar nearest = Scalar::rounded(m_type, value);
        for (int steps = -neighbours; steps <= neighbours && nearest.isFinite(); ++steps) {
            if (nearest.neighbour(steps).isFinite()) {
                add(nearest.neighbour(steps));
            }
        }
    }

    /// Hardware converts by way of wider integers, so their edges matter too.
    void addEdgesOfInteger(ScalarType to)
    {
        std::vector<Wide> edges{0};
        for (const int power : {7, 8, 15, 16, 31, 32, 63, 64}) {
            edges.insert(edges.end(), {std::ldexp(1.0L, power), -std::ldexp(1.0L, power)});
        }
        for (const Wide edge : edges) {
            for (int quarters = -12; quarters <= 12; ++quarters) {
                addAround(edge + static_cast<Wide>(quarters) / 4, 2);
            }
        }
        // An even stretch five times as wide as the range, over which wrapping looks like a sawtooth.
        constexpr int pointsInRange = 2048;
        for (int point = -2 * pointsInRange; point <= 3 * pointsInRange; ++point) {
            addAround(lowestOf(to) + std::ldexp(static_cast<Wide>(point) / pointsInRange, bitSize(to)), 0);
        }
    }

    void addEdgesOfFloating(ScalarType to)
    {
        const FloatFormat format = formatOf(to);
        for (const Wide edge : {format.smallestSubnormal / 2, format.smallestSubnormal, format.smallestNormal,
                                format.largest, (format.largest + format.infinityStandIn) / 2, format.infinityStandIn,
                                std::ldexp(1.0L, format.precision)}) {
            addAround(edge, 4);
            addAround(-edge, 4);
        }
    }

    /// A value of the destination, of any size that both types reach, and the tie above it.
    void addTie(ScalarType to)
    {
        const auto exponentsOf = [](ScalarType type) {
            return isFloating(type)
                       ? std::pair{std::ilogb(formatOf(type).smallestSubnormal), formatOf(type).maxExponent}
                       : std::pair{0, bitSize(type) - 1};
        };
        const auto exponent = m_random.between(std::max(exponentsOf(to).first, exponentsOf(m_type).first),
                                               std::min(exponentsOf(to).second, exponentsOf(m_type).second));
        const Wide size =
            std::ldexp(static_cast<Wide>(m_random.bits() | std::uint64_t{1} << 63), static_cast<int>(exponent) - 63);
        const Scalar value = Scalar::rounded(to, m_random.oneIn(2) ? size : -size);
        addAround(value.value(), 1);
        addAround((value.value() + value.neighbour(1).value()) / 2, 1);
    }

    /// Between two codes of a normalised format, now and then beyond its range.
    void addTieOfCodes(ScalarType code)
    {
        const auto top = static_cast<std::int64_t>(highestOf(code));
        const auto below =
            static_cast<Wide>(m_random.between(isUnsigned(code) ? -top / 8 : -top - top / 8, top + top / 8));
        addAround((below + 0.5L) / highestOf(code), 1);
        addAround((below + static_cast<Wide>(m_random.bits()) * 0x1p-64L) / highestOf(code), 0);
    }

    /// Any bits, with one in eight a subnormal or a NaN with a payload.
    void addPattern()
    {
        const std::uint64_t exponent = Scalar::rounded(m_type, INFINITY).bits().value;
        const std::uint64_t bits = m_random.bits();
        add({m_type, Bits(!m_random.oneIn(8) ? bits : m_random.oneIn(2) ? bits | exponent : bits & ~exponent)});
    }

    Column distinct()
    {
        std::ranges::sort(m_ordinals);
        m_ordinals.erase(std::unique(m_ordinals.begin(), m_ordinals.end()), m_ordinals.end());
        Column column(m_type, m_ordinals.size());
        for (std::size_t i = 0; i < column.size(); ++i) {
            column.set(i, Scalar::atOrdinal(m_type, m_ordinals[i]));
        }
        return column;
    }

private:
    ScalarType m_type;
    Random& m_random;
    std::vector<Ordinal> m_ordinals;
};

} // namespace

Column inputsNearEdges(const Formula& formula, Destination destination, std::size_t count, Random& random)
{
    const ScalarType from = formula.inputs.front().type;
    const ScalarType to = formula.outputs.front().type;
    const bool writesCodes = destination == Destination::NormalisedCode;
    EdgeInputs inputs(from, random);
    const Column mixed = mixedInputs(std::array{from}, count / 8, random).front();
    for (std::size_t i = 0; i < mixed.size(); ++i) {
        inputs.add(mixed[i]);
    }
    if (isFloating(to)) {
        inputs.addEdgesOfFloating(to);
    } else if (!writesCodes) {
        inputs.addEdgesOfInteger(to);
    }
    // A narrow destination has few ties, so the last round fills up with any patterns.
    for (const bool seeksTies : {from != to, from != to, false, false}) {
        for (inputs.distinct(); inputs.size() < count;) {
            if (!seeksTies) {
                inputs.addPattern();
            } else if (writesCodes) {
                inputs.addTieOfCodes(to);
            } else {
                inputs.addTie(to);
            }
        }
    }
    return inputs.distinct();
}

} // namespace ulpscope
