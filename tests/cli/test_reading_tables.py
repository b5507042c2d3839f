import pytest

import neurodraw.core as nd


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nd.save(nd.Project(nd.layered("1-1")), "net.json")
    rows = [f"{x},{-999 if x in (3, 5) else 2 * x}\n" for x in range(1, 13)]
    (tmp_path / "t.csv").write_text("x,y\n,kg\n" + "".join(rows))


@pytest.mark.parametrize("words", [("--seconds", "1,200"), ("--noise", "1,200"), ("--domain", "0", "1,200")])
def test_an_ambiguous_number_gets_the_question(folder, command, words):
    code, _, errors = command("train", "net.json", "--target", "x", "-o", "out.json", *words)
    assert code == 2 and "Write 1.2 or 1200" in errors


@pytest.mark.parametrize(("words", "rows"), [((), 10), (("--missing", "none"), 12), (("--missing", "2"), 10)])
def test_train_and_predict_say_what_they_read(folder, command, words, rows):
    _, said, _ = command("train", "net.json", "--data", "t.csv", "-o", "out.json", "--epochs", "1", *words)
    assert f"Rows used: {rows} of 12." in said
    assert ("-999 is read as a gap in y (2)." in said) == (not words)
    _, answers, errors = command("predict", "out.json", "--data", "t.csv")
    assert len(answers.splitlines()) == 13 and "units or more of the header: 2." in errors
