import re
from pathlib import Path

import pytest

from grader.sandbox.confinement import seccomp, syscalls

HEADERS = {
    "x86_64": Path("/usr/include/x86_64-linux-gnu/asm/unistd_64.h"),
    "aarch64": Path("/usr/include/asm-generic/unistd.h"),
}


@pytest.mark.parametrize("machine", syscalls.ARCHITECTURES)
def test_numbers_are_those_of_the_kernels_headers(machine):
    if not HEADERS[machine].exists():
        pytest.skip(f"The kernel's headers for {machine} are not installed.")
    defined = dict(re.findall(r"#define (__NR\w+)\s+(\w+)", HEADERS[machine].read_text()))
    for name, number in syscalls.numbers(machine).items():
        # A name that differs between 32 and 64 bits is defined in two steps.
        value = defined[f"__NR_{name}"]
        assert int(defined.get(value, value)) == number, name


def test_every_condition_names_a_call_on_the_list():
    assert seccomp._conditions(pid=1).keys() <= syscalls.numbers("x86_64").keys()
