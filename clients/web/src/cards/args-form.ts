import { html, nothing } from "lit";
import { hasUnseen, readable, visible } from "../text/visible";
import { asText, type JsonObject } from "../transport/json";
import { icon } from "../ui/icons";
import type { Look } from "../ui/part";
import { edited, type Field, InvalidField } from "./schema-fields";

const labelOf = ({ path, titles }: Field) =>
  path.map((name, index) => titles[index] || readable(name)).join(" › ");

/** What a typed number counts. The preview then shows it in its format. */
function unitOf({ schema }: Field, { strings }: Look): string | undefined {
  const { currency, minorUnits, unit } = schema["x-format"] ?? {};
  return minorUnits ? [currency, strings.minorUnits].filter(Boolean).join(", ") : (currency ?? unit);
}

export function argsForm(fields: Field[], look: Look) {
  return html`<div class="form">${fields.map(
    (field, index) => html`<label class="field">
      <span class="field-name">${visible(labelOf(field), look)}
        ${unitOf(field, look) ? html`<span class="muted">(${unitOf(field, look)})</span>` : nothing}
        ${field.required ? nothing : html`<span class="absent">${look.strings.optional}</span>`}</span>
      ${input(field, `field-${index}`)}
      ${hasUnseen(field.text) ? html`<span class="hint text">${visible(field.text, look)}</span>` : nothing}
    </label>`,
  )}</div>`;
}

function input({ kind, text, choices, required, nullable, schema }: Field, name: string) {
  const forgive = (event: Event) => (event.target as HTMLInputElement).setCustomValidity("");
  if (kind === "choice") {
    const option = (choice: unknown) => {
      const json = JSON.stringify(choice);
      return html`<option value=${json} ?selected=${json === text}>${asText(choice)}</option>`;
    };
    return html`<span class="picker"><select class="input" name=${name} @input=${forgive}>
      ${required && !nullable ? nothing : html`<option value=""></option>`}${choices.map(option)}
    </select>${icon("chevronDown")}</span>`;
  }
  const placeholder = schema.default == null ? nothing : asText(schema.default);
  if (kind === "number" || kind === "decimal" || kind === "integer") {
    // Not type="number", which rounds long integers and changes under the mouse wheel.
    return html`<input class="input" name=${name} inputmode="decimal" autocomplete="off" value=${text}
      placeholder=${placeholder} @input=${forgive} />`;
  }
  return html`<textarea class="input ${kind}" name=${name} rows=${Math.min(text.split("\n").length, 10)}
    spellcheck="false" placeholder=${placeholder} .defaultValue=${text} @input=${forgive}></textarea>`;
}

/** The edited arguments, or else what is wrong with them. That cause is also set on the input that holds it. */
export function readArgs(
  form: HTMLFormElement,
  args: JsonObject,
  fields: Field[],
  { strings }: Look,
): JsonObject | string {
  const inputs = fields.map((_, index) => form.elements.namedItem(`field-${index}`) as HTMLInputElement);
  try {
    return edited(
      args,
      fields,
      inputs.map(({ value }) => value),
    );
  } catch (error) {
    if (!(error instanceof InvalidField)) throw error;
    const causes: Record<string, string> = {
      number: strings.invalidNumber,
      decimal: strings.invalidNumber,
      integer: strings.invalidInteger,
    };
    const cause = causes[error.field.kind] ?? strings.invalidJson;
    inputs[fields.indexOf(error.field)]?.setCustomValidity(cause);
    return `${labelOf(error.field)}: ${cause}`;
  }
}
