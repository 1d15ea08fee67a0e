import { asText, isObject, type JsonObject } from "../../transport/json";

export interface Piece {
  /** What it is, unless it is plain text: a call, a result, reasoning or a file. */
  label?: string;
  text: string;
  code?: boolean;
}

export interface Said {
  role: string;
  pieces: Piece[];
}

export interface RequestParts {
  messages: Said[];
  tools: JsonObject[];
  settings: JsonObject;
}

const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);
const objects = (value: unknown) => list(value).filter(isObject);

/** Lays out a request of any format for reading. A part that it does not know is shown as JSON, never dropped. */
export function partsOf(body: JsonObject): RequestParts {
  const { instructions, system, systemInstruction, messages, input, contents, tools, ...settings } = body;
  const told = piecesOf(instructions ?? system ?? systemInstruction);
  return {
    messages: [
      ...(told.length ? [{ role: "system", pieces: told }] : []),
      ...list(messages ?? input ?? contents).map((item) => ({ role: roleOf(item), pieces: piecesOf(item) })),
    ],
    tools: objects(tools).flatMap((tool) => objects(tool.functionDeclarations ?? tool.function ?? tool)),
    settings,
  };
}

/** Responses gives calls, their results and reasoning no role. */
function roleOf(item: unknown): string {
  if (!isObject(item)) return "user";
  return String(item.role ?? (item.type === "function_call_output" ? "tool" : "assistant"));
}

function piecesOf(value: unknown): Piece[] {
  return list(value).flatMap((part): Piece[] => {
    if (!isObject(part)) return part === "" ? [] : [{ text: asText(part) }];
    const [call] = objects(
      part.functionCall ?? part.function ?? ("arguments" in part || "input" in part ? part : null),
    );
    if (call)
      return [
        {
          label: `Calls ${call.name}`,
          text: asText(call.arguments ?? call.input ?? call.args ?? {}),
          code: true,
        },
      ];
    const [result] = objects(part.functionResponse);
    if (result)
      return [
        { label: `Result of ${result.name}`, text: asText(result.response ?? {}), code: true },
        ...piecesOf(result.parts),
      ];
    if (part.type === "tool_result") return labelled("Result", part.content);
    if (part.type === "reasoning" || part.type === "thinking" || part.thought)
      return labelled("Reasoning", part.thinking ?? part.summary ?? part.text);
    const calls = part.tool_calls ?? part.toolCalls ?? part.calls;
    const inside = [part.text, part.content, part.parts, part.output, part.media, calls];
    if (inside.some((each) => each !== undefined)) return inside.flatMap(piecesOf);
    return [{ text: JSON.stringify(part), code: true }];
  });
}

function labelled(label: string, content: unknown): Piece[] {
  const [first, ...rest] = piecesOf(content);
  return [{ text: "", ...first, label }, ...rest];
}
