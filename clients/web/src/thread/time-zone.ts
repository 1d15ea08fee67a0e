import type { Context } from "@ag-ui/core";

/**
 * The page's context with the reader's time zone added, so that the model knows which day "tomorrow" is.
 *
 * The server knows this entry by its description. If it comes alone, the thread keeps the context that it has.
 * A page whose context has become empty therefore sends a blank entry too.
 */
export function withTimeZone(context: readonly Context[] | undefined): Context[] {
  const zone = {
    description: "The user's time zone",
    value: Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
  };
  // The zone comes first, so that a page's own entry of that name wins.
  return [zone, ...(context?.length === 0 ? [{ description: "", value: "" }] : (context ?? []))];
}
