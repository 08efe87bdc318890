"""Real programs give the same output under the translator as natively."""

import pytest

from tests.support import GIT_VARIABLES
from tests.translator.runs import HERE, natively, needs_translator, translated

pytestmark = [needs_translator, pytest.mark.slow]

SOURCES = {
    "main.c": '#include <stdio.h>\nint main(void) { return printf("%d", 6 * 7) < 0; }',
    "Makefile": "all: a b\n\t@cat a b\na b:\n\t@echo $@ >$@\n.INTERMEDIATE: a b\n",
    "main.rs": """
        use std::{collections::HashMap, panic, thread};
        fn main() {
            let work = |n: u64| (0..200_000).map(|i| (i * n % 5003, i)).collect::<HashMap<_, _>>();
            let threads: Vec<_> = (1..4).map(|n| thread::spawn(move || work(n).len())).collect();
            let sum: usize = threads.into_iter().map(|t| t.join().unwrap()).sum();
            println!("{sum} {}", panic::catch_unwind(|| panic!()).is_err());
        }""",
    # Growing stacks, garbage collection, preemption by signals, and a fault that it recovers from.
    "main.go": """
        package main
        import ("fmt"; "runtime"; "time")
        type tree struct{ left, right *tree }
        func grow(n int) *tree { if n == 0 { return nil }; return &tree{grow(n - 1), grow(n - 1)} }
        func size(t *tree) int { if t == nil { return 0 }; return 1 + size(t.left) + size(t.right) }
        func main() {
            go func() { for {} }()
            sizes := make(chan int)
            for i := 0; i < 8; i++ {
                go func() { t := grow(17); runtime.GC(); sizes <- size(t) }()
            }
            for i := 0; i < 8; i++ { fmt.Println(<-sizes) }
            <-time.After(10 * time.Millisecond)
            defer func() { fmt.Println(recover()) }()
            fmt.Println(grow(0).left)
        }""",
    "Main.java": """
        public class Main {
            static int length(String text) { try { return text.length(); }
                                             catch (NullPointerException e) { return -1; } }
            public static void main(String[] arguments) {
                System.out.println(java.util.stream.IntStream.range(0, 2000000).parallel()
                    .mapToLong(i -> length(i % 100003 == 0 ? null : "n" + i)).sum());
            }
        }""",
}

# What to run natively first, and what to compare.
PROGRAMS = {
    "gcc": ("", "gcc -O2 main.c -o main && ./main && cksum main"),
    "clang": ("", f"clang-19 -O2 -w -S -o - -D_GNU_SOURCE {HERE / 'oracle.c'}"),
    "make": ("", "make -s -j2"),
    "pipeline": ("", "seq 200000 | sort -r | gzip | gunzip | awk '{ s += $1 } END { print s }'; "
                     "yes | head -1; timeout -s KILL 0.1 sleep 5; echo $?"),
    "bash": ("", "bash -c 'sleep 9 & kill $!; wait $!; echo $? $(echo a | tr a b)'"),
    "python": ("", "/usr/bin/python3 -c 'import asyncio, multiprocessing as m, subprocess as s; "
                   "asyncio.run(asyncio.sleep(0.01)); "
                   "print(sum(m.Pool(2).map(abs, range(9999))), s.getoutput(\"echo a\"))'"),
    "perl": ("", "perl -e '$SIG{ALRM} = sub { die }; alarm 1; eval { 1 while 1 }; print `echo a`'"),
    "lua": ("", "lua5.4 -e 's = 0 for i = 1, 1e5 do s = s + select(2, pcall(error, i)) end "
                "print(s)'"),
    "luajit": ("", "luajit -e 's = 0 for i = 1, 3e6 do s = s + #tostring(i % 7) end print(s)'"),
    "sqlite": ("", "sqlite3 :memory: 'with recursive n(i) as (select 1 union select i + 1 from n "
                   "limit 50000) select count(distinct i * i % 1009) from n'"),
    "git": ("", "rm -rf .git; git init -q && git add main.* && git commit -qm a && git gc -q && "
                "git grep -c main && git rev-parse HEAD^{tree}"),
    "rust": ("rustc -O main.rs", "./main"),
    "go": ("GOCACHE=$PWD/cache go build main.go", "./main"),
    "node": ("", "node -e 'const f = n => n < 2 ? n : f(n - 1) + f(n - 2); "
                 "setTimeout(() => console.log(f(32), f(9.5), /a+b/.test(\"aab\")), 10)'"),
    "java": ("javac Main.java", "java Main"),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_real_programs(name, tmp_path, monkeypatch):
    for variable, value in GIT_VARIABLES.items():
        monkeypatch.setenv(variable, value)
    for file, text in SOURCES.items():
        (tmp_path / file).write_text(text)

    setup, command = PROGRAMS[name]
    prepared = natively("sh", "-c", setup, cwd=tmp_path)
    expected = natively("sh", "-c", command, cwd=tmp_path)
    assert prepared.status == expected.status == 0, prepared.errors + expected.errors

    run = translated("sh", "-c", command, cwd=tmp_path)
    assert run.output and run == expected and run.instructions > 0, run.errors
