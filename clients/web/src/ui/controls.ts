import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import type { IconNode } from "lucide";
import { drawIcon, type IconName, icon } from "./icons";
import { element, Part } from "./part";

export function iconButton(
  name: IconName | IconNode,
  label: string,
  action: () => unknown,
  disabled = false,
) {
  // aria-disabled, because a button that becomes disabled drops the keyboard's focus.
  return html`<button type="button" class="icon-button" aria-label=${label} title=${label}
    aria-disabled=${disabled ? "true" : nothing} @click=${() => disabled || action()}>${typeof name === "string" ? icon(name) : drawIcon(name)}</button>`;
}

export type Level = "info" | "success" | "warning" | "error";

const LEVEL_ICONS = { info: "info", success: "success", warning: "alert", error: "error" } as const;

export function notice(level: Level, text: unknown, action: unknown = nothing) {
  const known = Object.hasOwn(LEVEL_ICONS, level) ? level : "info";
  return html`<div class="notice ${known}" part="notice">
    ${icon(LEVEL_ICONS[known])}<span class="notice-text" dir="auto">${text}</span>${action}
  </div>`;
}

export const problem = (text: unknown) =>
  text ? html`<div role="alert">${notice("error", text)}</div>` : nothing;

@element("agui-copy")
export class CopyButton extends Part {
  @property({ attribute: false }) text = "";
  @property({ attribute: false }) label?: string;
  @state() private copied = false;

  private async copy() {
    if (navigator.clipboard) await navigator.clipboard.writeText(this.text);
    else copyOnPlainHttp(this.text);
    this.copied = true;
    setTimeout(() => {
      this.copied = false;
    }, 1500);
  }

  override render() {
    const { strings } = this.look;
    const label = this.copied ? strings.copied : (this.label ?? strings.copy);
    return iconButton(this.copied ? "check" : "copy", label, () => this.copy());
  }
}

function copyOnPlainHttp(text: string): void {
  const write = (event: ClipboardEvent) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  };
  document.addEventListener("copy", write, { once: true });
  document.execCommand("copy");
}
