import type { ContentPart } from "@ag-ui/core";
import { type Api, ApiError } from "../transport/api";
import { MAX_MEGABYTES, tooLarge, upload } from "../transport/upload";
import type { Content } from "./types";

type PageFile = Blob | HTMLCanvasElement | OffscreenCanvas;

const isFile = (value: unknown): value is PageFile =>
  value instanceof Blob || value instanceof HTMLCanvasElement || value instanceof OffscreenCanvas;

/**
 * What a page's tool returned, as a tool message's content. Blobs and canvases in it are uploaded.
 * It never rejects: the tool has run by now, so whatever goes wrong here is told beside its result.
 */
export async function contentOf(result: unknown, tool: string, api: Api): Promise<Content> {
  const files: [PageFile, string][] = [];
  const take = (file: PageFile) => {
    const suffix = file instanceof Blob ? file.type.match(/\/(\w+)/)?.[1]?.replace("plain", "txt") : "png";
    const made = `${tool}${files.length ? `-${files.length + 1}` : ""}${suffix ? `.${suffix}` : ""}`;
    const name = file instanceof File ? file.name : made;
    files.push([file, name]);
    return `[file: ${name}]`;
  };
  const write = (value: unknown) =>
    typeof value === "string"
      ? value
      : (JSON.stringify(value, (_key, item) => (isFile(item) ? take(item) : item)) ?? "Done.");

  // A list that holds files is a message in parts, such as a caption and a picture.
  const items: unknown[] = Array.isArray(result) && result.some(isFile) ? result : [result];
  const lines: string[] = [];
  try {
    for (const item of items) isFile(item) ? take(item) : lines.push(write(item));
  } catch (error) {
    lines.push(
      `The call succeeded, but its result cannot be written as JSON: ${ApiError.from(error).message}`,
    );
  }
  const parts: ContentPart[] = [];
  for (const [file, name] of files) {
    try {
      const blob = await blobOf(file);
      if (tooLarge(blob)) throw new Error(`It is larger than ${MAX_MEGABYTES} MB.`);
      parts.push((await upload(api, new File([blob], name))).part);
    } catch (error) {
      lines.push(
        `[The tool also returned the file ${name}, which is left out. ${ApiError.from(error).message}]`,
      );
    }
  }
  const text = lines.join("\n");
  if (!parts.length) return text;
  return text ? [{ type: "text", text }, ...parts] : parts;
}

function blobOf(file: PageFile): Blob | Promise<Blob> {
  if (file instanceof Blob) return file;
  if (file instanceof OffscreenCanvas) return file.convertToBlob();
  return new Promise((resolve, reject) =>
    file.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The canvas is empty.")))),
  );
}
