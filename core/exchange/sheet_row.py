"""One case as one row of spreadsheet formulas: its features, its answers, a note, and then the working.

A row refers to no other row, so it can be copied, sorted and deleted.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from xlsxwriter.utility import quote_sheetname, xl_col_to_name

from neurodraw.core.engine.reference import incoming
from neurodraw.core.engine.symbols import ELEMENTARY, Language, Symbol, evaluated
from neurodraw.core.exchange.traced import traced_activation, traced_answers, traced_inputs
from neurodraw.core.messages import InputError, tr
from neurodraw.core.pipeline.prediction import Predictor, likeliest

MAX_COLUMNS = 16_384
ROW = "\0"
"""Stands for the row's number in a formula."""
FIRST_WEIGHT = 3
"""A neuron's row of weights starts with its name, activation and bias. Then each source has a column."""
FINE, OUTSIDE, UNUSABLE = range(3)
"""The states of a feature's cell."""

SPREADSHEET = Language(
    {
        **{name: f"{name.upper()}({{}})" for name in ELEMENTARY},
        "eq": "({} = {})",
        "floor": "INT({})",
        "log": "LN({})",
        "log1p": "LN(1 + {})",
        "pow": "POWER({}, {})",
        "sigmoid": "(1 / (1 + EXP(MIN(-{}, 700))))",  # An overflow is an error there, and not infinity.
        "where": "IF({}, {}, {})",
    },
    lambda value: repr(value).removesuffix(".0").upper() if np.isfinite(value) else "NA()",
    longest_inline=200,  # Excel nests 64 functions at most.
)


@dataclass
class Cell:
    heading: str
    formula: str = ""
    """Empty where the user types."""
    values: Sequence[Any] = field(default_factory=list)
    """What it shows for each of the rows given."""


def require_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        message = tr("This network needs more than the {limit:,} columns that a spreadsheet has.")
        raise InputError(message.format(limit=MAX_COLUMNS))


def at(first: int, last: int | None = None, row: object = ROW) -> str:
    """A cell or a run of cells, by columns from 0."""
    return ":".join(f"${xl_col_to_name(column)}{row}" for column in (first, last) if column is not None)


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


