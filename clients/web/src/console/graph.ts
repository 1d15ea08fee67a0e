import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { html, type PropertyValues, svg } from "lit";
import { property, query } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { Maximize, Minus, Plus } from "lucide";
import { taskIcon, taskName, taskStatus } from "../cards/tasks";
import { readable } from "../text/visible";
import { shownStatus, type Task } from "../thread/tasks";
import { iconButton } from "../ui/controls";
import { icon } from "../ui/icons";
import { element, Part } from "../ui/part";
import { layOut, NODE, type Point, pathOf, SUPERVISOR } from "./layout";

const MARGIN = 36;
/** Smaller than this, a node's text cannot be read. */
const LEGIBLE = 0.6;
/** A canvas as narrow as a phone's shows a part of the graph at this scale, where the whole would be smaller. */
const PHONE = { width: 500, scale: 0.8 };
const ARROWS: Record<string, Point> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

@element("agui-graph")
export class TaskGraph extends Part {
  @property({ attribute: false }) tasks: readonly Task[] = [];
  @property({ attribute: false }) agent = "";
  @property({ attribute: false }) selected?: string;
  @property({ attribute: false }) choose!: (taskId?: string) => void;
  @query(".canvas") private canvas!: HTMLElement;
  @query(".scene") private scene!: HTMLElement;

