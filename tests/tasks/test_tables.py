import random
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from neurodraw.core.messages import InputError
from neurodraw.core.network.templates import layered
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.prepare import dataset_of, ports, prepare
from neurodraw.core.tasks.tables import delimited, reading
from neurodraw.core.tasks.tables.choosing import choose
from neurodraw.core.tasks.tables.frames import dataset
from neurodraw.core.tasks.tables.reading import load_steps, load_table

CLEAN = "size,kind,price\n1.5,old,1200.25\n-2.25,new,30\n3,old,4500\n4.75,new,0.5\n"
FEATURES = [[1.5, 1], [-2.25, 0], [3, 1], [4.75, 0]]
TARGETS = [[1200.25], [30], [4500], [0.5]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(text, network=None, **options):
    return dataset_of(TableTask(text=text, **options), network, 0)


def assert_clean(data):
    assert data.feature_values.tolist() == FEATURES
    assert data.target_values.tolist() == TARGETS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", ").replace("old", '"old"'),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n,,\n"),
        "".join("," + line + "\n" for line in CLEAN.split()),
        'Prices of 5" parts\nYear,2024\n\n' + CLEAN,
        pytest.param("# a long preamble\n" * 500 + CLEAN, id="preamble"),
        "".join(f"  {line} \n" for line in CLEAN.replace(",", " \t ").splitlines()),
        "sep=;\n" + SEMICOLONS,
        "# " + CLEAN.replace(",", " "),
        "# made by hand, twice\n" + CLEAN + "# the end\n",
        CLEAN.replace("price\n", "price\n(m),,($)\n"),
        CLEAN.replace("price\n", "price\nm²,-,€\n"),
        "Parts, new or old, May\n" + CLEAN,
        CLEAN.replace("3,old", "size,kind,price\n3,old"),
        CLEAN + "\nTotal,,5730.75\nSource: a shop, in May, by hand, twice\n",
        CLEAN.replace("1200.25", '"1,200.25"').replace("4500", '"$4,500"'),
        SEMICOLONS.replace("1200,25", "1.200,25").replace("4500", "4.500"),
        SEMICOLONS.replace("1200,25", "1\u00a0200,25 €").replace("-", "−"),
        CLEAN.replace("-2.25", "(2.25)").replace("0.5", "50%").replace("4500", "4.5D3"),
        CLEAN.replace("3,old", "3, OLD ").replace("1.5", '"1,5"'),
        CLEAN + "NA,old,1\n2,?,1\n2,old,-\n2,old\n",
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(text):
    data = read(text)
    assert_clean(data)
    assert [column.name for column in data.features + data.targets] == ["size", "kind", "price"]


@pytest.mark.parametrize("text", [CLEAN, SEMICOLONS, CLEAN.replace(",", " "), CLEAN.replace(",", "\t")])
@pytest.mark.parametrize("title", ["", "Parts\n\n"])
def test_without_a_header(text, title):
    data = read(title + text.partition("\n")[2])
    assert_clean(data)
    assert not data.named


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1251", "cp1252"])
def test_encodings(tmp_path, encoding):
    names = ["Größe", "Fläche", "Preis"] if encoding == "cp1252" else ["размер", "вид", "цена"]
    (tmp_path / "t.csv").write_bytes((",".join(names) + "\n1.25,3.75,14" * 2000).encode(encoding))
    assert load_table(TableTask(str(tmp_path / "t.csv"))).names == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a\n1\n2\n", "one input column"),
        (CLEAN.replace("4500", "45o0"), "Row 4, column “price”: “45o0”"),
        (CLEAN.replace("4500", "inf"), "Row 4, column “price”: “inf”"),
        (CLEAN.replace("4500", "1e200"), "Row 4"),
        (CLEAN.replace("4500", "4,500"), "Row 4 has more than the 3 cells"),
        ("x,y\n1,5,2,5\n3,5,4,5\n5,5,6,5\n", "Row 1 has 2 names"),
        ("x\ty\n1\t1,234\n2\t5,678\n", "1,234 may be a fraction or thousands"),
        ("x,y\n1,\n,2\n", "No row is complete"),
        ("x,y\n1,a\n2,a\n", "no classes"),
        (CLEAN.replace("3,old", '3,"old'), "quote"),
        ("\0\1\2" * 50, "not a table"),
        ("1," * 20_000 + "\n", "10,000 columns"),
        ("1" * 3_000_000, "longer than"),
    ],
    ids=lambda value: ascii(value[-14:]),
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_valid_utf_8_is_never_taken_for_a_code_page():
    assert read("a,b\n👨‍🔬 ✅,1\ncafé,2\ncafe\u0301,3\ncafé,4").features[0].categories == ("café", "👨‍🔬 ✅")


