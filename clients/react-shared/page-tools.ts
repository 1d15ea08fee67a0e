/** Front-end tools: the model calls them, and the page runs them. */

import type { ToolCall, ToolMessage } from "@ag-ui/client";

export const TIME_ZONE = {
  name: "get_time_zone",
  description: "Find out which time zone the user is in.",
  run: async () => Intl.DateTimeFormat().resolvedOptions().timeZone,
};

/** List each of your tools here, besides giving it to the library. */
const TOOLS: { name: string; run(args: object): Promise<string> }[] = [TIME_ZONE];

/** Runs a call that the library will not run, because it came in an earlier request or in another tab. */
export async function runPageTool({ id, function: call }: ToolCall): Promise<ToolMessage> {
  const result = { id: crypto.randomUUID(), role: "tool", toolCallId: id } as const;
  try {
    const tool = TOOLS.find(({ name }) => name === call.name);
    if (!tool) throw new Error(`This page has no tool ${call.name}.`);
    return { ...result, content: await tool.run(JSON.parse(call.arguments || "{}")) };
  } catch (error) {
    return { ...result, content: "", error: String(error) };
  }
}
