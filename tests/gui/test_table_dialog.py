import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from neurodraw.core.network.templates import layered
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.prepare import dataset_of, ports
from neurodraw.gui.tables.dialog import TableDialog
from neurodraw.gui.tables.models import INPUT, KIND, TARGET

TEXT = "kind\t<b>size</b>\tnote\tprice\n" + "".join(
    f"{'ab'[i % 2]}\t{i if i else 'NA'}\tnote {i}\t{i * i}\n" for i in range(20)
)


@pytest.fixture
def opened(qtbot):
    def opened(task, **options):
        qtbot.addWidget(dialog := TableDialog(task, **options))
        dialog.show()
        return dialog

    return opened


def tick(qtbot, dialog, column, role):
    view = dialog.columns_view
    cell = view.visualRect(dialog.model.index(column, role))
    qtbot.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(cell.left() + 9, cell.center().y())
    )


def test_choosing_columns_with_the_mouse(qtbot, opened):
    dialog = opened(TableTask(text=TEXT))
    qtbot.waitUntil(dialog.use_button.isEnabled)
    assert dialog.chosen_task().inputs == ("kind", "<b>size</b>")
    assert [dialog.model.index(row, KIND).data() for row in (0, 1)] == ["text, values: 2", "number"]
    assert dialog.account.text().splitlines() == dataset_of(TableTask(text=TEXT), None, 0).account.sentences()
    assert "A gap in “<b>size</b>” costs 1 of 20 rows: 2." in dialog.account.text()
    assert dialog.account.textFormat() == Qt.TextFormat.PlainText

    tick(qtbot, dialog, 1, INPUT)
    tick(qtbot, dialog, 0, TARGET)
    qtbot.waitUntil(dialog.use_button.isEnabled)
    assert dialog.account.text().startswith("Rows used: 20 of 20.")
    assert ports(dialog.chosen_task()) == (["price"], ["kind"])

    tick(qtbot, dialog, 2, TARGET)
    qtbot.waitUntil(lambda: "names the rows" in dialog.outcome.text())
    assert not dialog.use_button.isEnabled()


def test_an_ambiguous_comma_is_settled_in_the_dialog(qtbot, opened):
    dialog = opened(TableTask(text="x\ty\n1\t1,234\n2\t5,678\n"))
    qtbot.waitUntil(lambda: "decimal mark" in dialog.outcome.text())
    qtbot.keyClick(dialog.decimal, Qt.Key.Key_Down)
    qtbot.waitUntil(dialog.use_button.isEnabled)
    assert dialog.chosen_task().decimal == "."
    assert dialog.rows_view.model().index(0, 1).data() == "1234"


def test_the_rare_options_reach_the_task(qtbot, opened, tmp_path):
    rows = "".join(f"{'АБВ'[i % 3]};{i * 7 % 11};{-1 if i == 4 else i * i}\n" for i in range(12))
    (tmp_path / "t.csv").write_bytes(f"Цех;Рост;Вес\n{rows}".encode("cp866"))
    dialog = opened(TableTask(str(tmp_path / "t.csv")), test_lines=lambda task: np.array([3]))
    qtbot.waitUntil(dialog.use_button.isEnabled)
    options = dialog.options
    assert not options.isVisible()
    dialog.more.header.click()
    for box, value in ((options.encoding, "cp866"), (options.group, "Цех"), (options.split, "last")):
        box.setCurrentIndex(box.findData(value))
        box.activated.emit(box.currentIndex())
        qtbot.waitUntil(dialog.use_button.isEnabled)
    options.scaling.click()
    qtbot.keyClicks(options.missing, "-1\r")
    qtbot.waitUntil(lambda: "-1 is read as a gap in Вес (1)." in dialog.account.text())
    assert dialog.isVisible()
    assert dialog.rows_view.model().headerData(1, Qt.Orientation.Vertical) == "3 test"
    assert dialog.chosen_task() == TableTask(
        str(tmp_path / "t.csv"),
        "Рост",
        "Вес",
        split="last",
        group="Цех",
        missing="-1",
        encoding="cp866",
        scaling=False,
    )


def test_a_missing_file_is_named_and_pasting_mends_it(qtbot, opened, tmp_path):
    dialog = opened(TableTask(str(tmp_path / "gone.csv")))
    qtbot.waitUntil(lambda: "gone.csv" in dialog.status.text())
    QApplication.clipboard().setText(TEXT)
    dialog.paste()
    qtbot.waitUntil(dialog.use_button.isEnabled)
    assert dialog.chosen_task().text == TEXT


def test_cancel_ends_the_reading(qtbot, opened, monkeypatch):
    closed = []

    def endless(task, network):
        try:
            while True:
                yield 0.5
        finally:
            closed.append(True)

    monkeypatch.setattr("neurodraw.gui.tables.dialog.load", endless)
    dialog = opened(TableTask(text=TEXT))
    qtbot.waitUntil(lambda: dialog.progress.value() == 50)
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: closed == [True])


def test_a_table_that_was_edited_elsewhere_is_read_again_on_coming_back(qtbot, window, tmp_path):
    table, page = tmp_path / "t.csv", window.draw.task.table
    table.write_text("x,y\n" + "".join(f"{x},{x * x}\n" for x in range(20)))
    window.draw.task.set_task(TableTask(str(table)))
    qtbot.waitUntil(lambda: "Rows: 20" in page.summary.text())
    table.write_text(table.read_text() + "20,400\n")
    QApplication.instance().applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    qtbot.waitUntil(lambda: "Rows: 21" in page.summary.text())


@pytest.mark.parametrize(("sizes", "targets"), [("2-2-2", ("c", "d")), ("5-2-2", ("d",)), ("2-2-1", ("d",))])
def test_a_drawing_that_fits_the_table_says_how_many_columns_are_targets(qtbot, opened, sizes, targets):
    dialog = opened(TableTask(text="a,b,c,d\n0.05,0.10,0.01,0.99\n"), network=layered(sizes))
    qtbot.waitUntil(dialog.use_button.isEnabled)
    assert dialog.chosen_task().outputs == targets
