"""Writes seeded random programs in assembly, which end by printing all that they computed.

Flags stay alive across every kind of transfer, and are read only while they are defined, so any
register or flag that the translator disturbs changes the output.
"""

import random

DATA = ["rax", "rcx", "rdx", "rbx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12"]
CONDITIONS = "o no b ae e ne be a s ns p np l ge le g".split()
FUNCTIONS = 6
MEMORY_WORDS = 16

# R15 counts the turns, R14 is scratch, R13 is where a fault resumes, and RBP is random.
FRAME = """
    .intel_syntax noprefix
    .globl _start
_start:
    mov eax, 13; mov edi, 11; lea rsi, action[rip]; xor edx, edx; mov r10d, 8; syscall
    {setup}
    mov r15d, {turns}
turn:
    imul rbp, rbp, 1103515245; add rbp, 12345
    call function0
    {clock}
    dec r15d; jnz turn

    {pushes}
    mov eax, 1; mov edi, 1; mov rsi, rsp; mov edx, {size}; syscall
    mov eax, 1; lea rsi, memory[rip]; mov edx, {memory_size}; syscall
    mov edi, [rsp]; and edi, 63; mov eax, 231; syscall

on_fault:
    mov rax, [rdx + 168]; lea rcx, _start[rip]; sub rax, rcx; add memory[rip], rax
    mov rax, [rdx + 80]; mov [rdx + 168], rax
    ret
restore:
    mov eax, 15; syscall

{functions}

    .data
action: .quad on_fault, 0x04000004, restore, 0
memory: .fill {memory_size}, 1, 90
{tables}
"""

