"""The reader's rules about the data: each fires on its kind of table, and not on honest data."""

import datetime as dt
import json
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import neurodraw.core as nd
from neurodraw.core.messages import InputError
from neurodraw.core.network.templates import layered
from neurodraw.core.tasks.account import Dropped, GapCode, WildCell
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.prepare import dataset_of
from neurodraw.core.tasks.tables import delimited
from neurodraw.core.tasks.tables.frames import dataset
from neurodraw.core.tasks.tables.reading import load_table

RNG = np.random.default_rng(0)
A, B = RNG.uniform(5, 30, (2, 24)).round(1)
Y = (2 * A + B).round(1)
ROWS = [[*row] for row in zip(A, B, Y, strict=True)]
NAMES = ["speed", "torque", "power"]
DAYS = [dt.date(2024, 1, 20) + dt.timedelta(day) for day in range(24)]


def text(*rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def read(content, sizes=None, **options):
    return dataset_of(TableTask(text=content, **options), sizes and layered(sizes), 0)


def columns(**named):
    return text(named, *zip(*named.values(), strict=True))


def assert_rows(data):
    assert (data.account.inputs, data.account.targets) == (("speed", "torque"), ("power",))
    assert np.hstack([data.feature_values, data.target_values]).tolist() == ROWS


def reasons(data):
    return {each.column: each.reason for each in data.account.left_out}


@pytest.mark.parametrize("label", ["Summe", "合計", "Yhteensä", ""])
@pytest.mark.parametrize("above", [False, True])
def test_a_total_is_a_row_that_sums_the_others(label, above):
    total = [label, *np.sum(ROWS, axis=0).round(1)]
    rows = [[f"T{number}", *row] for number, row in enumerate(ROWS)]
    data = read(text(["part", *NAMES], *([total, *rows] if above else [*rows, total])))
    assert_rows(data)
    assert data.account.dropped == (Dropped("total", 1, (2 if above else 26,)),)


def test_totals_of_other_shapes():
    sums, means = np.sum(ROWS, axis=0).round(1), np.mean(ROWS, axis=0).round(2)
    assert_rows(read(text(NAMES, *ROWS, sums)))
    assert_rows(read(text(NAMES, *ROWS, ["Gesamt", *sums[1:]], ["Mittel", *means[1:]])))
    assert_rows(read(text(NAMES, *ROWS, sums, means)))
    parts = [[*ROWS[at : at + 8], np.sum(ROWS[at : at + 8], axis=0).round(1)] for at in (0, 8, 16)]
    assert_rows(read(text(NAMES, *parts[0], *parts[1], *parts[2], sums)))
    assert_rows(dataset(pd.DataFrame([*ROWS, sums], columns=NAMES)))


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 2], [2, 4], [3, 6]],
        [[0, 0], [1, 1], [1, 1], [2, 2], [4, 4]],
        [[1, 5], [2, 3], [3, 8], [4, 1], [5, 9], [15, 4]],
        [[10, 1, 4], [20, 1, 6], [10, 3, 8], [20, 3, 10], [15, 2, 7]],
        [[x, x**3] for x in (-3, -2, -1, 1, 2, 3, 0)],
        [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 2]],
        [[x, 2 * x, 3 * x] for x in range(1, 20)],
        [[x + step for step in range(5)] for x in range(1, 9)],
        [[1, 2, 3], *np.random.default_rng(1).integers(1, 9, (20, 3))],
    ],
)
def test_honest_rows_stay(rows):
    assert len(read(text("abcde"[: len(rows[0])], *rows))) == len(rows)


@pytest.mark.parametrize("code", [-999, -200, -9999.0, 9999, -99.9, 999.9])
def test_a_repeated_value_far_outside_is_a_gap(code):
    content = columns(a=[code, *A[1:]], y=[*Y[:-2], code, code])
    data = read(content)
    assert data.lines.tolist() == list(range(3, 24))
    assert data.account.gap_codes == (GapCode("a", f"{code:g}", 1), GapCode("y", f"{code:g}", 2))
    assert f"{code:g} is read as a gap in a (1), y (2)." in data.account.sentences()
    assert len(read(content, missing=())) == 24


