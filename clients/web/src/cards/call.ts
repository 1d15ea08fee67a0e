import { html, nothing } from "lit";
import { readable, visible } from "../text/visible";
import { isObject, type JsonObject } from "../transport/json";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { fill } from "../ui/strings";
import { command, diff, fields, value } from "./values";

/** A call as its approver is shown it: its arguments, and the details that its reviewers added. */
export function callSheet(args: JsonObject, details: unknown, look: Look) {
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
  const listed = Object.entries(args).filter(([name]) => name !== repeated && !inDiff(name));
  return html`
    ${listed.length ? html`<div class="sheet">${fields(Object.fromEntries(listed), look)}</div>` : nothing}
    ${Array.isArray(argv) ? command(argv, look) : nothing}
    ${hasDiff ? diff(changes, look) : nothing}
    ${
      Object.keys(args).some(inDiff)
        ? html`<details class="aside"><summary>${look.strings.arguments}${icon("chevronRight")}</summary>
            <div class="sheet">${fields(args, look)}</div></details>`
        : nothing
    }
    ${Object.keys(other).length ? html`<div class="sheet plain">${value(other, look)}</div>` : nothing}`;
}

/** Who edited a call, and each changed argument before and after. */
export function editSheet(editor: string, before: JsonObject, after: JsonObject, look: Look) {
  const { strings } = look;
  const names = Object.keys({ ...before, ...after }).filter(
    (name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]),
  );
  const cell = (item: unknown) =>
    html`<td>${item === undefined ? html`<span class="absent">${strings.notGiven}</span>` : value(item, look, 1)}</td>`;
  return html`<div class="effects accent" part="edit">
    <p class="effects-head">${icon("pencil")}<span class="text">${visible(fill(strings.editedBy, { name: editor }), look)}</span></p>
    <table>
      <tr><td></td><th scope="col">${strings.before}</th><th scope="col">${strings.now}</th></tr>
      ${names.map((name) => html`<tr><th scope="row">${visible(readable(name), look)}</th>${cell(before[name])}${cell(after[name])}</tr>`)}
    </table>
  </div>`;
}
