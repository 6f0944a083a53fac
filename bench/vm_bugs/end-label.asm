# finding: the disassembly does not reassemble
JMP end
end:
