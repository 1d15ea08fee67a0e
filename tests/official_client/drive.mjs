// Lets the Python tests drive a server with the official @ag-ui/client: a command a line in, a report a line out.
import { createInterface } from "node:readline";
import { createRequire } from "node:module";

// The web package locks the version.
const { HttpAgent } = createRequire(new URL("../../clients/web/", import.meta.url))("@ag-ui/client");

const [url, threadId] = process.argv.slice(2);
const agent = new HttpAgent({ url, threadId });

let warnings = [];
for (const level of ["log", "warn", "error"]) {
  console[level] = (...parts) => warnings.push(parts.join(" "));
}

for await (const line of createInterface({ input: process.stdin })) {
  const { add = [], keep, state, stopAt, ...parameters } = JSON.parse(line);
  const events = [];
  warnings = [];
  if (keep !== undefined) agent.setMessages(agent.messages.slice(0, keep));
  if (state !== undefined) agent.setState(state);
  for (const message of add) agent.addMessage(message);
  const onEvent = ({ event }) => {
    events.push(event);
    if (event.type === stopAt) agent.abortRun();
  };
  await agent.runAgent(parameters, { onEvent }).catch((error) => warnings.push(String(error)));
  const report = { events, warnings, messages: agent.messages, state: agent.state };
  process.stdout.write(`${JSON.stringify(report)}\n`);
}
