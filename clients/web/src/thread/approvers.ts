import type { Interrupt } from "@ag-ui/core";
import type { Look } from "../ui/part";
import { fill } from "../ui/strings";
import type { InterruptMetadata } from "./types";

const groupsOf = ({ roles = [], anyRoles = [] }: InterruptMetadata) => [
  ...roles.map((role) => [role]),
  ...anyRoles,
];

/** The roles that an approver needs, such as "manager or director". It is empty if none is needed. */
export function neededRoles(about: InterruptMetadata, locale: Look["locale"]): string {
  const groups = groupsOf(about);
  const either = new Intl.ListFormat(locale, { type: "disjunction" });
  const parts = groups.map((group) =>
    group.length > 1 && groups.length > 1 ? `(${either.format(group)})` : either.format(group),
  );
  return new Intl.ListFormat(locale).format(parts);
}

/** Whom an interrupt waits for, if not for the reader. It only spares them a refusal: the server decides. */
export function waitsForOthers(
  { metadata }: Interrupt,
  { viewer, strings, locale }: Look,
): string | undefined {
  if (!viewer?.authenticated) return undefined;
  const about: InterruptMetadata = metadata ?? {};
  const { approvedBy = [], allowRequester, requester } = about;
  const holds = (role: string) => viewer.roles.includes(role) || viewer.roles.includes("*");
  if (!groupsOf(about).every((group) => group.some(holds))) {
    const roles = neededRoles(about, locale);
    return roles === "operator" ? strings.awaitingOperator : fill(strings.awaitingRole, { roles });
  }
  const excluded = approvedBy.includes(viewer.id) || (allowRequester === false && requester === viewer.id);
  return excluded ? strings.awaitingOthers : undefined;
}
