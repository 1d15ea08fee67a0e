import assert from "node:assert/strict";
import { test } from "node:test";
import { layOut, NODE } from "../src/console/layout";

/** Each task depends on up to `links` earlier ones, chosen by a seeded generator. */
function graph(size: number, links: number, seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return Array.from({ length: size }, (_, index) => ({
    id: `t${index}`,
    after: [...new Set(Array.from({ length: index && below(links + 1) }, () => `t${below(index)}`))],
    parent: index && !below(5) ? `t${below(index)}` : undefined,
  }));
}

const chain = Array.from({ length: 500 }, (_, index) => ({
  id: `t${index}`,
  after: index ? [`t${index - 1}`] : [],
}));
const random = [0, 1, 5, 12, 40, 500].flatMap((size) =>
  [0, 1, 3].map((links) => graph(size, links, size + links + 1)),
);

test("every task has a place of its own, inside the bounds and below what it needs", () => {
  for (const tasks of [...random, chain, chain.slice(0, 250)]) {
    const { nodes, edges, width, height } = layOut(tasks);
    assert.equal(nodes.size, tasks.length + 1);
    const places = [...nodes.values()];
    for (const [index, { x, y }] of places.entries()) {
      assert.ok(x >= NODE.width / 2 && x < width && y >= NODE.height / 2 && y < height);
      const apart = (other: (typeof places)[0]) =>
        Math.abs(other.x - x) > NODE.width || Math.abs(other.y - y) > NODE.height;
      assert.ok(places.slice(0, index).every(apart));
    }
    for (const { from, to } of edges) assert.ok((nodes.get(from)?.y ?? Infinity) < (nodes.get(to)?.y ?? 0));
    assert.equal(
      edges.filter(({ delegates }) => !delegates).length,
      tasks.flatMap(({ after }) => after).length,
    );
  }
});

test("an edge that skips a task goes round it", () => {
  const { nodes, edges } = layOut([...chain.slice(0, 2), { id: "last", after: ["t0", "t1"] }]);
  const [, bend] = edges.find(({ from, to }) => from === "t0" && to === "last")?.points ?? [];
  assert.ok(Math.abs((bend?.x ?? 0) - (nodes.get("t1")?.x ?? 0)) > NODE.width / 2);
});
