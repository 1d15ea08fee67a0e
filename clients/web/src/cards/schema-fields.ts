import { asText, isObject, type JsonObject, parseExact } from "../transport/json";

export interface Schema {
  type?: string | string[];
  title?: string;
  "x-format"?: { currency?: string; minorUnits?: boolean; unit?: string };
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  enum?: unknown[];
  anyOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
  default?: unknown;
  minimum?: number;
  maximum?: number;
}

/** One input of the form that edits a call's arguments. */
export interface Field {
  path: string[];
  /** For each step of the path, the title that the tool has given it. */
  titles: (string | undefined)[];
  kind: "string" | "decimal" | "number" | "integer" | "choice" | "json";
  schema: Schema;
  required: boolean;
  nullable: boolean;
  choices: unknown[];
  /** The input's first text. A choice is written as JSON. */
  text: string;
}

export class InvalidField extends Error {
  constructor(readonly field: Field) {
    super(`Invalid ${field.path.join(".")}`);
  }
}

export function fieldsOf(
  root: Schema,
  args: JsonObject,
  schema = root,
  path: string[] = [],
  above: Field["titles"] = [],
): Field[] {
  const names = new Set([...Object.keys(schema.properties ?? {}), ...Object.keys(args)]);
  return [...names].flatMap((name): Field[] => {
    const { own, nullable } = resolved(schema.properties?.[name] ?? {}, root);
    const given = Object.hasOwn(args, name) ? args[name] : undefined;
    const titles = [...above, schema.properties?.[name]?.title];
    if (own.properties && isObject(given)) return fieldsOf(root, given, own, [...path, name], titles);
    const choices = own.enum ?? (own.type === "boolean" ? [true, false] : []);
    const kind = choices.length ? "choice" : kindOf(own, given);
    const required = schema.required?.includes(name) ?? false;
    return [
      {
        path: [...path, name],
        titles,
        kind,
        schema: own,
        required,
        nullable,
        choices,
        text: textOf(given, kind),
      },
    ];
  });
}

/** Follows a local `$ref`, and reads "X or null" as X. */
function resolved(schema: Schema, root: Schema): { own: Schema; nullable: boolean } {
  const options = schema.anyOf ?? [schema.type ?? []].flat().map((type): Schema => ({ type }));
  const real = options.filter((option) => option.type !== "null");
  const merged = { ...schema, ...(real.length === 1 && real[0]) };
  const target = root.$defs?.[merged.$ref?.replace("#/$defs/", "") ?? ""];
  return { own: { ...target, ...merged }, nullable: real.length < options.length };
}

function kindOf({ type, anyOf }: Schema, given: unknown): Field["kind"] {
  if (type === "number" || type === "integer") return type;
  // The server marks a `Decimal` this way. It is edited as text, which keeps every digit.
  if (anyOf?.some(({ description }) => description === "A decimal number.")) return "decimal";
  // A text box would turn carriage returns into line feeds.
  return type === "string" && !String(given).includes("\r") ? "string" : "json";
}

function textOf(given: unknown, kind: Field["kind"]): string {
  if (given === undefined || (given === null && kind !== "json")) return "";
  if (kind === "decimal") return asText(given);
  return kind === "string" ? String(given) : JSON.stringify(given, null, kind === "json" ? 2 : 0);
}

/** The arguments with the form's changes. What was not touched stays exactly as it was. */
export function edited(args: JsonObject, fields: Field[], texts: string[]): JsonObject {
  return fields.reduce((result, field, index) => {
    const text = texts[index] ?? field.text;
    return text === field.text ? result : withValue(result, field.path, read(field, text));
  }, args);
}

function read(field: Field, text: string): unknown {
  if (text === "" && field.nullable) return null;
  if (field.kind === "string") return text;
  if (text.trim() === "" && !field.required) return undefined;
  const shapes: Partial<Record<Field["kind"], RegExp>> = {
    integer: /^-?\d+$/,
    number: /^-?\d+(\.\d+)?(e[+-]?\d\d?)?$/i,
  };
  const shape = shapes[field.kind === "decimal" ? "number" : field.kind];
  const json = shape ? asJsonNumber(text.trim()) : text;
  if (shape?.test(json) === false) throw new InvalidField(field);
  if (field.kind === "decimal") return json;
  try {
    return parseExact(json);
  } catch {
    throw new InvalidField(field);
  }
}

/** People write ".5", "5.", "+5" and "05", none of which JSON allows. */
const asJsonNumber = (text: string) =>
  text
    .replace(/^\+(?=[\d.])/, "")
    .replace(/^(-?)\.(?=\d)/, "$10.")
    .replace(/^(-?)0+(?=\d)/, "$1")
    .replace(/^(-?\d+)\.$/, "$1");

function withValue(object: JsonObject, [name = "", ...rest]: string[], value: unknown): JsonObject {
  const result = {
    ...object,
    [name]: rest.length ? withValue(object[name] as JsonObject, rest, value) : value,
  };
  if (result[name] === undefined) delete result[name];
  return result;
}
