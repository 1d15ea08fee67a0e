import { createElement, useState } from "react";
import { createRoot } from "react-dom/client";

function App() {
  const [count, setCount] = useState(0);
  const [order, setOrder] = useState("nothing");
  // New objects at every render, as in most applications.
  const props = {
    agent: "shop",
    headers: { "X-Shop": "1" },
    context: [{ description: "Clicks", value: `count=${count}` }],
    tools: [{ name: "count", description: "Counts", handler: () => setCount(count + 1) }],
    "onagui-state": (event) => setOrder(event.detail.state.looked_up),
  };
  return [
    createElement("output", { key: 1 }, `${count} ${order}`),
    createElement("agui-chat", { key: 2, ...props }),
  ];
}

createRoot(document.querySelector("main")).render(createElement(App));
