import type { ContentPart } from "@ag-ui/core";
import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { visible } from "../text/visible";
import { type Content, filesOf } from "../thread/types";
import { type Api, ApiError } from "../transport/api";
import { asText } from "../transport/json";
import { icon } from "../ui/icons";
import { element, type Look, Part } from "../ui/part";
import { save } from "../ui/save";
import { describe } from "../ui/strings";

const PREVIEW_PX = 900;

/** Only the server's own files are ever fetched: any other address in a part is someone else's choice. */
async function download(api: Api, part?: ContentPart): Promise<Blob | undefined> {
  const id = part?.metadata?.attachmentId;
  return id && (await api.open(`attachments/${encodeURIComponent(id)}`)).blob();
}

export function sizeOf(bytes: number | undefined, { locale }: Look): string {
  if (typeof bytes !== "number") return "";
  const [unit, size] = bytes < 1e6 ? ["kilobyte", Math.ceil(bytes / 1e3)] : ["megabyte", bytes / 1e6];
  return size.toLocaleString(locale, { style: "unit", unit, maximumFractionDigits: 1 });
}

export const fileLabel = (name: string, note: unknown, look: Look) =>
  html`<span class="file-text"><span class="file-name" title=${name}>${visible(name, look)}</span> <span class="file-note">${note}</span></span>`;

/** An image's picture, once it is in view, and otherwise an icon. On a canvas, which needs no `img-src`. */
@element("agui-preview")
export class Preview extends Part {
  @property({ attribute: false }) api!: Api;
  @property({ attribute: false }) file?: File;
  @property({ attribute: false }) content?: ContentPart;
  @state() private picture?: HTMLCanvasElement;
  private source: unknown;
  private readonly sight = new IntersectionObserver(
    (seen) => seen.some((entry) => entry.isIntersecting) && this.draw(),
  );

  protected override willUpdate(_changed: PropertyValues) {
    const source = this.file ?? this.content?.metadata?.attachmentId;
    if (source === this.source) return;
    [this.source, this.picture] = [source, undefined];
    if (this.file ? this.file.type.startsWith("image/") : this.content?.type === "image")
      this.sight.observe(this);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.sight.disconnect();
  }

  private async draw(): Promise<void> {
    this.sight.disconnect();
    const { source } = this;
    try {
      const bytes = this.file ?? (await download(this.api, this.content));
      if (!bytes) return;
      const image = await createImageBitmap(bytes);
      const scale = Math.min(1, PREVIEW_PX / Math.max(image.width, image.height));
      const [width, height] = [Math.ceil(image.width * scale), Math.ceil(image.height * scale)];
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
      image.close();
      if (source === this.source) this.picture = canvas;
    } catch {
      // The icon stands for a picture that cannot be had or decoded.
    }
  }

  override render() {
    return this.picture ?? html`<span class="badge accent">${icon("document")}</span>`;
  }
}

/** The files in a user's message or in a tool's result. */
export function fileList(content: Content | undefined, api: Api, look: Look) {
  const files = filesOf(content).map(
    (part) => html`<agui-attachment .look=${look} .api=${api} .content=${part}></agui-attachment>`,
  );
  return files.length ? html`<div class="files">${files}</div>` : nothing;
}

/** A file in a message. Pressing it downloads it, with the page's headers. */
@element("agui-attachment")
export class Attachment extends Part {
  @property({ attribute: false }) api!: Api;
  @property({ attribute: false }) content!: ContentPart;
  @state() private error?: string;

  private get name(): string {
    return asText(this.content.metadata?.filename ?? this.look.strings.attachment);
  }

  private async keep(): Promise<void> {
    try {
      this.error = undefined;
      const bytes = await download(this.api, this.content);
      if (bytes) save(bytes, this.name);
    } catch (error) {
      this.error = describe(ApiError.from(error), this.look.strings);
    }
  }

  override render() {
    const { look, content, error } = this;
    const { attachmentId, size, problem } = content.metadata ?? {};
    const body = html`<agui-preview .api=${this.api} .content=${content}></agui-preview>
      ${fileLabel(this.name, problem ?? sizeOf(size, look), look)}`;
    return html`${
      attachmentId
        ? html`<button class="file" part="attachment" title=${look.strings.download} @click=${this.keep}>${body}</button>`
        : html`<span class="file" part="attachment">${body}</span>`
    }${error ? html`<div class="unsent" role="alert">${error}</div>` : nothing}`;
  }
}
