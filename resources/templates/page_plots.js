// The plots: a curve along one input, a map over two, and the answers against the true ones.

const PLACES = 1000, MOST_CURVES = 8, CURVE_POINTS = 161;
const shortened = (text, length) => ([...text].length > length ? [...text].slice(0, length - 1).join("") + "…" : text);

// A few round numbers, each with its share of the span. Long ones stand further apart.
function ticks([low, high]) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) <= 6);
  const values = Array.from({ length: 7 }, (_, i) => (Math.ceil(low / step) + i) * step);
  const all = values.filter((value) => value <= high).map((value) => [shareOf(value, [low, high]), rounded(value, 10)]);
  return all.map(([, text]) => text).join("").length > 24 ? all.filter((_, i) => i % 2 === 0) : all;
}

function namedTicks(names, length) {
  const every = Math.ceil(names.length / 12);
  return names.map((name, i) => [(i + 0.5) / names.length, i % every ? "" : shortened(name, length)]);
}

class Plot {
  constructor(section, square) {
    this.section = section;
    this.svg = section.querySelector("svg");
    this.box = square ? { x: 96, y: 6, width: 244, height: 244 } : { x: 60, y: 6, width: 328, height: 244 };
    section.hidden = false;
  }

  at(across, up) {
    return [across * this.box.width, (1 - clamp(up, -9, 9)) * this.box.height];
  }

  sharesUnder(pointer) {
    const { x, y } = new DOMPoint(pointer.clientX, pointer.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [(x - this.box.x) / this.box.width, 1 - (y - this.box.y) / this.box.height].map((share) => clamp(share, 0, 1));
  }

  // Starts the plot afresh. What is added to `area` is cut off at its frame.
  axes(xName, xTicks, yName, yTicks) {
    const { x, y, width, height } = this.box;
    this.svg.replaceChildren();
    const labels = add(this.svg, "g", { class: "axis" });
    for (const [share, text] of xTicks) {
      add(labels, "text", { x: x + share * width, y: y + height + 16 }, text);
    }
    for (const [share, text] of yTicks) {
      add(labels, "text", { x: x - 6, y: y + (1 - share) * height + 4, "text-anchor": "end" }, text);
    }
    const left = Math.max(11, x - 16 - 7 * Math.max(...yTicks.map(([, text]) => text.length)));
    add(labels, "text", { x: x + width / 2, y: y + height + 35 }, shortened(xName, 44));
    add(labels, "text", { transform: `translate(${left} ${y + height / 2}) rotate(-90)` }, shortened(yName, 34));
    this.area = add(this.svg, "svg", this.box);
    add(this.svg, "rect", { ...this.box, class: "frame" });
  }

  // Training rows are filled and test rows hollow.
  dot(row, across, up, ink) {
    const [cx, cy] = this.at(across, up), count = PAGE.fit.targets.length;
    const r = count <= 12 ? 6 : count <= 150 ? 3.4 : 2.5, paper = colour("card");
    const [fill, stroke] = row < PAGE.fit.trained ? [ink, paper] : [paper, ink];
    return add(this.area, "circle", { cx, cy, r, fill, stroke, "stroke-width": row < PAGE.fit.trained ? 0.5 : 1.1 });
  }

  key(entries, withDots) {
    const key = this.section.querySelector(".key"), muted = colour("muted");
    const dots = withDots ? [["●", muted, PAGE.words.train], ["○", muted, PAGE.words.test]] : [];
    if (withDots && PAGE.fit.trained === PAGE.fit.targets.length) dots.pop();
    key.replaceChildren();
    for (const [sign, ink, text] of [...entries, ...dots]) {
      const entry = add(key, "span");
      add(entry, "i", { style: `color: ${ink}` }, sign);
      entry.append(shortened(text, 30));
    }
  }
}

function extent(values) {
  const finite = values.filter(Number.isFinite), low = Math.min(...finite), high = Math.max(...finite);
  return low < high ? [low, high] : finite.length ? [low - (Math.abs(low) || 1), high + (Math.abs(low) || 1)] : [0, 1];
}

class CurvePlot extends Plot {
  constructor(section) {
    super(section, false);
    section.querySelector("h2").textContent = PAGE.words.curve;
    this.along = 0;
  }

