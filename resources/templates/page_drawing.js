// The drawing: synapses follow the weights, and each neuron shows its curve, its map or its value.

const MOST_NEURONS_WITH_MAPS = 150;
const find = (selector) => document.querySelector(selector);
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
// Of two classes, the first is where a single output is negative, so it takes that colour.
const answerColour = (i) => colour("series").split(" ")[PAGE.classifies && i < 2 ? 1 - i : i % 8];
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const shareOf = (value, [low, high]) => (value - low) / (high - low);
const valueAt = (share, [low, high]) => low + share * (high - low);
const rounded = (value, digits = 4) => String(+value.toPrecision(digits)).replace("-", "−");

// Text is only ever set as text.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// A path through [x, y] points, broken where one is not finite.
function course(points) {
  const known = (point) => point && Number.isFinite(point[1]);
  return points.map((point, i) => (known(point) ? (known(points[i - 1]) ? "L" : "M") + point : "")).join("");
}

// A square picture. `sharesAt(pixel)` gives how much of each ink lies over the background there.
function picture(side, inks, sharesAt) {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const image = new ImageData(side, side), paper = channels(colour("card")), tints = inks.map(channels);
  for (let pixel = 0; pixel < side * side; pixel++) {
    const shares = sharesAt(pixel);
    for (let c = 0; c < 3; c++) {
      image.data[4 * pixel + c] = tints.reduce((sum, tint, i) => sum + (shares[i] || 0) * (tint[c] - paper[c]), paper[c]);
    }
    image.data[4 * pixel + 3] = 255;
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas.toDataURL();
}

function signedPicture(side, valueOf) {
  return picture(side, [colour("positive"), colour("negative")], (pixel) => {
    const value = 0.8 * clamp(valueOf(pixel), -1, 1);
    return [Math.max(value, 0), Math.max(-value, 0)];
  });
}

class Drawing {
  constructor(dimensions) {
    const groups = [...document.querySelectorAll("#network .neuron")];
    this.synapses = [...document.querySelectorAll("#network .synapse")];
    this.dimensions = groups.length && groups.length <= MOST_NEURONS_WITH_MAPS ? dimensions : 0;
    this.neurons = groups.map((group, i) => {
      const shape = group.querySelector(".shape"), sign = group.querySelector(".sign");
      const { x, y, width, height } = shape.getBBox(), place = PAGE.places[i];
      if (!this.dimensions) return { place, shape, sign };
      sign.remove();
      add(group, "clipPath", { id: `inside${i}` }).append(shape.cloneNode());
      const inside = add(group, "g", { "clip-path": `url(#inside${i})` });
      const view = dimensions === 1
        ? add(inside, "path", { class: "curve", style: "stroke-width: 1.8" })
        : add(inside, "image", { x, y, width, height, preserveAspectRatio: "none" });
      group.appendChild(shape.cloneNode()).setAttribute("class", "outline");
      const room = dimensions === 2 ? 1 : { circle: 0.58, rect: 0.74, polygon: 0.46 }[shape.tagName];
      const at = (across, up) => [(across - 0.5) * width * room, (0.5 - up) * height * room];
      return { place, view, at, marker: add(inside, "circle", { class: "marker", r: 3.2 }) };
    });
    if (groups.length) add(find("#network"), "p", { class: "key" }, PAGE.words[this.dimensions ? "maps" : "values"]);
  }

  // `grid` has every neuron's value at each point of the plot.
  showWeights(weights, grid) {
    const sizes = this.synapses.map((_, i) => Math.log1p(Math.abs(weights[i])));
    const full = Math.max(1.5, ...sizes), crowd = Math.min(1, (60 / sizes.length) ** 0.3);
    this.synapses.forEach((path, i) => {
      const strength = sizes[i] / full, title = path.firstChild;
      path.style.stroke = `var(--${weights[i] > 0 ? "positive" : weights[i] < 0 ? "negative" : "muted"})`;
      path.style.strokeWidth = 1 + 3.4 * strength * crowd;
      path.style.opacity = 0.45 + 0.5 * strength;
      title.textContent = title.textContent.replace(/[^ ]*$/, rounded(weights[i]));
    });
    for (const neuron of this.dimensions ? this.neurons : []) {
      const values = grid.map((point) => point[neuron.place]), finite = values.filter(Number.isFinite);
      const low = Math.min(...finite), high = Math.max(...finite), size = Math.max(-low, high);
      if (this.dimensions === 1) {
        const reach = Math.max(high - low, 0.02 * size) || 1;
        neuron.height = (value) => 0.5 + (value - (low + high) / 2) / reach;
        neuron.view.setAttribute("d", course(values.map((v, i) => neuron.at(i / (values.length - 1), neuron.height(v)))));
      } else {
        neuron.view.setAttribute("href", signedPicture(Math.sqrt(values.length), (i) => values[i] / Math.max(1, size)));
      }
    }
  }

  showCase(features, values) {
    const shares = features.map((value, i) => shareOf(value, PAGE.features[i].span));
    for (const { place, shape, sign, marker, at, height } of this.neurons) {
      const value = values[place];
      if (marker) {
        moveMarker(marker, at(shares[0], this.dimensions === 1 ? height(value) : shares[1]));
      } else {
        const glow = 55 * Math.min(Math.abs(value) || 0, 1);
        sign.textContent = Number.isFinite(value) ? value.toFixed(Math.abs(value) < 10 ? 2 : 0).replace("-", "−") : "?";
        shape.style.fill = `color-mix(in srgb, var(--${value < 0 ? "negative" : "positive"}) ${glow}%, var(--card))`;
      }
    }
  }
}

function moveMarker(marker, [x, y]) {
  const known = Number.isFinite(x + y);
  marker.style.display = known ? "" : "none";
  if (known) marker.setAttribute("transform", `translate(${x} ${y})`);
}
