import type { ContentPart } from "@ag-ui/core";
import { type Api, ApiError } from "./api";

export interface Uploaded {
  id: string;
  filename: string;
  size: number;
  /** Why a model cannot read it. */
  problem?: string;
  part: ContentPart;
}

/** The server's limit. Refused here, a larger file costs no wait, and the reason is not lost with the connection. */
export const MAX_MEGABYTES = 25;

export const tooLarge = ({ size }: Blob) => size > MAX_MEGABYTES * 2 ** 20;

/** By XMLHttpRequest, because `fetch` tells nothing of an upload's progress. */
export async function upload(
  api: Api,
  file: File,
  progress?: (share: number) => void,
  signal?: AbortSignal,
): Promise<Uploaded> {
  const { url, headers, credentials } = await api.addressed("attachments");
  signal?.throwIfAborted();
  const [request, body] = [new XMLHttpRequest(), new FormData()];
  body.append("file", file);
  request.open("POST", url);
  for (const [name, value] of headers) if (name !== "content-type") request.setRequestHeader(name, value);
  request.withCredentials = credentials === "include";
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => progress?.(loaded / total);
  signal?.addEventListener("abort", () => request.abort());
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(body);
  });
  if (!request.status) throw ApiError.from("The upload was cut off.");
  if (request.status >= 300) throw api.refusal(request.status, request.response);
  return request.response;
}