  // The other inputs stay as they are in `features`. Returns the neurons' values at each point.
  show(weights, features) {
    const { name, span, categories } = PAGE.features[this.along], { fit, classifies } = PAGE;
    const count = categories ? categories.length : CURVE_POINTS;
    this.across = (value) => (categories ? (value + 0.5) / count : shareOf(value, span));
    const steps = Array.from({ length: count }, (_, i) => (categories ? i : valueAt(i / (count - 1), span)));
    const grid = steps.map((step) => neuronValues(features.map((v, i) => (i === this.along ? step : v)), weights));
    const answers = grid.map(answersFrom), curves = PAGE.answers.map((_, i) => answers.map((each) => each[i]));
    // Of many classes, those that come highest.
    const rank = curves.map((curve, i) => (classifies ? -Math.max(...curve) : i));
    this.shown = [...rank.keys()].sort((a, b) => rank[a] - rank[b]).slice(0, MOST_CURVES).sort((a, b) => a - b);
    const lone = curves.length === 1, inkOf = (i) => (lone ? colour("accent") : answerColour(i));
    const own = () => extent([...this.shown.flatMap((i) => curves[i]), ...(fit?.span ?? [])]);
    const heights = classifies ? [0, 1] : fit?.dots ? fit.span : own();
    this.span = [valueAt(-0.1, heights), valueAt(1.1, heights)];
    const xTicks = categories ? namedTicks(categories, Math.ceil(44 / Math.min(count, 12))) : ticks(span);
    this.axes(name, xTicks, classifies ? PAGE.words.probability : lone ? PAGE.answers[0] : "", ticks(this.span));
    fit?.dots?.[0].forEach((place, row) => {
      for (const i of classifies ? fit.targets[row] : this.shown) {
        const height = valueAt(classifies ? 1 : fit.targets[row][i] / PLACES, heights);
        this.dot(row, place / PLACES, shareOf(height, this.span), lone ? colour("muted") : inkOf(i));
      }
    });
    for (const i of this.shown) {
      const points = steps.map((step, k) => this.at(this.across(step), shareOf(curves[i][k], this.span)));
      const d = categories ? points.map(([x, y]) => course([[x - 12, y], [x + 12, y]])).join("") : course(points);
      add(this.area, "path", { class: "curve", style: `stroke: ${inkOf(i)}`, d });
    }
    this.markers = this.shown.map(() => add(this.area, "circle", { class: "marker", r: 5.5 }));
    this.key(this.shown.map((i) => ["━", inkOf(i), lone ? PAGE.words.network : PAGE.answers[i]]), fit?.dots);
    return grid;
  }

  showCase(features, answers) {
    const across = this.across(features[this.along]);
    this.shown.forEach((i, k) => moveMarker(this.markers[k], this.at(across, shareOf(answers[i], this.span))));
  }

  pick(pointer, features) {
    const { span, categories } = PAGE.features[this.along], [share] = this.sharesUnder(pointer);
    features[this.along] = categories ? Math.floor(0.9999 * share * categories.length) : onStep(valueAt(share, span), span);
  }
}

class MapPlot extends Plot {
  constructor(section) {
    super(section, true);
    section.querySelector("h2").textContent = PAGE.words.map;
  }