def test_a_trained_network_remembers_the_codes():
    trained = nd.train(layered("1-1"), TableTask(text=columns(a=[-200, -200, *A[2:]], y=Y)), epochs=1).project
    assert np.isnan(nd.predict(trained, TableTask(text="a\n12\n-200\n"))).ravel().tolist() == [False, True]
    assert np.isfinite(nd.predict(trained, TableTask(text="a\n12\n-200\n", missing=()))).all()


def test_given_codes_replace_the_guess():
    content = columns(a=["n.d.", 0, *A[2:]], y=[*Y[:-2], -999, -999])
    assert len(read(content, missing=("n.d.", "0,0"))) == 22
    assert len(dataset(np.c_[A, [-1, *Y[1:]]], missing=-1)) == 23


def test_honest_columns_have_no_gap_codes():
    rng = np.random.default_rng(2)
    for size in (12, 40, 300, 3000) * 5:
        honest = {
            "tail": (rng.pareto(1, size) + 1).round(),
            "skewed": rng.lognormal(0, 2, size).round(),
            "mostly 0": np.where(rng.random(size) < 0.9, 0, rng.choice([100, 500], size)),
            "off or on": np.where(rng.random(size) < 0.3, 0, rng.normal(230, 1, size)),
            "dose": rng.choice([0, 0.1, 1, 10, 100, 1000], size),
            "percent": rng.integers(0, 100, size),
            "price": rng.choice([199, 299, 499, 999], size),
            "frost": rng.normal(5, 8, size).round(),
            "digit": rng.choice([0, 1, 2, 9], size),
        }
        assert dataset(honest, np.arange(size) / 7).account.gap_codes == ()


def test_a_wild_cell_is_named_and_kept():
    data = read(columns(a=[*A[:5], 999999, *A[6:]], y=Y))
    assert len(data) == 24
    assert json.loads(json.dumps(data.account.as_json()))["wild_cells"] == [
        {"column": "a", "line": 7, "value": 999999}
    ]
    assert data.account.wild_cells == (WildCell("a", 7, 999999),)


@pytest.mark.parametrize("form", ["{} kg", "{}°C", "{} р.", "EUR {}", "{} m2", "{} Ђ", "R$ {}"])
def test_numbers_with_one_affix(form):
    rows = [[form.format(cell).replace(".", ",", 1) for cell in row] for row in ROWS]
    assert_rows(read(text(NAMES, *rows, separator=";")))


@pytest.mark.parametrize("form", ["class {}", "Q{}", "type_{}"])
def test_numbered_labels_stay_classes(form):
    data = read(columns(a=A, kind=[form.format(row % 3 + 1) for row in range(24)]))
    assert data.encoding.classes == tuple(form.format(number) for number in (1, 2, 3))


def test_points_that_mark_thousands():
    rents = [f"{rent:,}".replace(",", ".") for rent in range(500, 1700, 60)]
    rows = [["area", "rent"], *zip(range(40, 140, 5), rents, strict=True)]
    assert read(text(*rows, separator=";")).target_values[:, 0].tolist() == list(range(500, 1700, 60))
    for content in (text(*rows), text(rows[0], *rows[10:], separator=";")):
        with pytest.raises(InputError, match=r"1\.040 may be a fraction or thousands"):
            read(content)
    assert read("x,y\n1,1.125\n2,2.250\n3,3\n").target_values[0] == 1.125


