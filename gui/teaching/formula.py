"""The network's formula, and above it, with a parameter selected, the derivative of an output by it."""

from contextlib import suppress

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QWidget

from neurodraw.core.exchange.equations import coder_of, whole_formula
from neurodraw.core.exchange.latex_document import latex_formula
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network import formulas
from neurodraw.core.network.notation import Html
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.port_coding import PortCoder
from neurodraw.gui.teaching.notes import Reader
from neurodraw.gui.theme import theme
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.widgets import button

MAX_SHOWN_PARAMETERS = 400
LEGEND_ON_TOP = 16
"""Entries. With more, it would push the formula out of sight."""
LIVE_PARAMETERS = 60
LIVE_MS = 400


def mathematics(lines: list[str], size: int = 20, hanging: bool = True) -> str:
    """Lines of HTML in a typeface for formulas, the later rows of each indented."""
    indent = 28 if hanging else 0
    style = (
        "font-family: 'STIX Two Text', 'Cambria', 'P052', 'Palatino', serif;"
        f"font-size: {round(size * theme.scale)}px; margin: 0 0 3px {indent}px; text-indent: -{indent}px"
    )
    return "".join(f'<p style="{style}">{line}</p>' for line in lines)


def remark(text: str) -> str:
    return f'<p style="color: {theme.colours.muted}; margin: 0 0 4px 0">{Html().name(text)}</p>'


class FormulaView(Reader):
    def __init__(self, session: TrainingSession) -> None:
        super().__init__()
        self._session, self._document = session, session.document
        self.output = QComboBox()
        self.output.setToolTip(tr("The output whose derivative is shown"))
        self.output.setMaximumWidth(110)
        self.numbers = QCheckBox(tr("Numbers"))
        self.copy_button = button(tr("Copy as LaTeX"), self.copy_latex, "copy")
        self.copy_button.setToolTip(tr("The whole model, with its scaling and every digit"))
        self.tools = QWidget()
        row = QHBoxLayout(self.tools)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.output, self.numbers, self.copy_button):
            row.addWidget(widget)
        self._live = QTimer(self, singleShot=True, interval=LIVE_MS)
        self._written: object = None
        for signal in (
            self._document.changed,
            self._document.selection_changed,
            self._document.columns_changed,
            theme.changed,
        ):
            signal.connect(self._refresh)
        for signal in (self.output.activated, self.numbers.toggled, self._live.timeout):
            signal.connect(self._refresh)
        session.preview.probe_changed.connect(self._refresh)
        self._document.parameters_changed.connect(self._follow_run)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def copy_latex(self) -> None:
        text = latex_formula(self._document.project, self._coder(), self.numbers.isChecked(), self._slope())
        QGuiApplication.clipboard().setText(text)

    def _follow_run(self) -> None:
        small = len(self._document.parameters) <= LIVE_PARAMETERS
        if self.numbers.isChecked() and small and not self._live.isActive():
            self._live.start()

    def _parameter(self) -> int | None:
        """The one selected synapse's weight, or the one selected neuron's bias."""
        selection, network = self._document.selection, self._document.committed.network
        if len(selection.neurons) + len(selection.synapses) != 1:
            return None
        owners = [synapse.ends for synapse in network.synapses] + [neuron.id for neuron in network.biased]
        (owner,) = selection.neurons | selection.synapses
        return owners.index(owner) if owner in owners else None

    def _slope(self) -> tuple[str, int] | None:
        parameter = self._parameter()
        return None if parameter is None else (self.output.currentData(), parameter)

    def _coder(self) -> PortCoder | None:
        """None while the drawing does not fit the columns."""
        project, probe = self._document.project, self._session.preview.probe
        with suppress(InputError):
            if not (project.is_fresh and isinstance(project.task, TableTask)):
                return coder_of(project)
            if probe and not probe.misfit:  # It has read the table, which is not for this thread to do.
                return PortCoder(project.network, probe.prepared.coder.encoding)
        return None

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        network, report = self._document.committed.network, self._document.report
        chosen = self.output.currentData()
        self.output.clear()
        for neuron in network.outputs:
            self.output.addItem(neuron.name, neuron.id)
        self.output.setCurrentIndex(max(0, self.output.findData(chosen)))
        self.output.setVisible(self.output.count() > 1 and self._parameter() is not None)
        self.copy_button.setEnabled(report.computable and network.parameter_count <= formulas.MAX_PARAMETERS)
        if not report.computable:
            text = remark(tr("Only a computable network has a formula."))
        elif network.parameter_count > MAX_SHOWN_PARAMETERS:
            text = remark(tr("This formula is too long to show here."))
        else:
            text = self._typeset()
        if text != self._written:
            self._written = text
            self.show_html(text)

    def _typeset(self) -> str:
        notation, network = (
            Html(theme.colours.accent),
            self._document.columns.name_unnamed(self._document.network),
        )
        whole = whole_formula(network, self._coder(), notation, self.numbers.isChecked(), self._slope())
        entries = [f"{symbol}{_muted(f':&nbsp;{name}')}" for symbol, name in whole.legend.values()]
        legend = mathematics(["&nbsp;&nbsp; ".join(entries)], size=15, hanging=False) if entries else ""
        text = mathematics(_lines(whole.derivative + whole.answers + whole.neurons))
        text = legend + text if len(entries) <= LEGEND_ON_TOP else text + legend
        if whole.inputs or whole.answers:
            text += remark(tr("A name in square brackets is a column's value, in your own units."))
            text += mathematics(_lines(whole.inputs), size=16)
        if self._parameter() is None:
            text += remark(tr("Select a synapse or a neuron to see the derivative by its weight or bias."))
        return text


def _lines(equations: list[formulas.Equation]) -> list[str]:
    return [" ".join([equation.left, "=", *equation.right]) for equation in equations]


def _muted(name: str) -> str:
    return f'<span style="color: {theme.colours.muted}">{name}</span>'
