export type JsonObject = Record<string, unknown>;

const exact = JSON as { rawJSON?(text: string): unknown; isRawJSON?(value: unknown): boolean };

/** Parses JSON without rounding long integers: an account number must be shown and sent back as it is. */
export function parseExact(text: string): unknown {
  if (!exact.rawJSON || !/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value, context?: { source?: string }) =>
    typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && context?.source
      ? exact.rawJSON?.(context.source)
      : value,
  );
}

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