@pytest.mark.parametrize(
    "content",
    [
        text(NAMES, ["rpm", "Nm", "kW"], *ROWS),
        text(NAMES, ["", "", "hp"], *ROWS),
        text(NAMES, "ccc", ["", "", "class"], *ROWS, separator="\t"),
        text(NAMES, [1, 2, 3], *ROWS),
        text(["in", "in", "out"], NAMES, *ROWS),
        text(NAMES, *ROWS[:9], ["#4", 5, 6], *ROWS[9:], separator=" "),
        text(map('"{}"'.format, NAMES), *([f'"{n + 1}"', *row] for n, row in enumerate(ROWS)), separator=" "),
        text(
            *(["Writer", "Lab"], ["Channels", 3], ["Samples", 24, 24, 24], ["Delta", 0.1, 0.1, 0.1]),
            *(["X0", 0, 0, 0], ["***End***"], ["X", *NAMES, "Comment"]),
            *(["", *row] for row in ROWS),
            separator="\t",
        ),
    ],
    ids=["units", "one unit", "flags", "numbering", "groups", "commented", "R", "instrument"],
)
def test_rows_around_the_header(content):
    assert_rows(read(content))


def test_arff_is_named():
    with pytest.raises(InputError, match="ARFF is not read"):
        read("% parts\n@RELATION parts\n@attribute a numeric\n@attribute b numeric\n@data\n1,2\n")


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (DAYS, "date"),
        ([f"{DAYS[row % 3]:%d.%m.%Y}" for row in range(24)], "date"),
        ([f"{day:%Y%m%d}" for day in DAYS], "date"),
        ([f"{hour % 24}:30" for hour in range(12, 36)], "date"),
        ([f"run {row}" for row in range(24)], "names"),
        (["ok"] * 20 + ["was wet", "new probe", "done twice", "too hot"], "names"),
        (["rain", "", "", "snow", "", ""] * 4, "sparse"),
        (["kg"] * 24, "constant"),
    ],
)
@pytest.mark.parametrize("first", [False, True])
def test_dates_and_remarks_are_neither_inputs_nor_targets(cells, reason, first):
    useful = {"speed": A, "torque": B, "power": Y}
    data = read(columns(**({"odd": cells} | useful if first else useful | {"odd": cells})))
    assert_rows(data)
    assert reasons(data) == {"odd": reason}


def test_a_counter_goes_but_the_x_of_a_curve_stays():
    count = np.arange(1, 25)
    assert_rows(read(columns(n=count, speed=A, torque=B, power=Y)))
    assert reasons(read(columns(ID=count * 37, a=A, y=np.sort(Y)))) == {"ID": "counter"}
    assert reasons(read(columns(n=count, a=A, kind=sorted("abc" * 8)))) == {"n": "counter"}
    assert reasons(read(columns(x=count, y=Y))) == {}
    for y in (A + count / 100, np.sin(count / 2) + A / 50, count * A):
        assert reasons(read(columns(x=count, a=A, y=y))) == {}


def test_a_network_with_neurons_for_a_column_gets_it():
    content = columns(n=range(24), a=A, note=["rain", "", "", "snow", "", ""] * 4, y=Y)
    assert read(content).account.inputs == read(content, "1-1").account.inputs == ("a",)
    assert read(content, "2-1").account.inputs == ("n", "a")
    assert (
        "A gap in “note” costs 16 of 24 rows: 3, 4, 6, 7, 9, …." in read(content, "3-1").account.sentences()
    )
    counted = dataset({"n": range(24), "a": A, "y": Y})
    assert dataset_of(counted, layered("2-1"), 0).account.inputs == ("n", "a")


def test_a_small_table_may_have_a_class_for_each_row():
    names = ["zero", "one", "two", "three", "four", "five", "six", "seven"]
    content = text("abcd", *([*f"{number:03b}", name] for number, name in enumerate(names)))
    assert read(content).encoding.classes == tuple(sorted(names))
    assert read(columns(word=names, y=Y[:8])).account.inputs == ("word",)


def test_an_id_does_not_become_a_second_target():
    content = text(*zip(RNG.permutation(9999)[:24], A, B, [2, 4] * 12, strict=True))
    assert read(content, "2-2", inputs="2-3").encoding.classes == ("2", "4")


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y 08:15", "%d-%b-%Y", "%FT%TZ"])
@pytest.mark.parametrize("step", [1, -1])
def test_dates_that_order_the_table(form, step):
    data = read(columns(day=[day.strftime(form) for day in DAYS[::step]], a=A, y=Y))
    np.testing.assert_allclose(np.diff(data.times), step)
    assert data.account.ordered_by == "day"


