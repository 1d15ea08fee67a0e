import { html, nothing } from "lit";
import { query, state } from "lit/decorators.js";
import { icon } from "../ui/icons";
import { composing, element, Part } from "../ui/part";

export interface Command {
  label: string;
  hint?: string;
  symbol: unknown;
  run(): void;
}

const SHOWN = 50;

@element("agui-palette")
export class Palette extends Part {
  @state() private commands: Command[] = [];
  @state() private text = "";
  @state() private index = 0;
  @query("dialog") private dialog!: HTMLDialogElement;

  async show(commands: Command[]): Promise<void> {
    [this.commands, this.text, this.index] = [commands, "", 0];
    await this.updateComplete;
    if (!this.dialog.open) this.dialog.showModal();
  }

  private get offered(): Command[] {
    const words = this.text.toLowerCase().split(/\s+/);
    const having = (text: (command: Command) => string) =>
      this.commands.filter((command) => words.every((word) => text(command).toLowerCase().includes(word)));
    // Labels first: a task's name must find the task, and not a directive that has it as its hint.
    const found = [...having(({ label }) => label), ...having(({ label, hint = "" }) => `${label} ${hint}`)];
    return [...new Set(found)].slice(0, SHOWN);
  }

  private run(command?: Command): void {
    if (!command) return;
    this.dialog.close();
    command.run();
  }

  private async press(event: KeyboardEvent) {
    const { offered } = this;
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (by === undefined || composing(event) || !offered.length) return;
    event.preventDefault();
    if (!by) return this.run(offered[this.index]);
    this.index = (this.index + by + offered.length) % offered.length;
    await this.updateComplete;
    this.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  override render() {
    const { offered, index } = this;
    const typed = (event: Event) => {
      [this.text, this.index] = [(event.target as HTMLInputElement).value, 0];
    };
    return html`<dialog class="palette" aria-label="Commands" @click=${({ target }: Event) => target === this.dialog && this.dialog.close()}>
      <label>
        ${icon("search")}
        <input role="combobox" aria-label="Command" aria-expanded=${offered.length > 0} aria-controls="commands" autocomplete="off"
          aria-activedescendant=${offered.length ? `command-${index}` : nothing} placeholder="Type a command or a task’s name…"
          .value=${this.text} @input=${typed} @keydown=${this.press} />
      </label>
      <ul id="commands" role="listbox" aria-label="Commands" ?hidden=${!offered.length}>
        ${offered.map(
          (
            command,
            at,
          ) => html`<li id="command-${at}" role="option" aria-selected=${at === index} @click=${() => this.run(command)}>
            ${command.symbol}<span class="thread-title" dir="auto">${command.label}</span><span class="muted footnote">${command.hint}</span>
          </li>`,
        )}
      </ul>
      ${offered.length ? nothing : html`<p class="empty muted" role="status">Nothing matches.</p>`}
    </dialog>`;
  }
}