class SheetRow:
    def __init__(
        self,
        predictor: Predictor,
        names: Sequence[str],
        rows: np.ndarray,
        weights_sheet: str,
        lists: Sequence[str],
    ) -> None:
        """`names` are the neurons'. `lists` say where each feature's categories are, and then the classes."""
        self._predictor, encoding = predictor, predictor.encoding
        self.feature_count = len(encoding.features)
        self.cells = [Cell(column.name) for column in encoding.features]
        self.cells += [Cell(column.name) for column in encoding.targets]
        self.cells += [Cell(f"p({name})") for name in encoding.classes or ()]
        self.note = self._add(Cell(tr("Note")))
        self._known: dict[str, np.ndarray] = {}
        features = self._read(rows, lists)
        self._first_neuron = len(self.cells)
        self.cells += map(Cell, names)
        self._compute(features, quote_sheetname(weights_sheet))
        self._answer(lists[-1])
        require_columns(len(self.cells))

    def state(self, feature: int) -> int:
        """The column that holds FINE, OUTSIDE or UNUSABLE for this feature."""
        return self._worst - self.feature_count + feature

    def _add(self, cell: Cell) -> int:
        require_columns(len(self.cells) + 1)
        self.cells.append(cell)
        return len(self.cells) - 1

    def _read(self, rows: np.ndarray, lists: Sequence[str]) -> list[str]:
        """Where each feature is as a number."""
        encoding, places, states = self._predictor.encoding, [], []
        for index, (column, values) in enumerate(zip(encoding.features, rows.T, strict=True)):
            place, state, usable = at(index), str(FINE), np.isfinite(values)
            outside, tests = np.zeros(len(rows), int), [f"ISNUMBER({place})"]
            if column.categories:
                # MATCH would ignore case and take * and ? as wildcards.
                found = f"SUMPRODUCT(EXACT({lists[index]}, {place}) * ROW({lists[index]})) - 2"
                place = at(self._add(Cell(column.name, found, np.where(usable, values, -2).tolist())))
                tests = [f"{place} >= 0"]
            elif bounds := self._predictor.ranges[index]:
                low, high = map(SPREADSHEET.literal, bounds)
                state = f"IF(OR({place} < {low}, {place} > {high}), {OUTSIDE}, {FINE})"
                outside[(values < bounds[0]) | (values > bounds[1])] = OUTSIDE
            for code in (code for name, code in encoding.gap_codes if name == column.name):
                tests.append(f"{at(index)} <> {SPREADSHEET.literal(code)}")
                usable &= values != code
            test = tests[0] if len(tests) == 1 else f"AND({', '.join(tests)})"
            heading = tr("state of {name}").format(name=column.name)
            shown = np.where(usable, outside, UNUSABLE).tolist()
            states.append(Cell(heading, f"IF({test}, {state}, {UNUSABLE})", shown))
            places.append(place)
            self._known[place] = values
        columns = list(map(self._add, states))
        worst = np.max([state.values for state in states], axis=0)
        self._worst = self._add(
            Cell(tr("worst state"), f"MAX({at(columns[0], columns[-1])})", worst.tolist())
        )
        self._ready = worst < UNUSABLE
        return places

    def _fill(self, column: int, text: str, symbol: Symbol) -> str:
        (values,) = evaluated([symbol], self._known)
        self._known[at(column)] = values = np.broadcast_to(values, self._ready.shape)
        cell = self.cells[column]
        cell.formula = f'IF({at(self._worst)} < {UNUSABLE}, {text}, "")'
        cell.values = _where(self._ready & np.isfinite(values), values.tolist())
        return at(column)

    def _write(self, first: int, results: Sequence[Symbol]) -> list[str]:
        def keep(symbol: Symbol, text: str) -> str:
            return self._fill(self._add(Cell(tr("step"))), text, symbol)

        texts = SPREADSHEET.spelt(results, keep)
        return [
            self._fill(column, *each) for column, each in enumerate(zip(texts, results, strict=True), first)
        ]

    def _compute(self, features: list[str], sheet: str) -> None:
        predictor, first = self._predictor, self._first_neuron
        graph, coder, parameters = predictor.graph, predictor.coder, predictor.parameters
        inputs = traced_inputs(coder, features)
        for index, scaling in enumerate(coder.encoding.inputs):
            inputs[index] = (inputs[index] - scaling.offset) / scaling.scale
        self._write(first, inputs)
        for index, synapses in enumerate(incoming(graph)):
            neuron, sources, row = graph.input_count + index, graph.sources[synapses], f"${index + 2}"
            low, high = int(sources.min()), int(sources.max())
            weights = f"{sheet}!{at(FIRST_WEIGHT + low, FIRST_WEIGHT + high, row)}"
            bias = f"{sheet}!{at(FIRST_WEIGHT - 1, row=row)}"
            total = f"(SUMPRODUCT({at(first + low, first + high)}, {weights}) + {bias})"
            values = np.array([self._known[at(first + source)] for source in sources.tolist()])
            with np.errstate(all="ignore"):
                self._known[total] = parameters[synapses] @ values + parameters[graph.biases[index]]
            self._write(first + neuron, [traced_activation(graph.activations[neuron], total)])

    def _answer(self, classes_list: str) -> None:
        graph, classes = self._predictor.graph, self._predictor.encoding.classes
        neurons = range(self._first_neuron, self._first_neuron + graph.neuron_count)
        answers = traced_answers(self._predictor.coder, list(map(at, neurons[-graph.output_count :])))
        columns = range(self.note - len(answers), self.note)
        values = np.column_stack([self._known[place] for place in self._write(columns[0], answers)])
        answered = self._ready & np.isfinite([self._known[at(column)] for column in neurons]).all(axis=0)
        defined = f"COUNT({at(neurons[0], neurons[-1])}) = {len(neurons)}"
        for cell in self.cells[columns[0] : self.note]:
            cell.formula = cell.formula.replace(f"{at(self._worst)} < {UNUSABLE}", defined, 1)
            cell.values = _where(answered, cell.values)
        if classes:
            shares, cell = at(columns[0], columns[-1]), self.cells[self.feature_count]
            cell.formula = f'IF({defined}, INDEX({classes_list}, MATCH(MAX({shares}), {shares}, 0)), "")'
            cell.values = _where(answered, [[*classes, ""][best] for best in likeliest(values)])
        self._explain(defined, answered)

    def _explain(self, defined: str, answered: np.ndarray) -> None:
        needs, outside = tr("Needs a value for:") + " ", tr("Outside the training range:") + " "
        undefined, last = tr("An input's formula is undefined here."), self.feature_count - 1
        worst, states = at(self._worst), self.cells[self.state(0) : self._worst]
        culprit = f"INDEX({at(0, last, '$1')}, MATCH({worst}, {at(self.state(0), self.state(last))}, 0))"
        note = f'IF({worst} = {OUTSIDE}, {quoted(outside)} & {culprit}, "")'
        note = f"IF({defined}, {note}, {quoted(undefined)})"
        note = f"IF({worst} = {UNUSABLE}, {quoted(needs)} & {culprit}, {note})"
        notes = []
        for row, has_answer in zip(np.array([state.values for state in states]).T, answered, strict=True):
            name = self.cells[row.argmax()].heading
            texts = ["", outside + name] if has_answer else [undefined] * 2
            notes.append("" if row.min() == UNUSABLE else [*texts, needs + name][row.max()])
        self.cells[self.note] = Cell(tr("Note"), f'IF(COUNTA({at(0, last)}) = 0, "", {note})', notes)


def _where(shown: np.ndarray, values: Sequence[Any]) -> list[Any]:
    return [value if is_shown else "" for is_shown, value in zip(shown, values, strict=True)]
