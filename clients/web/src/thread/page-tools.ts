import type { ToolCall } from "@ag-ui/core";
import type { Api } from "../transport/api";
import type { JsonObject } from "../transport/json";
import { allTabs } from "../ui/storage";
import { contentOf } from "./page-result";
import type { Content } from "./types";

/** A tool that runs in the host page. */
export interface PageTool {
  name: string;
  description: string;
  parameters?: JsonObject;
  /** Lets a call that a reload cut short run again. */
  idempotent?: boolean;
  /** Returns text or JSON data. Blobs and canvases, alone or among them, go to the model as files. */
  handler(args: JsonObject, call: { id: string }): unknown;
}

/** What all tabs know of a call. It is written before the handler starts. */
interface Claim {
  at: number;
  result?: Content;
  delivered?: boolean;
}

const CLAIM_LIFE_MS = 30 * 24 * 3600 * 1000;
const CUT_SHORT = "The page was closed while this tool ran. It may or may not have taken effect.";

export const declared = (tools: readonly PageTool[]) =>
  tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parameters: parameters ?? { type: "object", properties: {} },
  }));

/** Runs the calls, each at most once in this browser, and gives their results to `deliver`. */
export async function runOnce(
  calls: [ToolCall, PageTool][],
  api: Api,
  deliver: (results: { toolCallId: string; content: Content }[]) => Promise<void>,
): Promise<void> {
  const work = async () => {
    const results = [];
    for (const [call, tool] of calls) {
      const claim = allTabs.get<Claim>(`call:${call.id}`);
      if (claim?.delivered) continue;
      allTabs.set(`call:${call.id}`, claim ?? { at: Date.now() });
      const content =
        claim?.result ?? (claim && !tool.idempotent ? failure(CUT_SHORT) : await run(call, tool, api));
      allTabs.set(`call:${call.id}`, { at: Date.now(), result: content });
      results.push({ toolCallId: call.id, content });
    }
    if (results.length) await deliver(results);
    for (const [call] of calls) allTabs.set(`call:${call.id}`, { at: Date.now(), delivered: true });
    forgetOldClaims();
  };
  // The lock dies with its tab, which tells a call cut short from one that another tab is still running.
  await (navigator.locks?.request(`agui:call:${calls[0]?.[0].id}`, work) ?? work());
}

async function run(call: ToolCall, tool: PageTool, api: Api): Promise<Content> {
  try {
    const result = await tool.handler(JSON.parse(call.function.arguments || "{}"), { id: call.id });
    return await contentOf(result, tool.name, api);
  } catch (error) {
    return failure(error instanceof Error ? error.message : String(error));
  }
}

const failure = (error: string) => JSON.stringify({ error });

function forgetOldClaims(): void {
  for (const key of allTabs.keys("call:")) {
    if ((allTabs.get<Claim>(key)?.at ?? 0) < Date.now() - CLAIM_LIFE_MS) allTabs.set(key, undefined);
  }
}