  private shape = "";
  private layout = layOut([]);
  /** The whole graph is kept in view as it grows, until the operator moves it. */
  private fitting = true;
  private readonly sizes = new ResizeObserver(() => this.fitting && this.frame());
  private readonly camera = zoom<HTMLElement, unknown>()
    .scaleExtent([0.01, 2])
    .clickDistance(4)
    .on("zoom", ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (sourceEvent) this.fitting = false;
      this.scene.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    });

  protected override firstUpdated() {
    select(this.canvas).call(this.camera).on("dblclick.zoom", null);
    this.sizes.observe(this.canvas);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.sizes.disconnect();
  }

  protected override willUpdate(changed: PropertyValues) {
    if (!changed.has("tasks")) return;
    const shape = this.tasks.map(({ id, after }) => `${id}:${after}`).join(" ");
    if (shape !== this.shape) [this.shape, this.layout] = [shape, layOut(this.tasks)];
  }

  /** The first task that is under way, which a phone keeps in view. */
  private active?: string;
  private drawn?: object;

  protected override updated(changed: PropertyValues) {
    const before = this.active;
    this.active = this.tasks.find(({ status }) => status === "waiting" || status === "running")?.id;
    if (this.fitting && (this.drawn !== this.layout || before !== this.active)) this.frame();
    this.drawn = this.layout;
    if (changed.has("selected") && this.selected) this.reveal(this.selected);
  }

  /** Shows the whole graph, or on a phone a readable part. */
  private frame(): void {
    this.fit();
    const { canvas, camera, layout } = this;
    if (canvas.clientWidth > PHONE.width || zoomTransform(canvas).k >= PHONE.scale) return;
    const at = layout.nodes.get(this.active ?? SUPERVISOR) ?? { x: 0, y: 0 };
    const centre = (place: number, size: number, room: number) => {
      const half = (room - MARGIN / 2) / PHONE.scale / 2;
      return size < 2 * half ? size / 2 : Math.min(Math.max(place, half), size - half);
    };
    camera.scaleTo(select(canvas), PHONE.scale);
    camera.translateTo(
      select(canvas),
      centre(at.x, layout.width, canvas.clientWidth),
      centre(at.y, layout.height + NODE.height, canvas.clientHeight),
    );
  }

  private fit(): void {
    const { clientWidth, clientHeight } = this.canvas;
    const { width, height } = this.layout;
    const room = Math.min((clientWidth - MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    const scale = Math.max(0.01, Math.min(1, room));
    const [x, y] = [(clientWidth - width * scale) / 2, (clientHeight - height * scale) / 2];
    this.camera.transform(select(this.canvas), zoomIdentity.translate(x, y).scale(scale));
    this.fitting = true;
  }

  private zoomBy(factor: number): void {
    this.fitting = false;
    this.camera.scaleBy(select(this.canvas), factor);
  }

  /** Moves to a node, unless it can be read where it is. */
  private reveal(id: string): void {
    const at = this.layout.nodes.get(id);
    if (!at) return;
    const { canvas } = this;
    const view = zoomTransform(canvas);
    const [x, y] = view.apply([at.x, at.y]);
    const inside = (place: number, size: number, room: number) =>
      Math.abs(place - room / 2) <= (room - size * view.k) / 2;
    const seen = inside(x, NODE.width, canvas.clientWidth) && inside(y, NODE.height, canvas.clientHeight);
    if (seen && view.k >= LEGIBLE) return;
    this.fitting = false;
    this.camera.scaleTo(select(canvas), Math.max(view.k, 0.85));
    this.camera.translateTo(select(canvas), at.x, at.y);
  }

  /** The graph is one stop for Tab. An arrow goes to the nearest node in its direction. */
  private step(event: KeyboardEvent): void {
    const way = ARROWS[event.key];
    const from = this.layout.nodes.get((event.target as HTMLElement).dataset.id ?? "");
    if (!way || !from) return;
    event.preventDefault();
    const [next] = [...this.layout.nodes]
      .map(([id, { x, y }]) => {
        const [dx, dy] = [x - from.x, y - from.y];
        return { id, ahead: dx * way.x + dy * way.y, aside: Math.abs(dx * way.y + dy * way.x) };
      })
      .filter(({ ahead }) => ahead > 0)
      .sort(
        (a, b) => (way.y ? a.ahead - b.ahead : a.aside - b.aside) || a.ahead + a.aside - b.ahead - b.aside,
      );
    if (!next) return;
    this.querySelector<HTMLElement>(`[data-id="${CSS.escape(next.id)}"]`)?.focus({ preventScroll: true });
    this.reveal(next.id);
  }

  override render() {
    const { layout, tasks } = this;
    const current = this.selected && layout.nodes.has(this.selected) ? this.selected : SUPERVISOR;
    const supervisor = html`<span class="task-icon">${icon("sparkles")}</span>`;
    return html`<div class="canvas" role="group" aria-label="Task graph" @keydown=${this.step}>
        <div class="scene ${layout.crowded ? "crowded" : ""}">
          ${guard([layout, current], () => this.renderEdges(current))}
          ${this.renderNode(SUPERVISOR, "lead", current, supervisor, readable(this.agent), "Supervisor")}
          ${repeat(
            tasks,
            ({ id }) => id,
            (task) =>
              guard([task, layout, task.id === current], () => {
                const about = `${taskStatus(task, this.look)} · ${readable(task.agent)}`;
                return this.renderNode(
                  task.id,
                  `is-${shownStatus(task)}`,
                  current,
                  taskIcon(task),
                  taskName(task),
                  about,
                );
              }),
          )}
        </div>
      </div>
      <div class="camera">
        ${iconButton(Plus, "Zoom in", () => this.zoomBy(1.3))} ${iconButton(Minus, "Zoom out", () => this.zoomBy(1 / 1.3))}
        ${iconButton(Maximize, "Fit the graph", () => this.fit())}
      </div>`;
  }

  /** One path for each kind of edge, which costs far less than an element for each edge. */
  private renderEdges(current: string) {
    const { edges, width, height, crowded } = this.layout;
    const near = ({ from, to }: (typeof edges)[0]) =>
      current !== SUPERVISOR && (from === current || to === current);
    const draw = (kind: string, some: typeof edges) => {
      const heads = some.map(({ points }) => `M${points.at(-1)?.x} ${points.at(-1)?.y}l-4-7h8z`);
      return svg`<g class=${kind}><path d=${some.map(pathOf).join("")}></path><path class="heads" d=${heads.join("")}></path></g>`;
    };
    return html`<svg class="edges" width=${width} height=${height} aria-hidden="true">
      ${draw("delegates", crowded ? [] : edges.filter((edge) => edge.delegates && !near(edge)))}
      ${draw(
        "needs",
        edges.filter((edge) => !edge.delegates && !near(edge)),
      )} ${draw("near", edges.filter(near))}
    </svg>`;
  }

  private renderNode(
    id: string,
    kind: string,
    current: string,
    symbol: unknown,
    name: string,
    about: string,
  ) {
    const { x, y } = this.layout.nodes.get(id) ?? { x: 0, y: 0 };
    const { width, height } = NODE;
    return html`<button class="node ${kind}" data-id=${id} aria-pressed=${id === current} tabindex=${id === current ? 0 : -1}
      .style=${`translate:${x - width / 2}px ${y - height / 2}px;width:${width}px;height:${height}px`}
      @click=${() => this.choose(id === SUPERVISOR ? undefined : id)}>
      ${symbol}<span class="node-text"><span class="node-name" dir="auto">${name}</span> <span class="node-about">${about}</span></span>
    </button>`;
  }
}