def test_dates_in_frames_and_out_of_order():
    for make, days in ((pd.DataFrame, pd.to_datetime(DAYS)), (pl.DataFrame, DAYS), (dict, DAYS)):
        np.testing.assert_allclose(np.diff(dataset(make({"day": days, "a": A, "y": Y})).times), 1)
    assert read(columns(day=RNG.permutation(DAYS), a=A, y=Y)).times is None
    with pytest.raises(InputError, match="the day or the month first"):
        read("day,y\n01/02/2024,1\n01/03/2024,2\n")


def test_numbers_are_dates_only_under_such_a_name():
    days = 45_300 + 7 * np.arange(24)
    assert read(columns(start_date=days, a=A, y=Y)).account.ordered_by == "start_date"
    assert read(columns(mileage=days, a=A, y=Y)).account.inputs == ("mileage", "a")


def test_groups():
    data = read(columns(who=list("abc" * 8), a=A, y=Y), group="WHO")
    assert len(set(data.groups)) == 3 and data.groups.tolist() == data.groups[:3].tolist() * 8
    assert reasons(data) == {"who": "group"}


def test_hidden_sheets_merged_cells_and_times_in_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        old, sheet = book.add_worksheet("Old"), book.add_worksheet("Data")
        sheet.activate()
        old.hide()
        for row in range(5):
            old.write_row(row, 0, [row, -row])
        sheet.write_row(1, 2, ["at", "alloy", "lap"])
        for row in range(8):
            moment = dt.datetime(2024, 1, 1) + dt.timedelta(hours=12 * row)
            sheet.write(2 + row, 2, moment, book.add_format({"num_format": "dd.mm.yy hh:mm"}))
            sheet.write(2 + row, 4, (row * 5 % 8 + 1) / 4, book.add_format({"num_format": "[h]:mm:ss"}))
        sheet.merge_range(2, 3, 5, 3, "A")
        sheet.merge_range(6, 3, 9, 3, "B")
    data = dataset_of(TableTask(str(tmp_path / "t.xlsx")), None, 0)
    assert data.account.sentences()[0] == "Sheet: Data. Rows used: 8 of 8."
    assert data.feature_values.tolist() == [[0]] * 4 + [[1]] * 4
    assert data.target_values[:, 0].tolist() == [(row * 5 % 8 + 1) * 21600 for row in range(8)]
    np.testing.assert_allclose(np.diff(data.times), 0.5)


@pytest.mark.parametrize(
    ("form", "first", "step"),
    [
        ("hh:mm", 0, 3540),
        ("h:mm AM/PM", 0, 3540),
        ("mm:ss.000", 0, 61.125),
        ("[h]:mm:ss", 0, 20_001),
        ("[h]:mm", -90_000, 8940),
        ("h:mm", 0, 7260),
        ("h:mm", 300_000, -12_600),
    ],
)
def test_cells_formatted_as_times_are_seconds(tmp_path, form, first, step):
    seconds = first + step * np.arange(24)
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["a", *A])
        sheet.write_column(0, 1, ["lap", *seconds / 86_400], book.add_format({"num_format": form}))
    column = load_table(TableTask(str(tmp_path / "t.xlsx"))).columns[1]
    assert column.time == "clock" and column.values == pytest.approx(seconds, abs=1e-3)


def test_long_and_negative_durations_in_an_ods_file(tmp_path):
    spans = {"PT102H04M25S": 367_465, "PT00H24M53.5S": 1493.5, "-PT11H40M00S": -42_000, "PT24H00M00S": 86_400}
    cell = '<table:table-cell office:value-type="time" office:time-value="{}"/>'
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        rows = "".join(f"<table:table-row>{cell.format(span)}</table:table-row>" for span in spans)
        book.writestr("content.xml", f'<table:table table:name="Laps">{rows}</table:table>')
    column = load_table(TableTask(str(tmp_path / "t.ods"), header=False)).columns[0]
    assert column.time == "clock" and column.values.tolist() == list(spans.values())


