import { createApp, h, ref } from "vue";

const count = ref(0);
const order = ref("nothing");

const render = () => [
  h("output", `${count.value} ${order.value}`),
  h("agui-chat", {
    agent: "shop",
    headers: { "X-Shop": "1" },
    context: [{ description: "Clicks", value: `count=${count.value}` }],
    tools: [{ name: "count", description: "Counts", handler: () => count.value++ }],
    onAguiState: (event) => {
      order.value = event.detail.state.looked_up;
    },
  }),
];

createApp({ render }).mount("main");
