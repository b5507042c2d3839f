import html
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest
from msgspec.structs import replace

import neurodraw.core as nd
from neurodraw.core.edits.weights import with_random_weights
from neurodraw.core.exchange.replay import replay_of
from neurodraw.core.judging.what_if import WhatIf
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.tasks.model import PointsTask, TableTask

MARKUP = "</script><img src=x onerror=f()><!-- $page"
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
FLAGS += " --disable-component-update --disable-sync --virtual-time-budget=90000 --dump-dom"
WATCH = "<script>const problems = []; onerror = (text) => problems.push(text);</script>"
HOST = """<pre></pre><script>const reports = [];
onmessage = ({data}) => {
  reports[data[0]] = data[1];
  document.querySelector("pre").textContent = JSON.stringify(reports);
};</script>"""
STEPS = """<script>(async () => {
  const set = (field, value) => { field.value = value; field.dispatchEvent(new Event("input")); };
  const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
  const typed = (row) => {
    row.forEach((value, i) => set(find("#input" + i), value));
    return texts("#answer > :nth-child(3n)");
  };
  const look = () => ({shown: typed(ROWS[0]), plot: find("#plot svg").innerHTML, text: texts("#replay p"),
    neurons: texts(".neuron .sign")});
  const report = {problems};
  try {
    Object.assign(report, {exact: ROWS.map((row) => evaluate(row)), shown: ROWS.map(typed), saved: look()});
    if (!find("#replay").hidden) {
      set(find("#replay input"), 0);
      report.first = look();
      find("#replay button").click();
      while (playing) await new Promise((done) => setTimeout(done, 500));
      report.played = look();
    }
    set(find("#sliders [type=range]"), 1e300);
    report.slid = find("#sliders [type=number]").valueAsNumber;
    set(find("#sliders [type=number]"), "");
    report.gap = find("#answer").textContent;
    report.labels = texts("#sliders label");
    report.maps = document.querySelectorAll(".neuron image[href], .neuron .curve[d]").length;
    report.width = document.documentElement.scrollWidth;
  } catch (error) { problems.push(error.stack); }
  parent.postMessage([NUMBER, report], "*");
})();</script>"""


@pytest.fixture
def on_a_phone(tmp_path):
    """Opens each project's page 360 pixels wide, types its rows into it, and plays its replay."""
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("needs Chromium")

    def run(cases):
        frames = ""
        for number, (project, rows) in enumerate(cases):
            nd.export(project, path := tmp_path / f"{number}.html")
            steps = STEPS.replace("ROWS", json.dumps(rows.tolist())).replace("NUMBER", str(number))
            path.write_text(path.read_text("utf-8").replace("<body>", "<body>" + WATCH) + steps, "utf-8")
            frames += f'<iframe src="{path.name}" width="360" height="640"></iframe>'
        (host := tmp_path / "host.html").write_text(HOST + frames)
        as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command = [
            browser,
            *FLAGS.split(),
            *as_root,
            f"--user-data-dir={tmp_path / 'profile'}",
            host.as_uri(),
        ]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=200).stdout.decode()
        reports = json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom)[1]))
        assert [report["problems"] for report in reports] == [[]] * len(cases)
        assert max(report["width"] for report in reports) <= 360
        return reports

    return run


def assert_shown(texts, answers):
    if texts[0].endswith("%"):
        assert [float(text[:-1]) for text in texts] == pytest.approx(100 * answers, abs=0.0501)
    else:
        assert [float(text.replace("−", "-")) for text in texts] == pytest.approx(answers, rel=1e-5)


@pytest.fixture
def table(tmp_path):
    rows = np.random.default_rng(0).uniform(1, 9, (60, 3)).round(6)
    lines = [f"{a},{b},{c},{a + b * c:.6f},{'big' if a > b else 'small'}\n" for a, b, c in rows]
    (path := tmp_path / "private.csv").write_text("a,b,c,y,size\n" + "".join(lines))
    return path


def trained(sizes, task, **settings):
    return nd.train(
        nd.layered(sizes, "tanh"), task, **{"method": "lm", "epochs": 12, "restarts": 1} | settings
    )


