import { html, nothing, type PropertyValues } from "lit";
import { state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { readable, visible } from "../text/visible";
import { isObject } from "../transport/json";
import { icon } from "../ui/icons";
import { element, onEscape, onSubmit, submitOnEnter } from "../ui/part";
import { argsForm, readArgs } from "./args-form";
import { InterruptCard } from "./interrupt-card";
import { fieldsOf } from "./schema-fields";
import { command, diff, fields, value } from "./values";

type Step = "review" | "edit" | "decline";

@element("agui-approval")
export class ApprovalCard extends InterruptCard {
  @state() private step: Step = "review";
  /** The arguments that the card was last drawn for, as JSON. */
  private shown = "";

  private get unknown() {
    return this.about.kind === "unknown_outcome";
  }

  private get fields() {
    return fieldsOf(this.about.parameters ?? {}, this.about.args ?? {});
  }

  protected override willUpdate(changed: PropertyValues) {
    super.willUpdate(changed);
    const args = JSON.stringify(this.about.args);
    if (args !== this.shown || this.renderWaiting()) this.step = "review";
    this.shown = args;
  }

  private go(step: Step) {
    const left = this.step;
    this.step = step;
    void this.focusOn(step === "review" ? `[data-step=${left}]` : ".input");
  }

  private submit(data: FormData, form: HTMLFormElement) {
    if (this.step === "decline") {
      const reason = String(data.get("reason")).trim();
      return this.send({ approved: false, ...(reason && { reason }) });
    }
    if (this.step === "review")
      return this.send({ approved: true, ...(data.has("remember") && { remember: "thread" }) });
    const args = this.about.args ?? {};
    const editedArgs = readArgs(form, args, this.fields, this.look);
    return editedArgs && this.send({ approved: true, ...(editedArgs !== args && { editedArgs }) });
  }

  override render() {
    const { look, unknown, step } = this;
    const { strings } = look;
    const heading = unknown ? strings.unknownOutcome : strings.approvalNeeded;
    const tool = readable(this.about.tool ?? "");
    // With no reason to give, the server's message only repeats the heading.
    const reason = this.prompt === `Allow ${this.about.tool}?` ? "" : this.prompt;
    const message = unknown && !this.about.restoredAt ? strings.unknownOutcomeHint : reason;
    return html`<div role="group" aria-label="${heading}: ${tool}"><form class="card ask approval" part="card approval"
      aria-busy=${this.sent} @submit=${onSubmit((data, form) => this.submit(data, form))}
      @click=${this.ignoreDoubleClick} @keydown=${step === "review" ? nothing : onEscape(() => this.go("review"))}>
      <div class="card-head">
        <span class="badge warning">${icon(unknown ? "alert" : "shield")}</span>
        <div><div class="eyebrow">${heading}</div><div class="card-title">${visible(tool, look)}</div></div>
      </div>
      ${message && step !== "edit" ? html`<p class="card-text text">${visible(message, look)}</p>` : nothing}
      ${step === "edit" ? argsForm(this.fields, look) : this.renderCall()}
      ${this.renderTerms()} ${this.renderProblem()}
      ${
        step === "decline"
          ? html`<label class="field"><span class="field-name">${strings.feedback}</span>
              <textarea class="input" name="reason" rows="2" dir="auto" @keydown=${submitOnEnter}></textarea></label>`
          : nothing
      }
      ${this.renderWaiting() ?? html`<div class="card-actions">${keyed(step, this.renderActions())}</div>`}
    </form></div>`;
  }

  private renderCall() {
    const { look } = this;
    const { args = {}, details } = this.about;
    const {
      diff: changes,
      command: argv,
      covers,
      ...rest
    } = isObject(details) ? details : ({} as Record<string, unknown>);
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
      ${Object.keys(args).length ? nothing : html`<p class="absent">${look.strings.noArguments}</p>`}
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

  private renderActions() {
    const { strings } = this.look;
    const { step, sent, unknown } = this;
    const decline = unknown ? strings.dontRunAgain : strings.decline;
    const to = (next: Step, label: string, style = "") =>
      html`<button type="button" class="button ${style}" data-step=${next} aria-disabled=${sent}
        @click=${() => sent || this.go(next)}>${label}</button>`;
    const confirm = (label: string, style = "primary") =>
      html`<button class="button ${style}" aria-disabled=${sent}>${sent ? icon("spinner") : nothing}${label}</button>`;
    if (step === "decline") return [to("review", strings.back, "quiet"), confirm(decline, "danger")];
    if (step === "edit") return [to("review", strings.back, "quiet"), confirm(strings.approveEdited)];
    return [
      this.about.canRemember && !unknown
        ? html`<label class="remember"><input type="checkbox" name="remember" />${strings.remember}</label>`
        : nothing,
      !unknown && this.fields.length ? to("edit", strings.edit, "quiet") : nothing,
      to("decline", decline),
      confirm(unknown ? strings.runAgain : strings.approve),
    ];
  }
}