  // It is coarser for a large network, and in a `hurry`.
  show(weights, _, hurry) {
    const [x, y] = PAGE.features, { fit, classifies } = PAGE, work = weights.length + 20 * PAGE.places.length;
    const side = clamp(Math.round(Math.sqrt((hurry ? 1e6 : 8e6) / work)), 16, hurry ? 48 : 128);
    const grid = Array.from({ length: side * side }, (_, i) => neuronValues(
      [valueAt((i % side + 0.5) / side, x.span), valueAt(1 - (Math.floor(i / side) + 0.5) / side, y.span)], weights));
    const answers = grid.map(answersFrom), inks = PAGE.answers.map((_, i) => answerColour(i));
    const heights = fit?.span ?? extent(answers.map((each) => each[0])), size = Math.max(-heights[0], heights[1]);
    const ends = heights[0] < 0 && heights[1] > 0 ? [-size, size] : heights;
    const signed = (value) => 2 * shareOf(value, ends) - 1;
    const lead = (share) => 0.5 * Math.max(share * inks.length - 1, 0) / (inks.length - 1);
    const href = classifies ? picture(side, inks, (i) => answers[i].map(lead)) : signedPicture(side, (i) => signed(answers[i][0]));
    this.axes(x.name, ticks(x.span), y.name, ticks(y.span));
    add(this.area, "image", { href, width: "100%", height: "100%" });
    fit?.targets.forEach(([target], row) => {
      const value = signed(valueAt(target / PLACES, heights));
      const mixed = `color-mix(in srgb, var(--${value < 0 ? "negative" : "positive"}) ${80 * Math.abs(value)}%, var(--card))`;
      const dot = this.dot(row, fit.dots[0][row] / PLACES, fit.dots[1][row] / PLACES, classifies ? inks[target] : mixed);
      if (!classifies) dot.style.cssText = `fill: ${mixed}; stroke: var(--muted); stroke-width: 0.4`;
    });
    this.marker = add(this.area, "circle", { class: "ring", r: 9 });
    const key = classifies
      ? PAGE.answers.slice(0, MOST_CURVES).map((name, i) => ["■", inks[i], name])
      : ["negative", "positive"].map((ink, i) => ["■", colour(ink), `${shortened(PAGE.answers[0], 16)} = ${rounded(ends[i], 3)}`]);
    this.key(fit && !classifies ? [...key, ["●", colour("muted"), PAGE.words.actual]] : key, fit && classifies);
    return grid;
  }

  showCase(features) {
    moveMarker(this.marker, this.at(...features.map((value, i) => shareOf(value, PAGE.features[i].span))));
  }

  pick(pointer, features) {
    this.sharesUnder(pointer).forEach((share, i) => {
      features[i] = onStep(valueAt(share, PAGE.features[i].span), PAGE.features[i].span);
    });
  }
}

// For numbers, a dot for each row. For classes, a count of the test rows for each pair, or of all if there are none.
class GuessPlot extends Plot {
  show(frame) {
    const { fit, words, answers } = PAGE, guesses = fit.guesses[frame];
    if (!PAGE.classifies) {
      const span = [valueAt(-0.08, fit.span), valueAt(1.08, fit.span)];
      const share = (place) => shareOf(valueAt(place / PLACES, fit.span), span);
      this.axes(`${words.actual}: ${answers[0]}`, ticks(span), words.predicted, ticks(span));
      add(this.area, "path", { class: "frame", d: course([this.at(0, 0), this.at(1, 1)]) });
      guesses.forEach((guess, row) => this.dot(row, share(fit.targets[row][0]), share(guess), colour("accent")));
      return this.key([], true);
    }
    const count = answers.length, side = this.box.width / count, first = fit.trained % guesses.length;
    const cells = answers.map(() => Array(count + 1).fill(0));
    for (let row = first; row < guesses.length; row++) cells[fit.targets[row][0]][guesses[row]]++;
    const rows = namedTicks(answers, 10).map(([share, name]) => [1 - share, name]);
    this.axes(words.predicted, namedTicks(answers, Math.ceil(32 / count)), words.actual, rows);
    const most = Math.max(...cells.flat());
    cells.forEach((line, actual) => line.forEach((rowCount, guess) => {
      const x = guess * side, y = actual * side, fill = colour(actual === guess ? "positive" : "negative");
      if (!rowCount) return;
      add(this.area, "rect", { x, y, width: side, height: side, fill, opacity: 0.15 + 0.45 * rowCount / most });
      add(this.area, "text", { class: "axis", style: "fill: var(--text)", x: x + side / 2, y: y + side / 2 + 4 }, rowCount);
    }));
    this.section.querySelector(".key").textContent = first ? words.testRows : words.trainingRows;
  }
}

// Rounded to a hundredth of the span or finer.
function onStep(value, [low, high]) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 100));
  return +(Math.round(value / power) * power).toPrecision(14);
}
