"""C in float32, and as a header: on this computer, on a simulated Arduino Uno, and built for a Cortex-M."""

import re
import shutil
import subprocess

import numpy as np
import pytest

from neurodraw.core.exchange.export import export
from neurodraw.core.messages import InputError
from neurodraw.core.network.templates import layered
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.pipeline.usual_rows import random_rows
from neurodraw.core.project import Project, save
from neurodraw.core.tasks.model import Column, Encoding

STRICT = ["-pedantic", "-Wall", "-Wextra", "-Werror"]
UNO = ["-mmcu=atmega328p", "-Os"]
CORTEX = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16", "-Os"]
# Each answer is printed as its bits. On the AVR that goes to the serial port, and sleep ends the simulation.
SKETCH = """
#include <string.h>
#include "net.h"
#ifdef __AVR__
#include <avr/sleep.h>
#define START (UCSR0B = 1 << TXEN0)
#define END sleep_cpu()
static void putchar_(char c) { while (!(UCSR0A & 1 << UDRE0)) continue; UDR0 = c; }
#else
#include <stdio.h>
#define START
#define END
#define putchar_ putchar
#endif
static const float rows[][NET_FEATURES] NEURODRAW_FLASH = {%s};
int main(void)
{
    START;
    for (unsigned row = 0; row < sizeof rows / sizeof *rows; row++) {
        float features[NET_FEATURES], answers[NET_ANSWERS];
        for (int i = 0; i < NET_FEATURES; i++) NEURODRAW_READ(features[i], rows[row][i]);
        net_predict(features, answers);
        for (int i = 0; i < NET_ANSWERS; i++) {
            uint32_t bits;
            memcpy(&bits, answers + i, 4);
            putchar_('#');
            for (int shift = 28; shift >= 0; shift -= 4) putchar_('a' + (bits >> shift & 15));
            putchar_('\\n');
        }
    }
    END;
}
"""


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=60, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def sketch_answers(folder, project, rows, compiler, runner=()):
    export(project, folder / "net.h", "float32")
    table = ", ".join("{" + ", ".join(f"{value!r}f" for value in row) + "}" for row in rows.tolist())
    (folder / "sketch.c").write_text(SKETCH % table)
    run(*compiler, *STRICT, folder / "sketch.c", "-lm", "-o", folder / "sketch")
    words = re.findall("#([a-p]{8})", run(*runner, folder / "sketch"))
    bits = [int(word.translate(str.maketrans("abcdefghijklmnop", "0123456789abcdef")), 16) for word in words]
    return np.array(bits, np.uint32).view(np.float32).reshape(len(rows), -1)


def on_uno(folder, project, rows):
    compiler = ["avr-g++", "-std=gnu++11", *UNO]  # A sketch is C++.
    return sketch_answers(folder, project, rows, compiler, ["simavr", "-m", "atmega328p", "-f", "16000000"])


def sizes(tool, path):
    text, data, zeroed = map(int, run(tool, path).splitlines()[1].split()[:3])
    return text + data, data + zeroed


@pytest.fixture
def wine_sized():
    network = layered("13-20-3", "tanh")
    return Project(network.with_parameters(np.random.default_rng(0).normal(0, 0.5, network.parameter_count)))


@needs("cc")
def test_float32_never_widens_to_double(case, tmp_path):
    found = sketch_answers(tmp_path, *case, ["cc", "-std=c99", "-Wdouble-promotion", "-Wfloat-conversion"])
    np.testing.assert_allclose(found, Predictor(case[0]).answers(case[1]), rtol=2e-4, atol=2e-4)


@needs("avr-g++", "simavr")
def test_an_uno_computes_every_kind_of_network(case, tmp_path):
    project, rows = case[0], case[1][:4]
    expected = Predictor(project).answers(rows)
    np.testing.assert_allclose(on_uno(tmp_path, project, rows), expected, rtol=2e-4, atol=2e-4)