# Often enough for the translator to start keeping a running total.
READ_CLOCK = """
    push rax; push rdx; mov r14d, 24
9:  rdtsc; dec r14d; jnz 9b
    pop rdx; pop rax
"""


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.labels = 0
        self.tables: list[str] = []
        self.helpers: list[str] = []
        self.function = 0

    def label(self) -> str:
        self.labels += 1
        return f"label{self.labels}"

    def register(self) -> str:
        return self.random.choice(DATA)

    def memory(self) -> str:
        return f"qword ptr memory[rip + {8 * self.random.randrange(MEMORY_WORDS)}]"

    def source(self) -> str:
        constant = str(self.random.randrange(-999, 999))
        return self.random.choice([self.register(), self.register(), self.memory(), constant])

    def plain(self, depth: int) -> str:
        to, other = self.register(), self.register()
        condition = self.random.choice(CONDITIONS)
        arithmetic = self.random.choice(["add", "sub", "adc", "sbb", "xor", "cmp"])

        return self.random.choice([
            f"{arithmetic} {to}, {self.source()}",
            f"{arithmetic} {self.memory()}, {to}",
            f"{self.random.choice(['inc', 'dec', 'neg', 'not', 'bswap'])} {to}",
            f"lea {to}, [{other} + rbp * 2 + 7]",
            f"mov r14, {self.source()}; lea {to}, [{to} + r14]",
            f"cmov{condition} {to}, {other}",
            f"set{condition} r14b; movzx r14d, r14b; lea {to}, [r14 + {to} * 2]",
            f"mov [rsp - 8], {to}; mov {to}, {other}; mov {other}, [rsp - 8]",
            f"push {to}; pop {other}",
            f"movq xmm3, {to}; paddq xmm4, xmm3; movq {other}, xmm4",
            "cmc",
        ])

    def chance(self) -> str:
        return f"rorx r14, rbp, {self.random.randrange(16, 56)}"

    def biased_flags(self) -> str:
        """Sets the carry with a chance that is anything from never to always."""
        limit = self.random.choice([0, 1, 20, 128, 236, 255, 256])
        return f"{self.chance()}; movzx r14d, r14b; cmp r14d, {limit}"

    def branch(self, depth: int) -> str:
        other, end = self.label(), self.label()
        condition = self.random.choice(CONDITIONS)
        test = self.random.choice([f"{self.biased_flags()}; jb", f"j{condition}"])
        return (f"{test} {other}\n{self.body(depth)}\njmp {end}\n"
                f"{other}:\n{self.body(depth)}\n{end}:")

    def loop(self, depth: int) -> str:
        start = self.label()
        ending = self.random.choice([
            f"dec qword ptr [rsp]; jnz {start}",
            f"xchg rcx, [rsp]; loop {start}_again; xchg rcx, [rsp]; jmp {start}_end\n"
            f"{start}_again: xchg rcx, [rsp]; jmp {start}\n{start}_end:",
        ])
        turns = self.random.randrange(1, 5)
        return f"push {turns}\n{start}:\n{self.body(0)}\n{ending}\nlea rsp, [rsp + 8]"

    def table(self, labels: list[str]) -> str:
        """Loads R14 with one of four labels."""
        name = self.label()
        self.tables.append(f"{name}: .quad {', '.join(labels)}")
        return (f"{self.chance()}; mov r13d, 3; pext r13, r14, r13\n"
                f"lea r14, {name}[rip]; mov r14, [r14 + r13 * 8]")

    def switch(self, depth: int) -> str:
        cases, end = [self.label() for _ in range(4)], self.label()
        jump = self.random.choice([
            "jmp r14", "mov [rsp - 16], r14; jmp [rsp - 16]",
            "push r14; ret", "push r14; jmp 1f\n1: ret",
        ])
        arms = "\n".join(f"{case}:\n{self.body(0)}\njmp {end}" for case in cases)
        return f"{self.table(cases)}\n{jump}\n{arms}\n{end}:"

    def call(self, depth: int) -> str:
        if self.function == FUNCTIONS - 1:
            return self.plain(depth)

        later = [f"function{number}" for number in range(self.function + 1, FUNCTIONS)]
        callees = self.random.choices(later, k=4)
        return self.random.choice([f"call {callees[0]}", f"{self.table(callees)}\ncall r14"])

    def rarely(self, action: str) -> str:
        """Does it never, now and then, or from some turn on."""
        end = self.label()
        test = self.random.choice([self.biased_flags(), "cmp r15d, 200"])
        return f"{test}; jae {end}\n{action}\n{end}: cmp rax, rbp"

    def helper(self, depth: int) -> str:
        """Adds a function that is short enough to inline, and that may return two bytes on."""
        name, saved = self.label(), self.register()
        opening, closing, size = self.random.choice([
            ("", "", 0),
            (f"push {saved}", f"pop {saved}", 8),
            (f"push {saved}; sub rsp, 200", f"add rsp, 200; pop {saved}; cmp rax, rbp", 208),
        ])
        work = self.random.choice([
            lambda: self.plain(0),
            lambda: self.rarely(self.plain(0)),
            lambda: (f"{self.biased_flags()}; setb r14b; movzx r14d, r14b\n"
                     f"mov r13, [rsp + {size}]; lea r13, [r13 + r14 * 2]; mov [rsp + {size}], r13"),
            lambda: self.fault(0),
            lambda: self.short_call(depth - 1) if depth else "cmc",
        ])()
        self.helpers.append(f"{name}:\n{opening}\ncmp rcx, rbp\n{work}\n{closing}\nret")
        return name

    def short_call(self, depth: int) -> str:
        """Directly, through a variable that may change, or through a stub that jumps by one."""
        first, second = self.helper(depth), self.helper(depth)
        variable, stub = self.label(), self.label()
        self.tables.append(f"{variable}: .quad {first}")
        self.helpers.append(f"{stub}: jmp [{variable} + rip]")

        change = self.rarely(f"lea r14, {second}[rip]; mov {variable}[rip], r14")
        call = self.random.choice([first, f"[{variable} + rip]", stub])
        return f"{self.random.choice(['', change])}\ncall {call}; not ebx"

    def fault(self, depth: int) -> str:
        end = self.label()
        return (f"{self.biased_flags()}; lea r13, {end}[rip]; mov r14d, 0\n"
                f"cmovae r14, r13; mov r14, [r14]\n{self.plain(0)}\n{end}: cmp rax, rbp")

    def body(self, depth: int) -> str:
        kinds = [self.plain, self.branch, self.loop, self.switch, self.call, self.short_call,
                 self.fault]
        weights = [8, 4, 1, 1, 2, 3, 0.3] if depth else [1, 0, 0, 0, 0, 0, 0]
        chosen = self.random.choices(kinds, weights, k=self.random.randrange(0, 4) + depth)
        return "\n".join(kind(depth - 1) for kind in chosen)


def random_program(seed: int, turns: int) -> str:
    writer = Writer(seed)
    keeps_flags_local = seed % 2

    functions = []
    for writer.function in range(FUNCTIONS):
        body = writer.body(3 if writer.function == 0 else 2)
        functions.append(f"function{writer.function}:\n{body}\nret")
    text = "\n".join(functions + writer.helpers)

    # Like compiled code, in which the translator finds room for its quickest counters.
    if keeps_flags_local:
        text = "\n".join(f"{line} cmp rbp, rcx" if line.endswith(":") else line
                         for line in text.splitlines())

    return FRAME.format(
        setup="; ".join(f"mov {name}, {writer.random.getrandbits(63)}" for name in DATA + ["rbp"]),
        turns=turns,
        clock=READ_CLOCK if seed % 5 == 0 else "",
        pushes="; ".join(f"push {name}" for name in DATA),
        size=8 * len(DATA),
        memory_size=8 * MEMORY_WORDS,
        functions=text,
        tables="\n".join(writer.tables),
    )
