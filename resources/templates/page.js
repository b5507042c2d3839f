// The sliders, the answer and the replay, and what follows from moving them.

const FRAME_MS = 110, MOST_CLASSES_LISTED = 5;
const PLAY = "M7 3v18l14-9z", PAUSE = "M5 4h5v16H5zM14 4h5v16h-5z";
const numeric = PAGE.features.every((feature) => !feature.categories);
const dimensions = numeric && PAGE.features.length <= 2 ? PAGE.features.length : 0;
const lastFrame = PAGE.frames.length - 1;
const features = PAGE.features.map(({ start, span, categories }) => (categories ? start : onStep(start, span)));
let frame = lastFrame, playing = null;

for (const element of document.querySelectorAll("[data-word]")) element.textContent = PAGE.words[element.dataset.word];
find("#case").hidden = false;
const drawing = new Drawing(dimensions);
const plot = new (dimensions === 2 ? MapPlot : CurvePlot)(find("#plot"));
const guessPlot = PAGE.fit?.guesses && new GuessPlot(find("#guesses"), true);
const controls = PAGE.features.map(addControls);

function addControls({ name, span, categories }, place) {
  const parent = find("#sliders"), id = `input${place}`;
  add(parent, "label", { for: id }, shortened(name, 60));
  const fields = categories ? [add(parent, "select", { id })] : [
    add(parent, "input", { type: "range", min: span[0], max: span[1], step: "any", "aria-label": name }),
    add(parent, "input", { type: "number", step: "any", id }),
  ];
  categories?.forEach((text, value) => add(fields[0], "option", { value }, text));
  for (const field of fields) {
    field.addEventListener("input", () => {
      const value = parseFloat(field.value);
      features[place] = field.type === "range" ? clamp(onStep(value, span), ...span) : value;
      plot.along = place;
      showCase(field);
    });
  }
  return fields;
}

function showFrame(hurry = false) {
  const { weights, text } = PAGE.frames[frame];
  drawing.showWeights(weights, plot.show(weights, features, hurry));
  if (guessPlot) guessPlot.show(frame);
  find("#replay input").value = frame;
  find("#replay .key").textContent = text;
  showCase();
}

// The field that is being changed keeps what is in it.
function showCase(changing) {
  const { weights } = PAGE.frames[frame], values = neuronValues(features, weights), answers = answersFrom(values);
  controls.forEach((fields, i) => fields.forEach((field) => {
    if (field !== changing && !Number.isNaN(features[i])) field.value = features[i];
  }));
  if (!dimensions) plot.show(weights, features);
  plot.showCase(features, answers);
  drawing.showCase(features, values);
  showAnswer(answers, values.every(Number.isNaN));
  find("#outside").hidden = !PAGE.features.some(({ span, categories }, i) =>
    !categories && (features[i] < span[0] || features[i] > span[1]));
}

function showAnswer(answers, isGap) {
  const output = find("#answer"), order = [...answers.keys()];
  if (isGap || answers.some(Number.isNaN)) return output.replaceChildren(PAGE.words.noAnswer);
  const ranked = [...order].sort((a, b) => answers[b] - answers[a]);
  output.replaceChildren();
  for (const i of PAGE.classifies && order.length > MOST_CLASSES_LISTED ? ranked.slice(0, MOST_CLASSES_LISTED) : order) {
    const tag = !PAGE.classifies || i === ranked[0] ? "b" : "span", percent = 100 * answers[i];
    add(output, tag, {}, shortened(PAGE.answers[i], 60));
    add(output, "i", PAGE.classifies ? { style: `width: ${percent}%; background: ${answerColour(i)}` } : {});
    add(output, tag, {}, PAGE.classifies ? `${percent.toFixed(1)}%` : rounded(answers[i], 6));
  }
}

function play(on) {
  clearInterval(playing);
  playing = on ? setInterval(() => {
    if (++frame === lastFrame) play(false);
    showFrame(frame < lastFrame);
  }, Math.max(FRAME_MS, 2500 / PAGE.frames.length)) : null;
  find("#replay button path").setAttribute("d", on ? PAUSE : PLAY);
  for (const name of ["title", "aria-label"]) find("#replay button").setAttribute(name, PAGE.words[on ? "pause" : "play"]);
}

function addReplay() {
  const slider = find("#replay input"), errors = PAGE.frames.filter((each) => "error" in each).map((each) => Math.log(each.error + 1e-300));
  const span = extent(errors), points = errors.map((error, i) => [100 * i / lastFrame, 18 - 18 * (shareOf(error, span) || 0)]);
  find("#replay").hidden = false;
  find("#replay h2").textContent = PAGE.replay;
  find("#errors path").setAttribute("d", course([[0, 20], ...points]) + "V20z");
  slider.max = lastFrame;
  slider.setAttribute("aria-label", PAGE.words.play);
  slider.addEventListener("input", () => {
    play(false);
    frame = slider.valueAsNumber;
    showFrame(frame < lastFrame);
  });
  slider.addEventListener("change", () => showFrame());
  find("#replay button").addEventListener("click", () => {
    if (frame === lastFrame) frame = 0;
    play(!playing);
    showFrame();
  });
  play(false);
}

// A finger picks with a tap, so that the page can still be scrolled from the plot.
for (const name of ["click", "pointermove"]) {
  plot.svg.addEventListener(name, (pointer) => {
    if (name === "pointermove" && !(pointer.buttons && pointer.pointerType === "mouse")) return;
    plot.pick(pointer, features);
    showCase();
  });
}
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => showFrame());
if (PAGE.replay) addReplay();
showFrame();
