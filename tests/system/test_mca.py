"""`tare mca`: two assembly or object files, for CPUs that need not be this machine's."""

import json
import re
import subprocess

import pytest

from tests.support import tare

SUM = """\
double sum(const double *v, long n)
{
    double a = 0, b = 0, c = 0, d = 0;
    for (long i = 0; i < n; i += 4) {
        a += v[i]; b += v[i + 1]; c += v[i + 2]; d += v[i + 3];
    }
    return a + b + c + d;
}
"""
CHAINED_SUM = re.sub(r"[bcd] \+=", "a +=", SUM)


def region(name, *lines):
    return "\n".join([f"# LLVM-MCA-BEGIN {name}", *lines, f"# LLVM-MCA-END {name}", ""])


ADD = region("hot", "addq %rbx, %rax")
MULTIPLY = region("hot", "imulq %rbx, %rax")


@pytest.fixture
def mca(tmp_path):
    def run(old, new, *options, **keywords):
        for name, content in [("old.s", old), ("new.s", new)]:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tare("mca", *options, "old.s", "new.s", cwd=tmp_path, **keywords)

    return run


def loops_of(done):
    assert done.returncode == 0, done.stderr
    return {loop["function"]: loop for loop in json.loads(done.stdout)["loops"]}


def compiled(source, *command):
    options = ["-O1", "-g", "-x", "c", "-", "-o", "/dev/stdout"]
    return subprocess.check_output([*command, *options], input=source.encode())


def test_a_region_has_its_table_its_pressure_and_its_cpu(mca):
    done = mca(ADD, MULTIPLY, "--cpu", "skylake", "--format", "json")
    report, loop = json.loads(done.stdout), loops_of(done)["hot"]

    assert (loop["kind"], loop["status"], loop["line"]) == ("region", "changed", 1)
    assert loop["base"]["cycles_per_iteration"] == pytest.approx(1, abs=0.1)
    assert loop["head"]["cycles_per_iteration"] == pytest.approx(3, abs=0.1)
    assert loop["head"]["instructions"] == [{
        "text": "imulq %rbx, %rax", "uops": 1, "latency": 3, "reciprocal_throughput": 1,
        "may_load": False, "may_store": False, "side_effects": False, "critical": True,
        "pressure": {"SKLPort1": 1},
    }]
    assert "imulq waits for its own result" in loop["head"]["bottleneck"]
    assert [(r["status"], r["decides"]) for r in report["rows"]] == [("regressed", False)]

    [cpu] = report["cpus"]
    resources = {resource["name"]: resource for resource in cpu["resources"]}
    masks = {name: int(resource["mask"], 16) for name, resource in resources.items()}
    assert all(re.fullmatch("0x[0-9a-f]{16}", r["mask"]) for r in cpu["resources"])
    assert resources["SKLPort01"]["members"] == ["SKLPort0", "SKLPort1"]
    assert (masks["SKLPort01"] ^ masks["SKLPort0"] ^ masks["SKLPort1"]).bit_count() == 1


@pytest.mark.parametrize("form", ["-S", "-c"])
@pytest.mark.parametrize("compiler, cpu, addition", [
    (["clang-19", "--target=x86_64-linux-gnu"], "znver3", "addsd"),
    (["clang-19", "--target=aarch64-linux-gnu"], "neoverse-n1", "fadd"),
    (["clang-19", "--target=riscv64-linux-gnu"], "sifive-x280", "fadd.d"),
])
def test_a_longer_chain_shows_in_a_function_s_loop(mca, compiler, cpu, addition, form):
    old, new = (compiled(source, *compiler, form) for source in [SUM, CHAINED_SUM])
    loops = loops_of(mca(old, new, "--cpu", cpu, "--function", "sum", "--format", "json"))

    assert set(loops) == {"sum, outside its loops", "sum, loop 1"}
    assert loops["sum, loop 1"]["percent"] > 50
    assert " → ".join([addition] * 4) in loops["sum, loop 1"]["head"]["bottleneck"]


def test_gcc_s_debug_directives_and_landing_pads_are_passed_over(mca):
    old, new = (compiled(s, "gcc", "-S", "-fcf-protection") for s in [SUM, CHAINED_SUM])
    done = mca(old, new, "--format", "json")

    assert loops_of(done)["sum, loop 1"]["percent"] > 50
    assert "endbr64" not in done.stdout


def test_each_vector_instruction_follows_its_own_instruments(mca):
    def vector(name, lmul, sew):
        instruments = [f"# LLVM-MCA-RISCV-LMUL {lmul}", f"# LLVM-MCA-RISCV-SEW {sew}"]
        return region(name, *instruments, "vadd.vv v8, v8, v16", "vdiv.vv v24, v24, v16")

    text = (
        vector("narrow", "m1", "e64") + region("unset", "vadd.vv v8, v8, v16")
        + vector("wide", "M8", "E64") + vector("bytes", "M1", "E8")
        + region("load", "# LLVM-MCA-RISCV-LMUL M2", "vle32.v v8, (a0)")
        + "vsetvli a0, a1, e64, m1, ta, ma\n" + region("after", "vadd.vv v8, v8, v16")
    )
    done = mca(text, text, "--cpu", "sifive-x280", "--format", "json")
    tables = {name: loop["head"]["instructions"] for name, loop in loops_of(done).items()}

    def cost(name, index=0):
        return tables[name][index]["reciprocal_throughput"]

    assert cost("wide") > 4 * cost("narrow")
    assert cost("bytes", 1) > cost("narrow", 1)
    assert (cost("unset"), cost("after")) == (cost("wide"), cost("narrow"))
    assert (tables["load"][0]["lmul"], tables["load"][0]["sew"]) == ("M2", "E32")
    assert "'unset' has vector instructions under no vsetvli" in done.stdout


