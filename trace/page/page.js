"use strict";
const byId = id => document.getElementById(id);
const steps = [...byId("steps").content.children];
const notes = [...byId("notes").content.children];
const last = steps.length - 1;
const slider = byId("slider");
const playInterval = 900; // milliseconds
const smallestScale = 0.65; // at which a net's text still reads
let timer = null;

const copyOf = element => element.cloneNode(true).childNodes;
const move = by => show(slider.valueAsNumber + by);

function show(index) {
  index = Math.max(0, Math.min(index, last));
  const step = steps[index];
  slider.value = index;
  byId("counter").value = `step ${step.dataset.step} of ${steps[last].dataset.step}`;
  byId("term").replaceChildren(...copyOf(step.querySelector("pre")));
  byId("net").replaceChildren(step.querySelector("svg").cloneNode(true));
  byId("rule").replaceChildren(...copyOf(notes[step.dataset.note]));
  byId("omission").textContent = step.dataset.omission;
  byId("back").disabled = index === 0;
  byId("next").disabled = index === last;
  if (index === last) pause();
  scale();
  centre(byId("text"), "mark");
}

function scale() {
  const pane = byId("net"), svg = pane.firstElementChild;
  const {width, height} = svg.viewBox.baseVal;
  const resize = factor => Object.assign(svg.style, {width: `${width * factor}px`, height: `${height * factor}px`});
  resize(1.25);
  const fitting = Math.min(1.25, (pane.offsetWidth - 1) / width, (pane.offsetHeight - 1) / height);
  resize(byId("fit").checked ? fitting : Math.max(fitting, smallestScale));
  centre(pane, ".redex");
}

// centre scrolls one pane, where scrollIntoView would move the page too.
function centre(pane, selector) {
  const target = pane.querySelector(selector);
  if (!target) return;
  const outer = pane.getBoundingClientRect(), inner = target.getBoundingClientRect();
  pane.scrollBy(inner.left - outer.left - outer.width / 2, inner.top - outer.top - outer.height / 2);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (timer !== null) return pause();
  byId("play").textContent = "Pause";
  timer = setInterval(move, playInterval, 1);
  show(slider.valueAsNumber === last ? 0 : slider.valueAsNumber + 1);
}

function moveByHand(by) {
  pause();
  move(by);
}

slider.max = last;
slider.oninput = () => moveByHand(0);
byId("back").onclick = () => moveByHand(-1);
byId("next").onclick = () => moveByHand(1);
byId("play").onclick = playOrPause;
byId("fit").onchange = onresize = scale;
onkeydown = event => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const by = {ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity}[event.key];
  if (by) moveByHand(by);
  else if (event.key === " " && !event.target.matches("button, #fit")) playOrPause();
  else return;
  event.preventDefault();
};
// An address that ends in #12 opens at step 12.
onhashchange = () => show(steps.findIndex(step => `#${step.dataset.step}` === location.hash));
onhashchange();
