import { layout as dagre, Graph } from "@dagrejs/dagre";
import type { Task } from "../thread/tasks";

export const NODE = { width: 208, height: 58 };
/** The node of the agent that made the plan. */
export const SUPERVISOR = "supervisor";

const ARROW_ROOM = 10;
const GAP = { across: 22, down: 62, wrapped: 12 };
/** Past these, dagre is slow, or draws a strip too wide to read. */
const DAGRE = { rowLength: 6, effort: 300 };

export interface Point {
  x: number;
  y: number;
}

export interface Edge {
  from: string;
  to: string;
  /** From a supervisor to a task that it began with, rather than from one task to the next. */
  delegates: boolean;
  points: Point[];
}

export interface Layout {
  /** Each node's centre. */
  nodes: Map<string, Point>;
  edges: Edge[];
  width: number;
  height: number;
  /** Edges pass behind nodes here, so they are drawn faintly. */
  crowded: boolean;
}

type Shape = Pick<Task, "id" | "after" | "parent">;

/** Top to bottom: every task stands below its supervisor and below all that it depends on. */
export function layOut(tasks: readonly Shape[]): Layout {
  const ids = new Set([SUPERVISOR, ...tasks.map(({ id }) => id)]);
  const edges = tasks.flatMap(({ id, after, parent }): Edge[] => {
    const needs = after.filter((other) => ids.has(other));
    const sources = needs.length ? needs : [parent && ids.has(parent) ? parent : SUPERVISOR];
    return sources.map((from) => ({ from, to: id, delegates: !needs.length, points: [] }));
  });
  const ranks = ranksOf(edges);
  const rows: string[][] = [];
  for (const [id, rank] of ranks) rows[rank]?.push(id) ?? rows.push([id]);
  const effort = edges.reduce((sum, { from, to }) => sum + (ranks.get(to) ?? 0) - (ranks.get(from) ?? 0), 0);
  const crowded = effort > DAGRE.effort || rows.some((row) => row.length > DAGRE.rowLength);
  const nodes = crowded ? wrapped(rows) : routed(ids, edges);
  for (const edge of edges) {
    const [from, to] = [nodes.get(edge.from), nodes.get(edge.to)] as [Point, Point];
    const half = NODE.height / 2;
    edge.points = [{ x: from.x, y: from.y + half }, ...edge.points, { x: to.x, y: to.y - half - 2 }];
  }
  const reach = (axis: keyof Point) => [...nodes.values()].reduce((most, at) => Math.max(most, at[axis]), 0);
  return { nodes, edges, crowded, width: reach("x") + NODE.width / 2, height: reach("y") + NODE.height / 2 };
}

/** The length of the longest way to each node. */
function ranksOf(edges: readonly Edge[]): Map<string, number> {
  const [outgoing, unseen] = [new Map<string, Edge[]>(), new Map<string, number>()];
  for (const edge of edges) {
    outgoing.get(edge.from)?.push(edge) ?? outgoing.set(edge.from, [edge]);
    unseen.set(edge.to, (unseen.get(edge.to) ?? 0) + 1);
  }
  // Nodes join in order of rank, and a Map's iterator sees them, so the last edge into a node is the longest.
  const ranks = new Map([[SUPERVISOR, 0]]);
  for (const [id, rank] of ranks) {
    for (const { to } of outgoing.get(id) ?? []) {
      unseen.set(to, (unseen.get(to) ?? 0) - 1);
      if (!unseen.get(to)) ranks.set(to, rank + 1);
    }
  }
  return ranks;
}

/** Gives each edge its way around the nodes between its ends. */
function routed(ids: Set<string>, edges: Edge[]): Map<string, Point> {
  const graph = new Graph().setGraph({ nodesep: GAP.across, ranksep: GAP.down });
  for (const id of ids) graph.setNode(id, { ...NODE });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  dagre(graph);
  const nodes = new Map([...ids].map((id): [string, Point] => [id, graph.node(id)]));
  const rows = new Set([...nodes.values()].map(({ y }) => y));
  for (const edge of edges) {
    const passed = (graph.edge(edge.from, edge.to).points as Point[])
      .slice(1, -1)
      .filter(({ y }) => rows.has(y));
    edge.points = passed.flatMap(({ x, y }) =>
      [-1, 1].map((side) => ({ x, y: y + (side * NODE.height) / 2 })),
    );
  }
  return nodes;
}

/** Each rank as a block of lines, of a length that keeps the whole about square. */
function wrapped(rows: string[][]): Map<string, Point> {
  const longest = Math.max(...rows.map((row) => row.length));
  const length = Math.min(longest, Math.max(4, Math.ceil(Math.sqrt(rows.flat().length / 3))));
  const nodes = new Map<string, Point>();
  let y = NODE.height / 2;
  for (const row of rows) {
    for (let start = 0; start < row.length; start += length) {
      const line = row.slice(start, start + length);
      const indent = (length - line.length) / 2;
      for (const [index, id] of line.entries())
        nodes.set(id, { x: (indent + index) * (NODE.width + GAP.wrapped) + NODE.width / 2, y });
      y += NODE.height + GAP.wrapped;
    }
    y += GAP.down - GAP.wrapped;
  }
  return nodes;
}

/** An SVG path that leaves and enters each point straight down. */
export const pathOf = ({ points }: Edge) =>
  points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      if (!last) return `M${x} ${y}`;
      const end = index === points.length - 1 ? y - ARROW_ROOM : y;
      return `C${last.x} ${(last.y + end) / 2} ${x} ${(last.y + end) / 2} ${x} ${end}V${y}`;
    })
    .join("");