@needs("avr-g++", "simavr")
def test_weights_take_none_of_an_unos_memory(wine_sized, tmp_path):
    rows = random_rows(Predictor(wine_sized), 5)
    np.testing.assert_allclose(
        on_uno(tmp_path, wine_sized, rows), Predictor(wine_sized).answers(rows), atol=1e-5
    )
    flash, memory = sizes("avr-size", tmp_path / "sketch")
    assert flash < 5000 and memory == 0
    for precision in ("float32", "float64"):
        export(wine_sized, tmp_path / "net.c", precision)
        run("avr-gcc", "-std=c99", *UNO, *STRICT, "-c", tmp_path / "net.c", "-o", tmp_path / "net.o")


@needs("arm-none-eabi-gcc")
def test_a_cortex_needs_no_memory_no_heap_and_no_double(wine_sized, tmp_path):
    export(wine_sized, tmp_path / "net.h", "float32")
    (tmp_path / "use.c").write_text(
        '#include "net.h"\nint use(float *x, float *y) { return net_predict(x, y); }\n'
    )
    run("arm-none-eabi-gcc", "-std=c99", *CORTEX, *STRICT, "-c", "use.c", cwd=tmp_path)
    assert sizes("arm-none-eabi-size", tmp_path / "use.o")[1] == 0
    assert run("arm-none-eabi-nm", "--undefined-only", tmp_path / "use.o").split() == ["U", "tanhf"]


@needs("cc")
def test_two_headers_go_into_one_program(wine_sized, tmp_path):
    export(wine_sized, tmp_path / "one.h", "float32")
    export(Project(layered("1-1").with_parameters([2, 1])), tmp_path / "two.h")
    includes = '#include "one.h"\n#include "two.h"\n#include "two.h"\n'
    (tmp_path / "use.c").write_text(
        includes + "int main(void) { double x = 3, y; two_predict(&x, &y); return y != 7; }\n"
    )
    run("cc", "-std=c99", *STRICT, "use.c", "-lm", "-o", "use", cwd=tmp_path)
    run(tmp_path / "use")


@needs("cc")
@pytest.mark.parametrize("weight", [1, 1e4])
def test_the_stated_error_is_that_of_the_compiled_code(command, tmp_path, weight):
    """Large weights that cancel, as a close fit has, lose more."""
    project = Project(layered("1-2-1", "tanh").with_parameters([1, 1.001, weight, -weight, 0.1, 0.1, 0.3]))
    rows = random_rows(Predictor(project), 1000)
    found = np.abs(sketch_answers(tmp_path, project, rows, ["cc"]) - Predictor(project).answers(rows)).max()
    rounding = export(project, tmp_path / "net.h", "float32")
    assert 0.5 < rounding.errors["y"] / found < 2
    save(project, tmp_path / "net.json")
    assert rounding.text in command("export", tmp_path / "net.json", "-o", tmp_path / "n.c", "--float32")[1]


def test_numbers_beyond_float32_are_refused(tmp_path):
    for parameters in ([1e39, 1, 0, 0], [1e30, 1e30, 0, 0]):
        with pytest.raises(InputError, match="Export it in float64"):
            export(layered("1-1-1", "relu").with_parameters(parameters), tmp_path / "net.h", "float32")


@needs("cc")
def test_the_program_reads_quoted_cells(tmp_path):
    encoding = Encoding((Column("kind, or sort", ("a,b", 'say "hi"', "c")), Column("x")), (Column("y"),))
    export(Project(layered("4-1").with_parameters([1, 2, 3, 10, 0]), encoding=encoding), tmp_path / "n.c")
    run("cc", tmp_path / "n.c", "-lm", "-o", tmp_path / "n")
    rows = '\ufeff"kind, or sort",x\r\n"a,b",1\r\n "say ""hi""" , "2"\nc,3\nsay "hi",4\n"",5'
    assert run(tmp_path / "n", input=rows).split() == ["11", "22", "33", "42", "nan"]
    for refused in ('"a,b,1\n', "a,b,1\n", 'c,"1\n', "c,1,2,3,4\n"):
        assert subprocess.run([tmp_path / "n"], input=refused, capture_output=True, text=True).returncode == 2
