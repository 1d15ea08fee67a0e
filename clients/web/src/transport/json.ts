export type JsonObject = Record<string, unknown>;

const exact = JSON as { rawJSON?(text: string): unknown; isRawJSON?(value: unknown): boolean };

/** Parses JSON without rounding long numbers: an account number or an amount must be shown and sent back as it is. */
export function parseExact(text: string): unknown {
  if (!exact.rawJSON || !/[\d.]{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value, context?: { source?: string }) =>
    typeof value === "number" && context?.source && isRounded(value, context.source)
      ? exact.rawJSON?.(context.source)
      : value,
  );
}

const digitsOf = (number: string) =>
  number
    .replace(/e.*|\D/gi, "")
    .replace(/^0+/, "")
    .replace(/(?<!0)0+$/, "");

const isRounded = (value: number, source: string) =>
  Math.abs(value) > Number.MAX_SAFE_INTEGER || digitsOf(source) !== digitsOf(String(value));

export function parseOrText(text: string): unknown {
  try {
    return parseExact(text);
  } catch {
    return text;
  }
}

/** A copy for the host page, of ordinary values only. Unlike structuredClone it takes exact integers and proxies. */
export const plain = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** Unlike `String`, it hides nothing as "[object Object]", and no JSON value makes it throw. */
export const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !exact.isRawJSON?.(value);
}
