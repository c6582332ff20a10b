// A topic's graph: nodes that can be dragged, their edges and their pictures.

import { call, kept, tell } from "./server.js";
import { View } from "./view.js";

const CLICK_PIXELS = { mouse: 1.5, pen: 4, touch: 8 };
const PICTURE_POLLS = 200;

const panel = document.querySelector(".graph");
const svg = panel.querySelector("svg");
const layer = add(svg, "g");
const view = new View(svg, layer);
const byId = (id) => document.getElementById(id);
const api = (what, query) => `${panel.dataset.api}/${what}?${new URLSearchParams({ nodes: panel.dataset.nodes, ...query })}`;
const fitLegibly = () => view.fit(matchMedia("(max-width: 720px)").matches ? 0.8 : 0.55);

// A move stays in the browser's storage until it is stored or reset, so leaving the page loses none.
const drafts = kept("move");
const draftOf = (node) => [graph.fingerprint, node.name];

let graph;
let bundles; // Edges of one colour are one path, which stays quick with thousands of them.
let moved;
let beforeReset;
let pictures = new Map();

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

async function load() {
  graph = await call("GET", api("graph", { fingerprint: panel.dataset.fingerprint }));
  moved = new Set(graph.nodes.filter((node) => drafts.get(draftOf(node))));
  for (const node of moved) [node.x, node.y] = drafts.get(draftOf(node));
  const colour = (node) => graph.nodes[node].colour;
  const strong = Map.groupBy(graph.strong, ([one, other]) => (colour(one) === colour(other) ? colour(one) : ""));
  layer.replaceChildren();
  bundles = new Map();
  for (const [kind, edges] of [["weak", []], ...strong, ["lit", []]]) {
    const path = add(layer, "path");
    if (kind.startsWith("#")) path.style.setProperty("--tint", kind);
    else path.setAttribute("class", kind);
    bundles.set(kind, { edges, path });
  }
  graph.nodes.forEach(addNode);
  showWeakEdges();
  showPictures();
  fitLegibly();
  for (const button of panel.querySelectorAll("button")) button.disabled = false;
  showState();
}

function addNode(node, number) {
  const href = `${panel.dataset.word}?${new URLSearchParams({ word: node.word, sense: node.name })}`;
  const link = (node.element = add(layer, "a", { href, class: "node" }));
  link.style.setProperty("--tint", node.colour);
  add(link, "title", {}, `${node.name}, centrality ${node.centrality.toLocaleString("en")}`);
  add(link, "circle", { r: node.radius });
  add(link, "text", { y: node.radius + 14 }, node.label);
  place(node);
  for (const type of ["pointerenter", "focus"]) link.addEventListener(type, () => point(number));
  for (const type of ["pointerleave", "blur"]) link.addEventListener(type, () => point(null));
  link.addEventListener("dragstart", (event) => event.preventDefault());
  link.addEventListener("pointerdown", (event) => event.button === 0 && drag(node, event));
}

function place(node) {
  node.element.setAttribute("transform", `translate(${node.x} ${node.y})`);
}

function drawEdges(some = bundles.values()) {
  const at = (node) => `${graph.nodes[node].x} ${graph.nodes[node].y}`;
  for (const { edges, path } of some) {
    path.setAttribute("d", edges.map(([one, other]) => `M${at(one)}L${at(other)}`).join(""));
  }
}

function showWeakEdges() {
  bundles.get("weak").edges = byId("all-edges").checked ? graph.weak : [];
  drawEdges();
}

// Bring out one node with all its edges and neighbours.
function point(number) {
  const lit = bundles.get("lit");
  lit.edges = [...graph.strong, ...graph.weak].filter((edge) => edge.includes(number));
  const near = new Set([number, ...lit.edges.flat()]);
  graph.nodes.forEach((node, other) => node.element.classList.toggle("near", near.has(other)));
  layer.classList.toggle("pointed", number !== null);
  drawEdges([lit]);
}

function drag(node, start) {
  start.stopPropagation();
  const { x, y, element } = node;
  let dragged = false;
  element.setPointerCapture(start.pointerId);
  element.onpointermove = (event) => {
    const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
    dragged ||= Math.hypot(dx, dy) > (CLICK_PIXELS[start.pointerType] ?? CLICK_PIXELS.mouse);
    if (!dragged) return;
    [node.x, node.y] = [Math.round(x + dx / view.scale), Math.round(y + dy / view.scale)];
    moved.add(node);
    drafts.set(draftOf(node), [node.x, node.y]);
    place(node);
    drawEdges();
    showState();
  };
  element.onlostpointercapture = () => (element.onpointermove = null);
  element.onclick = (event) => {
    if (dragged && event.detail > 0) event.preventDefault(); // The end of a drag follows no link.
  };
}