def test_dates_of_january_1900_stay_dates():
    days = [f"1900-01-{day:02}" for day in range(1, 25)]
    np.testing.assert_allclose(np.diff(read(columns(day=days, a=A, y=Y)).times), 1)


@pytest.mark.parametrize(("header", "encoding"), [("Рост;Вес", "cp1251"), ("Fläche;Größe", "cp1252")])
@pytest.mark.parametrize("rows", [2, 2000])
def test_short_names_in_a_code_page(tmp_path, header, encoding, rows):
    (path := tmp_path / "t.csv").write_bytes((header + "\n170;65,5\n180;80" * rows).encode(encoding))
    assert ";".join(dataset(path).account.inputs + dataset(path).account.targets) == header
    for name, cause in (("utf-8", "not in utf-8"), ("klingon", "no encoding"), ("hex", "no encoding")):
        with pytest.raises(InputError, match=cause):
            dataset(path, encoding=name)


def test_letters_far_down_are_never_garbled(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 100)
    content = "a,kind\n" + "1,x\n" * 5000 + "2,да\n"
    (path := tmp_path / "t.csv").write_bytes(content.encode())
    assert dataset(path).encoding.classes == ("x", "да")
    path.write_bytes(content.encode("cp1251"))
    with pytest.raises(InputError, match="--encoding"):
        dataset(path)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "spelling",
    [
        "{0.day} {0:%b %Y}",
        "{0.day} {0:%B %y}",
        "{0:%b} {0.day} {0:%Y}",
        "{0:%Y-%m-%d} 10:30",
        "{0.day} {1} {0:%Y} г.",
    ],
)
def test_a_date_with_spaces_is_one_cell(spelling, header):
    dates = [spelling.format(day, "января" if day.month == 1 else "февр.") for day in DAYS]
    data = read(text(*[["Date", "Sales"]] * header, *zip(dates, range(100, 124), strict=True)))
    assert data.target_values[:, 0].tolist() == list(range(100, 124))
    assert data.times.astype(int).tolist() == [(day - dt.date(1970, 1, 1)).days for day in DAYS]


def test_numbers_and_words_between_spaces_are_not_a_date():
    data = read("".join(f"{n} {'ab'[n % 2] * 3} {1990 + n}\n" for n in range(10, 30)), inputs="1-2")
    assert data.target_values[:, 0].tolist() == list(range(2000, 2020))


def test_names_with_commas_are_told_apart():
    data = read(text(["Mass, kg", "Age", "Price, €"], *ROWS, separator=";"))
    assert "Inputs: “Mass, kg”, Age. Targets: Price, €." in data.account.sentences()


def test_names_with_commas_can_be_listed():
    content = text(["Mass, kg", "Age", "Size, m", "y"], *[[*row, 1 + row[0]] for row in ROWS], separator=";")
    assert read(content, inputs="Size, m,Age, Mass, kg").account.inputs == ("Size, m", "Age", "Mass, kg")


@pytest.mark.parametrize(("name", "spelling"), [("patient", "P{:02}"), ("subject_id", "10{}")])
def test_an_identifier_that_repeats_is_no_input(name, spelling):
    def table(count):
        return columns(**{name: [spelling.format(n % count) for n in range(24)]}, speed=A, torque=B, power=Y)

    assert_rows(data := read(table(12)))
    assert reasons(data) == {name: "identifiers"}
    assert name in read(table(12), "14-1" if name == "patient" else "3-1").account.inputs
    assert name in read(table(4)).account.inputs


def test_constant_columns_do_not_make_a_row_an_average():
    content = "cement,water,dust,kind\n300.0,2,0,fine\n5000.0,2,0,fine\n,2,0,fine\n"
    assert len(load_table(TableTask(text=content))) == 3
