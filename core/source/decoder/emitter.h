#pragma once

#include "core/source/interpreter/program.h"

#include <map>

namespace ulpscope::interpreter {

/// The registers of a value: one for each lane or member.
using Lanes = std::vector<Register>;
/// A place in the code that may not have been reached yet.
using Target = std::uint64_t;

/// Builds a program, instruction by instruction.
class Emitter {
public:
    Program program;

    void setLine(const std::optional<SourceLine>& line);
    Register constant(std::uint64_t bits);
    std::optional<std::uint64_t> constantIn(Register candidate) const;
    /// Consecutive ones.
    Lanes newRegisters(std::size_t count);
    /// Returns its address.
    std::uint64_t addVariable(Variable variable);

    Target newTarget();
    void place(Target target) { m_targets[target] = program.instructions.size(); }
    void jump(Op op, Target target, Register condition = 0, bool onlyChooses = false)
    {
        add({.op = op, .mode = onlyChooses, .a = condition, .immediate = target});
    }

    void add(Instruction instruction);
    /// Gives it a new register for its result.
    Register compute(Instruction instruction);
    Lanes computeList(Instruction instruction, const Lanes& operands, std::size_t results);
    /// As if all were moved at once.
    void move(const Lanes& to, const Lanes& from);

    Register integer(Op op, unsigned bits, Register a, Register b, bool isSigned = false);
    Register compare(unsigned relations, unsigned bits, Register a, Register b, bool isSigned = false);
    Register resize(Register value, unsigned from, unsigned to, bool isSigned = false);
    Register select(Register condition, Register ifTrue, Register ifFalse);
    /// The lane whose number is only known when the kernel runs.
    Register pick(const Lanes& lanes, Register index);
    Register convert(Register value, ScalarType from, ScalarType to, Rounding rounding);
    Register load(ScalarType type, Register pointer, std::uint64_t offset, bool isVolatile = false);
    void store(ScalarType type, Register pointer, std::uint64_t offset, Register value, bool isVolatile = false);
    Lanes apply(const FunctionDefinition& function, const Lanes& operands, std::size_t results = 1);

    /// Clang loads a whole vector to use or change one lane. Such a load is dropped if nothing uses its value.
    void markOptional() { m_optional.push_back(program.instructions.size() - 1); }

    Program finish();

private:
    LineIndex m_line = 0;
    std::map<SourceLine, LineIndex> m_lines;
    std::map<std::uint64_t, Register> m_constants{{0, 0}};
    std::vector<std::size_t> m_targets;
    std::vector<std::size_t> m_optional;
};

} // namespace ulpscope::interpreter
