#include "tests/support/random_kernel.h"

#include "core/basics/base/text.h"

#include <fmt/core.h>

#include <array>

namespace ulpscope::testing {
namespace {

class KernelWriter {
public:
    KernelWriter(Random& random, KernelFunctions functions) : m_random(random), m_functions(functions) {}

    RandomKernel write(unsigned statements)
    {
        add("float blend(float p, float q) {");
        m_indent = "  ";
        add("float r = p;");
        assign("r", {"p", "q"});
        add("return r;");
        close();
        m_hasHelper = true;
        add("kernel void mixed(global const float* x, global float* out) {");
        m_indent = "  ";
        add("int i = get_global_id(0);");
        add("float4 v = vload4(i, x);");
        add("float a = v.x;");
        add("float b = v.y;");
        add("float c = v.z;");
        // The helper is called at least once.
        add("c = blend(c, v.w);");
        for (m_left = statements; m_left > 0;) {
            statement(0);
        }
        add("out[i] = (a + b + c + (v.x + v.y) + (v.z + v.w)) / 7.0f;");
        close();
        return m_kernel;
    }

private:
    void add(const std::string& line) { m_kernel.lines.push_back(m_indent + line); }

    void close()
    {
        m_indent.resize(m_indent.size() - 2);
        add("}");
    }

    /// Each maps operands between 0.5 and 2 into that range.
    std::string mean(const std::vector<std::string>& operands)
    {
        std::vector<std::string> forms{"sqrt({0} * {1})",
                                       "({0} + {1}) * 0.5f",
                                       "(1.0f / {0})",
                                       "fmin({0}, {1})",
                                       "fmax({0}, {1})",
                                       "fma({0}, 0.3f, {1} * 0.7f)",
                                       "(2.0f * {0} * {1} / ({0} + {1}))",
                                       "(2.5f - {0})",
                                       "(0.5f + fabs({0} - {1}))"};
        if (m_functions == KernelFunctions::Any) {
            forms.insert(forms.end(), {"exp({0} * 0.3f)", "(1.0f + 0.5f * sin({0} + {1}))", "pow({0}, 0.7f)",
                                       "(1.0f + 0.5f * log({0}))"});
        }
        if (m_hasHelper) {
            forms.emplace_back("blend({0}, {1})");
        }
        const std::string& form = m_random.among(forms);
        const std::string& first = m_random.among(operands);
        return fmt::format(fmt::runtime(form), first, m_random.among(operands));
    }

    /// Most of the old value stays, so that every earlier statement still shows in the output.
    std::string update(const std::string& target, const std::string& other)
    {
        const std::int64_t share = m_random.between(7, 23);
        return fmt::format("{0} = {0} * 0.{1:02}f + {2} * 0.{3:02}f;", target, 100 - share, other, share);
    }

    void assign(const std::string& target, const std::vector<std::string>& operands)
    {
        add(update(target, mean(operands)));
        m_kernel.assignments.push_back(static_cast<unsigned>(m_kernel.lines.size()));
    }

    void block(const std::string& heading, unsigned depth)
    {
        add(heading + " {");
        m_indent += "  ";
        for (std::int64_t count = m_random.between(1, 3); count > 0; --count) {
            statement(depth + 1);
        }
        close();
    }

    void statement(unsigned depth)
    {
        m_left -= m_left > 0 ? 1 : 0;
        const std::uint64_t kind = m_random.upTo(9);
        if (kind == 0 && depth == 0) {
            block(m_random.oneIn(2) ? "for (int j = 0; j < 3; j++)" : "for (int j = 0; j <= i % 3; j++)", depth);
        } else if (kind == 1 && !m_isInBranch) {
            m_isInBranch = true;
            block(m_random.among(
                      std::array<std::string, 3>{"if (i % 2 == 0)", "if (i % 3 != 1)", "if (x[4 * i] < 1.3f)"}),
                  depth);
            m_isInBranch = false;
        } else if (kind == 2) {
            add(update(
                "v", m_random.among(std::array<std::string, 4>{"v.yzwx", "sqrt(v * v.wzyx)", "(float4)(a, b, c, 1.0f)",
                                                               "(v > v.zwxy ? v : v.zwxy)"})));
        } else {
            const std::vector<std::string> names{"a", "b", "c", "a", "b", "c", "v.x", "v.y", "v.z", "v.w"};
            assign(m_random.among(names), names);
        }
    }

    Random& m_random;
    KernelFunctions m_functions;
    RandomKernel m_kernel;
    std::string m_indent;
    unsigned m_left = 0;
    bool m_hasHelper = false;
    bool m_isInBranch = false;
};

} // namespace

std::string RandomKernel::text() const
{
    return join(lines, "\n") + "\n";
}

RandomKernel randomKernel(Random& random, KernelFunctions functions, unsigned statements)
{
    return KernelWriter(random, functions).write(statements);
}

} // namespace ulpscope::testing