@pytest.mark.parametrize(
    ("row", "width"),
    [
        ("Flat 1 2\t3", 2),
        ("Flat 1,5", 2),
        ("1,5 old 2,5", 3),
        ("1 2 3\t4", 4),
        ("a;b,1,2", 3),
        ("2024-01-02 10:00,5", 2),
    ],
)
def test_separators_inside_cells(row, width):
    assert len(load_table(TableTask(text=f"{row}\n" * 3)).columns) == width


def test_options_settle_what_is_ambiguous():
    text = "x\ty\n1\t1,234\n2\t5,678\n"
    assert read(text, decimal=",").target_values[0] == 1.234
    assert read(text, decimal=".").target_values[0] == 1234
    assert len(read("2019,2020\n1,2\n3,4\n", header=True)) == 2


@pytest.mark.parametrize(
    ("first", "rows"),
    [("400,450,500,label", 8), ("0,1,2,target", 8), ("400,450,500,a", 9), ("4,1,9,rare", 9)],
)
def test_a_header_of_evenly_spaced_numbers(first, rows):
    assert len(read(first + "\n0.1,0.2,0.3,a\n0.3,0.2,0.1,b" * 4)) == rows


def test_only_gaps_and_faults_in_chosen_columns_matter():
    text = "a,b,c,d\n1,,3,4\n5,6,oops,8\n9,10,11,\n1,2,3,4\n"
    assert len(read(text, inputs=("a",), outputs=("d",))) == 3
    assert len(read(text, inputs=("B",), outputs=("4",))) == 2


def test_a_gap_at_the_end_of_a_spaced_row_spoils_no_other_cell():
    assert len(read("a b c\n1 2 NA\n3 4 5\n", inputs="a", outputs="b")) == 2


def test_columns_by_name_number_and_range():
    text = 'a,"b, c",d,e\n1,2,3,4\n'
    assert read(text, inputs=("3-4,A",), outputs=("b, c",)).feature_values.tolist() == [[3, 4, 1]]
    for options, cause in (
        ({"inputs": ("9",)}, "no column “9”"),
        ({"inputs": ("a",), "outputs": ("1",)}, "twice"),
    ):
        with pytest.raises(InputError, match=cause):
            read(text, **options)


def test_the_network_decides_between_several_targets_and_numbered_classes():
    text = "\n".join(f"{i}.5,{i * i},{-i},{i % 3}" for i in range(12))
    assert read(text, layered("3-3")).encoding.classes == ("0", "1", "2")
    assert len(read(text, layered("1-3")).targets) == 3
    assert prepare(layered("1-3"), dataset([1, 2, 3, 4], [5, 7, 9, 7])).class_names == ("5", "7", "9")
    assert read(text, layered("3-1")).encoding.classes is None


def test_indices_and_names_of_rows_are_no_default_inputs():
    frame = pd.DataFrame(
        {"who": [f"n{i}" for i in range(30)], "x": np.arange(30) / 7, "y": np.arange(30) / 3}
    )
    assert ports(TableTask(text=frame.to_csv())) == (["x"], ["y"])
    assert len(read(pd.DataFrame(np.eye(4) / 3).to_csv(index=False))) == 4


@pytest.mark.parametrize(("names", "targets"), [("X1,Y1,Y2", [1, 2]), ("y1,y2,y3", [2]), ("a,b1,b2", [2])])
def test_the_preview_starts_with_the_targets_that_the_names_tell(names, targets):
    assert choose(load_table(TableTask(text=f"{names}\n1,2,3\n4,5,7\n")), TableTask()).outputs == targets


def test_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "See the next sheet")
        sheet = book.add_worksheet("Parts")
        sheet.write(1, 1, "A title")
        sheet.write_row(3, 1, ["size", "kind", "price"])
        for row, (features, targets) in enumerate(zip(FEATURES, TARGETS, strict=True)):
            sheet.write_row(4 + 2 * row, 1, [features[0], ["new", "old"][features[1]], *targets])
        far = book.add_worksheet("Other")
        far.write_row(0, 0, [1.234, "2,5"])
    task = TableTask(str(tmp_path / "t.xlsx"))
    assert_clean(dataset_of(task, None, 0))
    assert load_table(task).lines.tolist() == [5, 7, 9, 11]
    assert [c.values[0] for c in load_table(TableTask(task.path, sheet="other")).columns] == [1.234, 2.5]
    with pytest.raises(InputError, match="no sheet “x”"):
        load_table(TableTask(task.path, sheet="x"))
    (tmp_path / "t.xlsx").write_bytes((tmp_path / "t.xlsx").read_bytes()[:900])
    with pytest.raises(InputError, match="workbook cannot be read"):
        load_table(task)


