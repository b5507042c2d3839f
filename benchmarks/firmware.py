"""Flash, RAM, time and float32's error of a 13-20-3 network as a header. Needs the AVR and ARM compilers."""

import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from sklearn.datasets import load_wine

import neurodraw.core as nd

UNO = ["avr-gcc", "-mmcu=atmega328p", "-Os"]
CORTEX = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16", "-Os"]
CORTEX += ["--specs=nano.specs", "--specs=nosys.specs", "-Wl,--gc-sections"]
BARE = """
#include "wine.h"
volatile float given, taken;
int main(void)
{
    float features[WINE_FEATURES], answers[WINE_ANSWERS] = {0};
    for (int i = 0; i < WINE_FEATURES; i++) features[i] = given;
#ifdef PREDICT
    wine_predict(features, answers);
#endif
    taken = features[0] + answers[0];
}
"""
# The free RAM is painted first; what is still painted at the end, the stack never reached.
SIMULATED = """
#include <avr/sleep.h>
#include <string.h>
#include "wine.h"
static const float rows[][WINE_FEATURES] PROGMEM = {%s};
static void put(char c) { while (!(UCSR0A & 1 << UDRE0)) continue; UDR0 = c; }
static void say(uint32_t n) { put('#'); for (int i = 0; i < 8; i++, n >>= 4) put('a' + (n & 15)); put(10); }
int main(void)
{
    uint8_t *lowest = (uint8_t *)RAMSTART;
    uint32_t ticks = 0, bits[WINE_ANSWERS];
    float features[WINE_FEATURES], answers[WINE_ANSWERS];
    memset(lowest, 0xA5, SP - 32 - RAMSTART);
    UCSR0B = 1 << TXEN0;
    TCCR1B = 1 << CS11 | 1 << CS10; /* A tick is 64 cycles. */
    for (unsigned row = 0; row < sizeof rows / sizeof *rows; row++) {
        memcpy_P(features, rows[row], sizeof features);
        TCNT1 = 0;
        wine_predict(features, answers);
        ticks += TCNT1;
        memcpy(bits, answers, sizeof bits);
        for (int i = 0; i < WINE_ANSWERS; i++) say(bits[i]);
    }
    while (*lowest == 0xA5) lowest++;
    say(ticks);
    say(RAMEND + 1 - (unsigned)lowest);
    sleep_cpu();
}
"""


def run(folder, *words):
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def sizes(folder, compiler, *options):
    run(folder, *compiler, *options, "-fstack-usage", "-c", "bare.c")
    run(folder, *compiler, "bare.o", "-lm", "-o", "bare")
    text, data, zeroed = map(int, run(folder, compiler[0].replace("gcc", "size"), "bare").split()[6:9])
    frames = sum(int(line.split()[1]) for line in (folder / "bare.su").read_text().splitlines())
    return np.array([text + data, data + zeroed, frames])


def main(folder):
    rows, kinds = load_wine(return_X_y=True)
    np.savetxt(folder / "wine.csv", np.column_stack([rows, kinds]), "%g", ",")
    project = nd.train(
        nd.layered("13-20-3", "tanh"), nd.TableTask(folder / "wine.csv", classify=True)
    ).project
    print(nd.export(project, folder / "wine.h", "float32").text)
    (folder / "bare.c").write_text(BARE)
    for compiler in UNO, CORTEX:
        whole = sizes(folder, compiler, "-DPREDICT")
        flash, static, _ = whole - sizes(folder, compiler)
        print(f"{compiler[0]}: adds {flash} B of flash and {static} B of static RAM; frames {whole[2]} B")
    table = ", ".join("{" + ", ".join(map(repr, row)) + "}" for row in rows.tolist())
    (folder / "uno.c").write_text(SIMULATED % table)
    run(folder, *UNO, "uno.c", "-lm", "-o", "uno")
    words = re.findall("#([a-p]{8})", run(folder, "simavr", "-m", "atmega328p", "-f", "16000000", "uno"))
    *bits, ticks, stack = (sum(ord(c) - ord("a") << 4 * i for i, c in enumerate(word)) for word in words)
    error = np.array(bits, np.uint32).view(np.float32).reshape(-1, 3) - nd.probabilities(project, rows)
    print(f"Uno: stack {stack} B, {ticks * 64 / 16e3 / len(rows):.1f} ms a row, error {abs(error).max():.1g}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
