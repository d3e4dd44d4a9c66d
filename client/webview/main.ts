// The graph's page: zoom, filter, keyboard and clicks. Zoom, folds and focus survive each new graph.
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import type { Graph, PageMessage } from "../src/graph/messages";
import { draw, type Drawn, exportSvg } from "./drawing";
import { pictureOf, type Shape, UNFOLD_STEP, type View } from "./folding";
import type { Box } from "./layout";

interface State {
  title: string;
  view: View;
}

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  getState(): State | undefined;
  setState(state: State): void;
};

/** Text is not fitted smaller than this unless the user asks to see everything. */
const READABLE_SCALE = 0.7;
const ZOOM_STEP = 1.25;

const host = acquireVsCodeApi();
const byId = <T extends Element>(id: string): T => document.querySelector<T>(`#${id}`) as T;
const [canvas, scene] = [byId<SVGSVGElement>("canvas"), byId<SVGGElement>("scene")];
const [filter, onlyUnprotected] = [byId<HTMLInputElement>("filter"), byId<HTMLInputElement>("unprotected")];

const state: State = host.getState() ?? { title: "", view: { text: "", onlyUnprotected: false, unfolded: {} } };
let graph: Graph | undefined;
let drawn: Drawn | undefined;
let drawnAs = "";
let current: (Box & { shape: Shape }) | undefined;
let movedByUser = false;

const zooming = zoom<SVGSVGElement, unknown>()
  .scaleExtent([0.1, 3])
  .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
    scene.setAttribute("transform", transform.toString());
    if (sourceEvent) movedByUser = true;
  });
const surface = select(canvas).call(zooming).on("dblclick.zoom", null);

function fit(smallest: number): void {
  if (!drawn) return;
  const { width, height } = drawn.layout;
  const room = canvas.getBoundingClientRect();
  const scale = Math.max(smallest, Math.min(1.1, room.width / width, room.height / height));
  // What does not fit is cut on the right and below.
  const top = Math.max(0, (room.height - height * scale) / 2);
  const left = Math.max(0, (room.width - width * scale) / 2);
  zooming.transform(surface, zoomIdentity.translate(left, top).scale(scale));
  movedByUser = false;
}

function zoomBy(factor: number): void {
  zooming.scaleBy(surface, factor);
  movedByUser = true;
}

function light(id: string | undefined): void {
  const wanted = id === undefined ? undefined : encodeURIComponent(id);
  for (const edge of scene.querySelectorAll<SVGElement>(".edge")) {
    edge.classList.toggle("lit", wanted !== undefined && (edge.dataset.from === wanted || edge.dataset.to === wanted));
  }
}

/** One shape is in the tab order, and the arrow keys move it. */
function makeCurrent(box: typeof current, focus: boolean): void {
  if (current) drawn?.elements.get(current.shape.id)?.setAttribute("tabindex", "-1");
  current = box;
  const element = box && drawn?.elements.get(box.shape.id);
  element?.setAttribute("tabindex", "0");
  if (!box || !element || !focus) return;
  element.focus({ preventScroll: true });
  const [seen, room] = [element.getBoundingClientRect(), canvas.getBoundingClientRect()];
  const isHidden = seen.left < room.left || seen.right > room.right || seen.top < room.top || seen.bottom > room.bottom;
  if (isHidden) zooming.translateTo(surface, box.x, box.y);
}

function activate(shape: Shape): void {
  if (shape.kind !== "fold") return host.postMessage({ type: "open", id: shape.id });
  state.view.unfolded[shape.id] = (state.view.unfolded[shape.id] ?? 0) + UNFOLD_STEP;
  render();
}

function render(): void {
  if (!graph) return;
  host.setState(state);
  const picture = pictureOf(graph, state.view);
  const isEmpty = picture.shapes.length === 0;
  byId("note").textContent = !isEmpty ? "" : graph.nodes.length > 0 ? "Nothing matches the filter." : graph.note;
  byId<HTMLButtonElement>("collapse").hidden = Object.keys(state.view.unfolded).length === 0;
  const signature = JSON.stringify([picture, state.view]);
  if (signature === drawnAs) return;
  drawnAs = signature;

  const hadFocus = document.hasFocus() && scene.contains(document.activeElement);
  if (isEmpty) scene.replaceChildren();
  drawn = isEmpty ? undefined : draw(scene, picture, state.view);
  const boxes = drawn?.layout.shapes ?? [];
  for (const box of boxes) {
    const element = drawn?.elements.get(box.shape.id);
    element?.addEventListener("click", () => (makeCurrent(box, false), activate(box.shape)));
    for (const type of ["focus", "pointerenter"]) element?.addEventListener(type, () => light(box.shape.id));
    for (const type of ["blur", "pointerleave"]) element?.addEventListener(type, () => light(undefined));
  }
  if (!movedByUser) fit(READABLE_SCALE);
  const wanted = current?.shape.kind === "fold" ? current.shape.members[0]?.id : current?.shape.id;
  makeCurrent(boxes.find(({ shape }) => shape.id === wanted) ?? boxes[0], hadFocus);
}

function move(columns: number, rows: number): void {
  const from = current;
  if (!from) return;
  const [next] = (drawn?.layout.shapes ?? [])
    .filter(({ shape, y }) => shape.column === from.shape.column + columns && (rows === 0 || (y - from.y) * rows > 0))
    .sort((a, b) => Math.abs(a.y - from.y) - Math.abs(b.y - from.y));
  makeCurrent(next ?? from, true);
}

const KEYS: Record<string, () => void> = {
  ArrowLeft: () => move(-1, 0),
  ArrowRight: () => move(1, 0),
  ArrowUp: () => move(0, -1),
  ArrowDown: () => move(0, 1),
  Enter: () => current && activate(current.shape),
  " ": () => current && activate(current.shape),
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  "0": () => fit(0),
  "/": () => filter.focus(),
};

document.addEventListener("keydown", (event) => {
  const isInToolbar = event.target instanceof Element && event.target.closest("header");
  const action = KEYS[event.key];
  if (!action || isInToolbar || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

function changeView(change: Partial<View>): void {
  Object.assign(state.view, change);
  movedByUser = false;
  render();
}

const BUTTONS: Record<string, () => void> = {
  "zoom-in": () => zoomBy(ZOOM_STEP),
  "zoom-out": () => zoomBy(1 / ZOOM_STEP),
  fit: () => fit(0),
  collapse: () => changeView({ unfolded: {} }),
  export: () => drawn && host.postMessage({ type: "export", svg: exportSvg(scene, drawn.layout) }),
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
filter.addEventListener("input", () => changeView({ text: filter.value }));
onlyUnprotected.addEventListener("change", () => changeView({ onlyUnprotected: onlyUnprotected.checked }));
new ResizeObserver(() => movedByUser || fit(READABLE_SCALE)).observe(canvas);

window.addEventListener("message", ({ data }: MessageEvent<Graph>) => {
  graph = data;
  // After a reload the graph is empty for a moment, and the folds and the filter are kept for it.
  if (graph.nodes.length > 0 && graph.title !== state.title) {
    Object.assign(state, { title: graph.title, view: { text: "", onlyUnprotected: false, unfolded: {} } });
    movedByUser = false;
  }
  if (filter.value !== state.view.text) filter.value = state.view.text;
  onlyUnprotected.checked = state.view.onlyUnprotected;
  canvas.setAttribute("aria-label", `${graph.title}. Arrow keys move, Enter opens.`);
  render();
});
host.postMessage({ type: "ready" });