@pytest.mark.parametrize("name", ["parts.xls", "parts.ods"])
def test_other_workbooks(name):
    task = TableTask(str(Path(__file__).parent / "fixtures" / name))
    assert_clean(dataset_of(task, None, 0))
    assert (load_table(task).sheet, load_table(task).names) == ("Parts", ["size", "kind", "price"])


def test_a_sheet_with_a_cell_in_the_far_corner_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(20_000, 16_000, 1)
    with pytest.raises(InputError, match="at most"):
        load_table(TableTask(str(tmp_path / "t.xlsx")))


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_data_frames(make):
    columns = {"size": [1.5, -2.25, 3.0, 4.75, 1.0], "kind": ["old", "new", "old", "new", None]}
    prices = [1200.25, 30.0, 4500.0, 0.5, 1.0]
    assert_clean(dataset(make({**columns, "price": prices})))
    assert_clean(dataset(make({"price": prices, **columns}), outputs="price"))
    assert_clean(dataset(make(columns), prices))


def test_other_shapes_of_data(tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN)
    frame = pd.read_csv(tmp_path / "t.csv")
    for given in (tmp_path / "t.csv", frame.to_dict("records"), frame.to_records(index=False)):
        assert_clean(dataset(given))
    assert_clean(dataset(frame[["price", "size", "kind"]], "price"))
    assert len(dataset(np.ma.masked_equal([[1, 2], [-999, 3], [4, 5]], -999))) == 2


def test_one_name_stands_for_a_list_of_columns():
    assert read("ab,b,a,c\n1,2,3,4\n", inputs="ab", outputs=4).feature_values.tolist() == [[1]]


def test_blocks_progress_and_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 3000)
    numbers = np.random.default_rng(0).normal(size=(900, 2))
    frame = pd.DataFrame({"x": numbers[:, 0], "note": ['two\n"lines"', "one"] * 450, "y": numbers[:, 1]})
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    shares = list(load_steps(task := TableTask(str(path))))
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] == 1
    assert not list(load_steps(task))
    np.testing.assert_array_equal(dataset_of(task, None, 0).target_values[:, 0], numbers[:, 1])
    path.write_text(CLEAN)
    assert len(load_table(task)) == 4


def outcome(text, header):
    try:
        data = read(text, header=header)
    except InputError as error:
        return str(error)
    assert np.isfinite(data.feature_values).all() and np.isfinite(data.target_values).all()
    return data.features, data.feature_values.tolist(), data.target_values.tolist()


def test_fuzz_gives_the_same_table_or_message_in_a_hurry_and_not(monkeypatch):
    rng = random.Random(0)
    pieces = [*',;\t \n"#|.-%', "", "", "NA", "1", "é", "\r", "Total", "1,234"]
    monkeypatch.setattr(delimited, "SAMPLE_ROWS", 4)
    monkeypatch.setattr(reading, "TABLES_KEPT", 0)
    cases = []
    for _ in range(120):
        text = list(
            rng.choice([CLEAN, SEMICOLONS, CLEAN.replace(",", "  ")])[: rng.randint(1, 3 * len(CLEAN))]
        )
        for _ in range(rng.randint(1, 4)):
            text[-1 - int(len(text) * rng.random() ** 2)] = rng.choice(pieces)
        cases.append(("".join(text), rng.choice([None, None, True, False])))
    hurried = [outcome(*case) for case in cases]
    monkeypatch.setattr(delimited, "_plain_columns", lambda rows, mark: set())
    for case, expected in zip(cases, hurried, strict=True):
        assert outcome(*case) == expected, case
    assert {type(each) for each in hurried} == {str, tuple}


@pytest.mark.parametrize(
    ("name", "options", "rows", "inputs", "outputs"),
    [
        ("iris.data", {}, 150, 4, 3),
        ("penguins.csv", {"outputs": ("species",)}, 333, 10, 3),
        ("penguins.csv", {"inputs": ("3-6",), "outputs": ("species",)}, 342, 4, 3),
        ("winequality-red.csv", {}, 1599, 11, 1),
        ("auto-mpg.data", {"outputs": ("1",)}, 392, 7, 1),
        ("airfoil_self_noise.dat", {}, 1503, 5, 1),
        ("concrete.csv", {}, 1030, 8, 1),
        ("ENB2012_data.xlsx", {}, 768, 8, 2),
        ("park.csv", {"inputs": ("4,5",), "outputs": ("22",)}, 290, 2, 1),
        ("two-spirals.txt", {}, 194, 2, 1),
    ],
)
def test_real_tables(shared, name, options, rows, inputs, outputs):
    task = TableTask(str(shared / "data" / "tables" / name), **options)
    assert prepare(layered([inputs, outputs]), task).rows_used == rows
