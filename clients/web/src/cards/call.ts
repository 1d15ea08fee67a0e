import { html, nothing } from "lit";
import { folded, visible } from "../text/visible";
import type { Change, ShownField } from "../thread/types";
import { isObject, type JsonObject } from "../transport/json";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { fill } from "../ui/strings";
import { command, diff, fieldList, fields, value } from "./values";

/** A call as its approver is shown it: its arguments, and the details that its reviewers added. */
export function callSheet(args: JsonObject, details: unknown, look: Look, shown?: readonly ShownField[]) {
  const { diff: changes, command: argv, covers, ...rest } = isObject(details) ? details : ({} as JsonObject);
  const other = {
    ...rest,
    ...(changes != null && typeof changes !== "string" && { diff: changes }),
    ...(argv != null && !Array.isArray(argv) && { command: argv }),
  };
  // An argument that is the command itself is not shown twice.
  const isCommand = (item: unknown) => Array.isArray(argv) && JSON.stringify(item) === JSON.stringify(argv);
  const repeated = Object.keys(args).find((name) => isCommand(args[name]));
  const hasDiff = typeof changes === "string" && changes !== "";
  const inDiff = (name: string) => hasDiff && Array.isArray(covers) && covers.includes(name);
  const listed = Object.keys(args).filter((name) => name !== repeated && !inDiff(name));
  const sheet = (names: string[]) =>
    html`<div class="sheet">${
      shown
        ? fieldList(
            shown.filter(({ name }) => names.includes(name)),
            look,
          )
        : fields(Object.fromEntries(names.map((name) => [name, args[name]])), look)
    }</div>`;
  return html`
    ${listed.length ? sheet(listed) : nothing}
    ${Array.isArray(argv) ? command(argv, look) : nothing}
    ${hasDiff ? diff(changes, look) : nothing}
    ${
      Object.keys(args).some(inDiff)
        ? html`<details class="aside"><summary>${look.strings.arguments}${icon("chevronRight")}</summary>
            ${sheet(Object.keys(args))}</details>`
        : nothing
    }
    ${Object.keys(other).length ? html`<div class="sheet plain">${value(other, look)}</div>` : nothing}`;
}

/** Who edited a call, and what they changed. */
export function editSheet(editor: string, changes: readonly Change[], look: Look) {
  return html`<div class="effects accent" part="edit">
    <p class="effects-head">${icon("pencil")}<span class="text">${visible(fill(look.strings.editedBy, { name: editor }), look)}</span></p>
    ${changeTable(changes, look)}
  </div>`;
}

export function changeTable(changes: readonly Change[], look: Look) {
  const { strings } = look;
  const cell = (text?: string) =>
    html`<td>${text === undefined ? html`<span class="absent">${strings.notGiven}</span>` : html`<div class="text">${folded(text, look)}</div>`}</td>`;
  return html`<table class="changes">
    <tr><td></td><th scope="col">${strings.before}</th><th scope="col">${strings.now}</th></tr>
    ${changes.map(({ label, before, after }) => html`<tr><th scope="row">${visible(label, look)}</th>${cell(before)}${cell(after)}</tr>`)}
  </table>`;
}