const moves = () => Object.fromEntries([...moved].map((node) => [node.name, [node.x, node.y]]));

function showState() {
  byId("restore").hidden = !(beforeReset || (graph.restorable && !graph.stored)) || moved.size > 0;
  tell(moved.size ? "Not stored" : graph.stored ? "Stored positions" : "");
}

async function store() {
  const sent = moves();
  tell("Storing…");
  await call("PUT", api("positions"), { fingerprint: graph.fingerprint, moved: sent });
  for (const node of moved) {
    if (String(sent[node.name]) !== String([node.x, node.y])) continue; // It was dragged in the meantime.
    moved.delete(node);
    drafts.delete(draftOf(node));
  }
  graph.stored = true;
  beforeReset = null;
  showState();
}

async function reset() {
  await call("DELETE", api("positions", { fingerprint: panel.dataset.fingerprint }));
  const own = drafts.entries().filter(([[fingerprint]]) => fingerprint === panel.dataset.fingerprint);
  if (own.length || graph?.stored) beforeReset = { drafts: own, stored: graph?.stored };
  for (const [key] of own) drafts.delete(key);
  await load();
}

async function restore() {
  if (!beforeReset || beforeReset.stored) {
    await call("POST", api("positions/restore", { fingerprint: graph.fingerprint }));
  }
  for (const [key, point] of beforeReset?.drafts ?? []) drafts.set(key, point);
  beforeReset = null;
  await load();
}

async function download(format) {
  const address = api("drawing", { format, all_edges: byId("all-edges").checked });
  const file = await call("POST", address, { fingerprint: graph.fingerprint, moved: moves() });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file) });
  link.download = `topic-${panel.dataset.topic}.${format}`;
  link.click();
}

async function fetchPictures() {
  for (let poll = 0; poll < PICTURE_POLLS; poll++) {
    const offer = await call("GET", api("pictures"));
    pictures = new Map(Object.entries(offer.pictures));
    byId("picture-notes").textContent = offer.notes.join(" ");
    byId("unused").querySelector("p").textContent = offer.unused.join(", ");
    byId("unused").hidden = !offer.unused.length;
    showPictures();
    if (!offer.pending) return;
    await new Promise((resume) => setTimeout(resume, Math.min(300 * (poll + 1), 2000)));
  }
}

function showPictures() {
  for (const { word, radius, element } of graph.nodes) {
    const href = pictures.get(word)?.address;
    const shown = element.querySelector("image");
    if (shown?.getAttribute("href") === href) continue;
    shown?.remove();
    const square = { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius };
    if (href) add(element, "image", { href, ...square, preserveAspectRatio: "xMidYMid slice" });
  }
  const credits = [...pictures].filter(([, picture]) => picture.credit).map(credit);
  byId("credits").querySelector("ul").replaceChildren(...credits);
  byId("credits").hidden = !credits.length;
}

function credit([word, picture]) {
  const [item, link] = [document.createElement("li"), document.createElement("a")];
  link.textContent = picture.credit;
  if (picture.link) link.href = picture.link;
  item.append(`${word}: `, link);
  return item;
}

// One action at a time, so that a reset cannot overtake a slow store.
let queue = Promise.resolve();
const report = (error) => tell(error.message, true);
const inTurn = (action) => () => (queue = queue.then(action).catch(report));

byId("zoom-in").onclick = () => view.zoom(1.3);
byId("zoom-out").onclick = () => view.zoom(1 / 1.3);
byId("fit").onclick = () => view.fit();
byId("all-edges").onchange = showWeakEdges;
byId("store").onclick = inTurn(store);
byId("reset").onclick = inTurn(reset);
byId("restore").onclick = inTurn(restore);
for (const button of panel.querySelectorAll("[data-format]")) {
  button.onclick = inTurn(() => download(button.dataset.format));
}
new ResizeObserver(fitLegibly).observe(svg);
await inTurn(load)();
if (graph && "pictures" in panel.dataset) fetchPictures().catch(report);
