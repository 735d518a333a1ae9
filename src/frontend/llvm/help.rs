//! A sentence on each instruction, for the editor.

/// Instructions that share a sentence stand in one row.
const HELP: &[(&str, &str)] = &[
    ("add sub mul", "Integer arithmetic that wraps round."),
    ("udiv urem", "The unsigned quotient or remainder. It is undefined for a divisor of 0."),
    ("sdiv srem", "The signed quotient, rounded towards 0, or its remainder."),
    ("and or xor", "Logic on each bit."),
    ("shl", "Shifts left."),
    ("lshr ashr", "Shifts right: lshr fills with zeros, and ashr with the sign."),
    ("fneg", "Flips the sign of a real."),
    (
        "fadd fsub fmul fdiv",
        "Arithmetic on floats. Without `!fpmath`, a quotient is correctly rounded.",
    ),
    ("frem", "The remainder of a real division, with the sign of the dividend."),
    ("icmp", "Compares integers or pointers. The prefix s is signed, and u unsigned."),
    ("fcmp", "Compares reals. With a NaN the prefix o gives false, and u true."),
    ("trunc", "Keeps the low bits."),
    ("zext sext", "Widens an integer: zext fills with zeros, and sext with the sign."),
    ("fptrunc fpext", "Converts to a narrower or a wider real."),
    ("fptoui fptosi", "Converts a real to an unsigned or a signed integer, rounding towards 0."),
    ("uitofp sitofp", "Converts an unsigned or a signed integer to the nearest real."),
    ("bitcast", "Reads the same bits as another type."),
    ("ptrtoint ptrtoaddr inttoptr", "Converts between a pointer and its address."),
    ("addrspacecast", "Converts a pointer to or from the generic address space."),
    ("select", "The first value where the condition holds, and otherwise the second."),
    ("freeze", "Its operand, or some fixed value if that is undefined."),
    ("extractelement insertelement", "Reads or replaces one element of a vector."),
    ("shufflevector", "Picks elements from two vectors by a constant mask."),
    ("extractvalue insertvalue", "Reads or replaces one member of a structure or an array."),
    ("getelementptr", "The address of an element or a member. It reads no memory."),
    ("alloca", "Reserves private memory for each work-item."),
    ("load store", "Reads or writes the memory of the pointer's address space."),
    ("atomicrmw", "Updates memory atomically, and gives the old value."),
    (
        "cmpxchg",
        "Stores atomically if memory holds the expected value. Gives the old value, and whether it did.",
    ),
    ("fence", "Orders this work-item's accesses to memory."),
    ("call", "Calls a built-in function, or one of this file, which is inlined."),
    ("phi", "The value that belongs to the block from which control came."),
    ("br switch", "Goes to a block, which a condition or a value may choose."),
    ("ret", "Leaves the function."),
    ("unreachable", "Promises that control never comes here."),
];

pub fn help(instruction: &str) -> Option<&'static str> {
    HELP.iter().find(|(names, _)| names.split(' ').any(|name| name == instruction)).map(|row| row.1)
}