def test_aarch64_regions_may_have_its_own_comments(mca):
    old = "// LLVM-MCA-BEGIN k\n1: add x0, x0, #1\n b.ne 1b // LLVM-MCA-END k\n ret\n"
    new = old.replace("add x0, x0, #1", "mul x0, x0, x1")
    done = mca(old, new, "--cpu", "cortex-a55,neoverse-n1", "--format", "json")
    loops = json.loads(done.stdout)["loops"]

    assert [loop["cpu"] for loop in loops] == ["cortex-a55", "neoverse-n1"]
    assert all(loop["head"]["length"] == 2 and loop["percent"] > 30 for loop in loops)


def test_a_bom_crlf_includes_and_intel_syntax_change_nothing(mca, tmp_path):
    (tmp_path / "body.inc").write_text("lock add qword ptr [rdi], rax\n")
    new = "\ufeff.intel_syntax noprefix\n" + region("hot", '.include "body.inc"')
    old = region("hot", "lock", "addq %rax, (%rdi)")
    loop = loops_of(mca(old, new.replace("\n", "\r\n"), "--format", "json"))["hot"]

    assert (loop["status"], loop["percent"], loop["head"]["length"]) == ("same", 0, 1)


def test_what_the_cpu_lacks_is_named_and_the_rest_analysed(mca):
    text = ADD + region("wide", "vaddps %zmm0, %zmm1, %zmm2", "incq %rax")
    loops = loops_of(mca(text, text, "--cpu", "btver2", "--format", "json"))

    assert loops["hot"]["percent"] == 0
    assert "vaddps" in loops["wide"]["head"]["problem"]


def test_raw_bytes_are_never_called_the_same(mca):
    old, new = (region("raw", "incq %rax", f".byte {byte}") for byte in [0x90, 0xf5])
    done = mca(old, new, "--format", "json")
    [loop] = json.loads(done.stdout)["loops"]

    assert (done.returncode, loop["status"]) == (3, "unknown")
    assert "bytes" in loop["head"]["problem"]


def test_a_region_on_one_side_only_is_named(mca):
    done = mca(ADD, ADD + region("extra", "incq %rax"))
    assert (done.returncode, "only new.s has the region 'extra'" in done.stdout) == (0, True)


def test_text_and_markdown_lead_with_the_worst(mca):
    name = "<b>@all</b>|"
    old, new = ADD.replace("hot", name), MULTIPLY.replace("hot", name)
    text = mca(old, new, "--cpu", "skylake").stdout
    markdown = mca(old, new, "--cpu", "skylake", "--format", "markdown").stdout

    assert text.startswith(f"Slower: {name} on skylake takes an estimated 3.0")
    assert re.search(r"SKLPort1 +1 unit +0x[0-9a-f]{16} ", text)
    assert "<details><summary>A loop's instructions" in markdown
    assert "<b>" not in re.sub("`[^`]*`", "", markdown)


@pytest.mark.parametrize("new, options, message", [
    (ADD, ["--cpu", "skylak"], "unknown CPU 'skylak'; for x86_64"),
    (ADD, ["--cpu", "neoverse-n1", "--triple", "x86_64"], "is a CPU for aarch64"),
    (ADD, ["--triple", "vax"], "unknown triple 'vax'"),
    (ADD, ["--triple", "aarch64"], "so name a CPU: "),
    (ADD, ["--features", "+warp"], "'+warp' is not a recognized feature"),
    (ADD, ["--function", "f"], "old.s has no function 'f'; it has none"),
    (region("other", "nop"), ["--region", "hot"], "new.s has no region 'hot'; it has other"),
    (region("other", "nop"), [], "only new.s has the region 'other'"),
    ("nop\nfrobnicate %rax\n", [], "line 2: invalid instruction mnemonic 'frobnicate'"),
    ("nop\n# LLVM-MCA-END hot\n", [], "ends no region"),
    (b"\0\1\2\3", [], "not recognized as a valid object file"),
])
def test_bad_input_is_refused_with_its_cause(mca, new, options, message):
    done = mca(ADD, new, *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_missing_file_or_tool_is_named(mca):
    assert "cannot read /no/old.s" in tare("mca", "/no/old.s", "/no/new.s").stderr

    done = mca(ADD, ADD, env={"TARE_LLVM_MCA": "/no/llvm-mca"})
    assert (done.returncode, "/no/llvm-mca" in done.stderr) == (3, True)
