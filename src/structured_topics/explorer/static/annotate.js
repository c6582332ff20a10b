// Judging a sample from the keyboard. The page holds all its topics, so no key is lost to a page load.

import { call, kept, tell } from "./server.js";

const YEAR = 365 * 24 * 3600;
const RETRY_MILLISECONDS = 1500;

const byId = (id) => document.getElementById(id);
const sample = byId("sample");
const nameBox = byId("annotator").annotator;
const cards = [...document.querySelectorAll("[data-key]")];
const steps = [...document.querySelectorAll(".steps button")];
const questionsOf = (card) => [...card.querySelectorAll(".question")];
const questions = cards.flatMap(questionsOf);
const itemOf = (question) => cards.indexOf(question.parentElement);
const firstOf = (item) => cards[item]?.querySelector(".question");
const after = (offset) => questions[questions.indexOf(current) + offset];

let current;
let trail = []; // The answers since the visitor last chose a topic, each with the mark that it replaced

// An answer stays in the browser's storage until the server has it, through restarts of either.
const outbox = kept("answer");
const placeOf = (question) => [sample.dataset.api, sample.dataset.annotator, question.parentElement.dataset.key, question.name];
const unsaved = () => questions.filter((question) => outbox.get(placeOf(question)) !== undefined);
let sending = false;
let retry;

function markOf(question) {
  const pressed = question.querySelector('[aria-pressed="true"]');
  return pressed && pressed.value === "true";
}

function press(question, mark) {
  for (const button of question.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button.value === String(mark));
  }
}

function show(question) {
  current = question ?? current;
  for (const other of questions) other.classList.toggle("current", other === current);
  cards.forEach((card, item) => {
    card.hidden = card !== current.parentElement;
    steps[item].setAttribute("aria-current", !card.hidden);
    steps[item].dataset.mark = markOf(firstOf(item)) ?? "";
  });
  const done = cards.filter((card) => questionsOf(card).every((asked) => markOf(asked) !== null)).length;
  byId("progress").textContent = `${done} of ${cards.length} judged`;
  byId("finished").hidden = done < cards.length;
  byId("accepted").textContent = cards.filter((_, item) => markOf(firstOf(item))).length;
  byId("undo").textContent = trail.length ? "Undo" : "Withdraw";
  byId("undo").disabled = !trail.length && markOf(current) === null;
  history.replaceState(null, "", `#${itemOf(current) + 1}`);
}

function choose(question) {
  trail = [];
  show(question);
}

function record(question, mark) {
  outbox.set(placeOf(question), mark);
  press(question, mark);
  if (!byId("status").classList.contains("failed")) tell("Saving…");
  send();
}

function answer(mark) {
  trail.push([current, markOf(current)]);
  record(current, mark);
  show(after(1) ?? questions.find((question) => markOf(question) === null));
}

function undo() {
  const [question, mark] = trail.pop() ?? [current, null];
  if (mark !== markOf(question)) record(question, mark);
  show(question);
}

async function send() {
  if (sending) return;
  sending = true;
  clearTimeout(retry);
  const refused = new Map();
  const next = () => outbox.entries().find(([place]) => !refused.has(String(place)));
  for (let entry = next(); entry; entry = next()) {
    const [place, mark] = entry;
    const [api, annotator, key, question] = place;
    try {
      await call("POST", api, { annotator, key, marks: { [question]: mark } });
      if (outbox.get(place) === mark) outbox.delete(place);
    } catch (error) {
      refused.set(String(place), error.message);
    }
  }
  sending = false;
  const left = unsaved();
  if (!left.length) return tell(byId("status").textContent && "Saved");
  const items = [...new Set(left.map((question) => itemOf(question) + 1))].join(", ");
  const cause = refused.get(String(placeOf(left[0])));
  tell(`Not saved yet (item ${items}): ${cause}. This browser keeps the answers and tries again.`, true);
  retry = setTimeout(send, RETRY_MILLISECONDS);
}

const KEYS = {
  y: () => answer(true),
  n: () => answer(false),
  delete: undo,
  backspace: undo,
  arrowleft: () => choose(firstOf(itemOf(current) - 1)),
  arrowright: () => choose(firstOf(itemOf(current) + 1)),
  arrowup: () => choose(after(-1)),
  arrowdown: () => choose(after(1)),
};

function onKey(event) {
  const action = KEYS[event.key.toLowerCase()];
  const meant = !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input") || sample.hidden);
  if (!action || !meant) return;
  event.preventDefault();
  if (event.repeat && !event.key.startsWith("Arrow")) return; // A held key must not judge topics unseen.
  action();
  current.scrollIntoView({ block: "nearest" });
}

// The second click of a double click would land on the next topic.
const once = (action) => (event) => event.detail < 2 && action();

function start() {
  steps.forEach((step, item) => (step.onclick = () => choose(firstOf(item))));
  for (const button of sample.querySelectorAll(".question button")) {
    button.onclick = once(() => {
      current = button.closest(".question");
      answer(button.value === "true");
    });
  }
  byId("undo").onclick = once(undo);
  // No answer can be given while the box shows another name than the one that it would go under.
  nameBox.oninput = () => {
    sample.hidden = nameBox.value.trim() !== sample.dataset.annotator;
    byId("renaming").hidden = !sample.hidden;
  };
  const linked = () => firstOf(location.hash.slice(1) - 1);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => choose(linked()));
  addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
  for (const question of unsaved()) press(question, outbox.get(placeOf(question)));
  if (unsaved().length) tell("Saving…");
  show(linked() ?? questions.find((question) => markOf(question) === null) ?? questions[0]);
  send();
}

byId("annotator").onsubmit = (event) => {
  event.preventDefault();
  document.cookie = `annotator=${encodeURIComponent(nameBox.value.trim())}; path=/; max-age=${YEAR}; samesite=lax`;
  if (sample) location.replace(location.pathname + location.search); // Another person starts at their own place.
  else location.reload();
};
nameBox.onblur = () => nameBox.value.trim() !== nameBox.defaultValue && nameBox.validity.valid && nameBox.form.requestSubmit();
if (sample) start();