def test_a_browser_answers_as_predict_does(cases, on_a_phone):
    for (project, rows), report in zip(cases, on_a_phone(cases), strict=True):
        predictor = Predictor(project)
        expected = predictor.answers(rows)
        np.testing.assert_allclose(report["exact"], expected, rtol=1e-9, atol=1e-12)
        for texts, answers in zip(report["shown"], expected, strict=True):
            assert_shown(texts, answers)
        assert report["labels"] == [column.name for column in predictor.encoding.features]
        values = WhatIf(project).neuron_values(rows[0])
        drawn = [float(text.replace("−", "-")) for text in report["saved"]["neurons"]]
        assert drawn == pytest.approx([values[n.id] for n in project.network.neurons], rel=0.05, abs=0.0051)
        assert report["gap"] == "no answer" and "first" not in report


def test_a_browser_replays_the_run_from_its_start_to_the_saved_weights(on_a_phone, table):
    runs = [
        trained("1-3-1", "sin 3x"),
        trained("2-2-1", "x*y"),
        trained("2-3-1", PointsTask("circle")),
        trained("3-2-1", TableTask(str(table), inputs=("a", "b", "c"), outputs=("y",))),
        trained("4-2-1", table),
    ]
    cases = [(run.project, run.prepared.train.features[:3]) for run in runs]
    for run, (project, rows), report in zip(runs, cases, on_a_phone(cases), strict=True):
        answer = nd.probabilities if run.prepared.class_names else nd.predict
        start = replace(project, network=project.network.with_parameters(run.history.path[0].parameters))
        assert_shown(report["saved"]["shown"], answer(project, rows)[0])
        assert_shown(report["first"]["shown"], answer(start, rows)[0])
        assert report["first"]["plot"] != report["saved"]["plot"] and report["played"] == report["saved"]
        assert f"{run.train_error:.3g}" in report["saved"]["text"][0]
        assert report["maps"] == (len(project.network.neurons) if rows.shape[1] <= 2 else 0)
        assert report["slid"] >= run.prepared.train.features[:, 0].max() - 0.01


def test_a_replay_never_passes_for_the_run_that_it_is_not():
    first = trained("1-3-1", "sin 3x")
    second = nd.train(first.project, method="adam", epochs=5)
    assert replay_of(first.project).is_own
    assert (
        replay_of(second.project, second.history).path[0].parameters.tolist()
        == first.project.network.parameters
    )
    for history in (None, first.history):
        replay = replay_of(second.project, history)
        assert not replay.is_own and "A new run" in replay.caption
    assert replay_of(with_random_weights(first.project, 1)) is None
    assert replay_of(replace(first.project, task=None)) is None


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        assert not {"src", "onerror"} & dict(attributes).keys()
        assert not dict(attributes).get("href", "").startswith("javascript")

    def handle_data(self, text):
        self.texts.append(text)


def test_text_stays_text_and_nothing_is_fetched(tmp_path):
    network = nd.layered("1-1").with_parameters([2, 1])
    network = replace(network, neurons=tuple(replace(n, label=MARKUP) for n in network.neurons))
    notes = {"en": "English", "ru": f"**жирный** {MARKUP} ![a](picture.png) [b](javascript:f())"}
    nd.export(nd.Project(network, title=MARKUP, notes=notes), path := tmp_path / "n.html", language="ru")
    page = Page(path)
    assert page.tags.count("script") == 1 and "img" not in page.tags and "strong" in page.tags
    assert page.texts.count(MARKUP) == 4 and "жирный" in page.texts and "English" not in page.texts


def test_the_command_leaves_the_table_out_and_does_without_it(command, table, tmp_path):
    nd.save(trained("4-2-1", table).project, file := tmp_path / "n.json")
    command("export", file, "-o", path := tmp_path / "n.html")
    text, rows = path.read_text("utf-8"), table.read_text().split()[1:]
    assert "How this network was trained" in text and table.name not in text
    assert ">b</text>" in text and ">x2</text>" not in text
    assert not any(all(cell in text for cell in row.split(",")) for row in rows)
    table.unlink()
    command("export", file, "-o", path)
    assert '"replay":null,"fit":null' in path.read_text("utf-8")
