import type { Interrupt } from "@ag-ui/core";
import type { Look } from "../ui/part";
import { fill } from "../ui/strings";
import type { InterruptMetadata } from "./types";

/** Whom an interrupt waits for, if not for the reader. It only spares them a refusal: the server decides. */
export function waitsForOthers(
  { metadata }: Interrupt,
  { viewer, strings, locale }: Look,
): string | undefined {
  if (!viewer?.authenticated) return undefined;
  const { roles = [], approvedBy = [], allowRequester, requester }: InterruptMetadata = metadata ?? {};
  if (!viewer.roles.includes("*") && roles.some((role) => !viewer.roles.includes(role))) {
    if (roles.join() === "operator") return strings.awaitingOperator;
    return fill(strings.awaitingRole, { roles: new Intl.ListFormat(locale).format(roles) });
  }
  const excluded = approvedBy.includes(viewer.id) || (allowRequester === false && requester === viewer.id);
  return excluded ? strings.awaitingOthers : undefined;
}
