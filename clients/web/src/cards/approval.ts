import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { readable, visible } from "../text/visible";
import { type Api, ApiError } from "../transport/api";
import { notice } from "../ui/controls";
import { icon } from "../ui/icons";
import { element, onEscape, onSubmit, submitOnEnter } from "../ui/part";
import { describe, fill } from "../ui/strings";
import { argsForm, readArgs } from "./args-form";
import { callSheet, changeTable, editSheet } from "./call";
import { effectsWarning, timeOf } from "./effects";
import { InterruptCard } from "./interrupt-card";
import { Preview, type Shown } from "./preview";
import { fieldsOf } from "./schema-fields";
import { fieldList } from "./values";

type Step = "review" | "edit" | "decline";

/** A longer list would push the call itself out of sight of the Approve button. */
const REPEATS_SHOWN = 2;

@element("agui-approval")
export class ApprovalCard extends InterruptCard {
  @property({ attribute: false }) api!: Api;
  @state() private step: Step = "review";
  private readonly preview = new Preview(this);
  /** The arguments that the card was last drawn for, as JSON. */
  private shown = "";

  private get unknown() {
    return this.about.kind === "unknown_outcome";
  }

  private get fields() {
    return fieldsOf(this.about.parameters ?? {}, this.about.args ?? {}).filter(
      ({ path }) => !this.files.some(({ name }) => `${path}` === name),
    );
  }

  /** The arguments that are one attachment each. They are shown by name, since nobody could type an id. */
  private get files() {
    const { fields = [], args = {} } = this.about;
    return fields.filter(({ name, kind }) => kind === "file" && typeof args[name] === "string");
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
    if (step === "edit") this.preview.follow(this.about.args, this.about);
    void this.focusOn(step === "review" ? `[data-step=${left}]` : ".input");
  }

  private typed(form: HTMLFormElement) {
    const { args = {} } = this.about;
    const edited = readArgs(form, args, this.fields, this.look);
    if (typeof edited === "string") this.preview.follow(undefined, new ApiError(400, "invalid_edit", edited));
    else this.preview.follow(edited, edited === args ? this.about : undefined);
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
    if (typeof editedArgs === "string") return form.reportValidity();
    if (!this.preview.shows(editedArgs)) return;
    return this.send({ approved: true, ...(editedArgs !== args && { editedArgs }) });
  }

  override render() {
    const { look, unknown, step } = this;
    const { strings } = look;
    const heading = unknown ? strings.unknownOutcome : strings.approvalNeeded;
    const tool = readable(this.about.tool ?? "");
    return html`<div role="group" aria-label="${heading}: ${tool}"><form class="card ask approval" part="card approval"
      aria-busy=${this.sent} @submit=${onSubmit((data, form) => this.submit(data, form))}
      @input=${step === "edit" ? (event: Event) => this.typed(event.currentTarget as HTMLFormElement) : nothing}
      @click=${this.ignoreDoubleClick} @keydown=${step === "review" ? nothing : onEscape(() => this.go("review"))}>
      <div class="card-head">
        <span class="badge warning">${icon(unknown ? "alert" : "shield")}</span>
        <div><div class="eyebrow">${heading}</div><div class="card-title">${visible(tool, look)}</div></div>
      </div>
      ${
        step === "edit"
          ? html`${this.files.length ? html`<div class="sheet">${fieldList(this.files, look)}</div>` : nothing}
              ${argsForm(this.fields, look)}
              <div class="preview" part="preview" role="group" aria-label=${strings.preview} aria-live="polite">
                <div class="eyebrow">${strings.preview}</div>${this.renderPreview()}
              </div>`
          : this.renderCall()
      }
      ${this.renderRestore()} ${this.renderTerms()} ${this.renderProblem()}
      ${
        step === "decline"
          ? html`<label class="field"><span class="field-name">${strings.feedback}</span>
              <textarea class="input" name="reason" rows="2" dir="auto" @keydown=${submitOnEnter}></textarea></label>`
          : nothing
      }
      ${this.renderWaiting() ?? html`<div class="card-actions">${keyed(step, this.renderActions())}</div>`}
    </form></div>`;
  }

  private renderRestore() {
    const { look } = this;
    const { restoredAt } = this.about;
    if (!restoredAt) return nothing;
    return effectsWarning(fill(look.strings.restored, { when: timeOf(restoredAt, look) }), [], look);
  }

  private renderRepeats({ repeats }: Shown) {
    const { tool = "" } = this.about;
    const effects = repeats?.map((repeat) => ({ ...repeat, tool }));
    return effects ? effectsWarning(this.look.strings.mayRepeat, effects, this.look, REPEATS_SHOWN) : nothing;
  }

  private renderCall() {
    const { look } = this;
    const { args = {}, reason, details, fields, editedBy, changes = [], restoredAt } = this.about;
    const texts = [this.unknown && !restoredAt && look.strings.unknownOutcomeHint, reason];
    return html`${texts.map((text) => (text ? html`<p class="card-text text">${visible(text, look)}</p>` : nothing))}
      ${Object.keys(args).length ? nothing : html`<p class="absent">${look.strings.noArguments}</p>`}
      ${callSheet(args, details, look, fields)} ${editedBy ? editSheet(editedBy, changes, look) : nothing}
      ${this.renderRepeats(this.about)}`;
  }

  private renderPreview() {
    const { look, preview } = this;
    const { strings } = look;
    const { outcome } = preview;
    if (!outcome) return html`<p class="muted card-text">${strings.previewing}</p>`;
    if (outcome instanceof ApiError) {
      const again = html`<button type="button" class="button small" @click=${() => preview.again()}>${strings.retry}</button>`;
      const mayPass = outcome.passing || outcome.status === 429;
      return html`<div role="alert">${notice("error", describe(outcome, strings), mayPass ? again : nothing)}</div>`;
    }
    return html`<p class="card-text text">${visible(outcome.reason ?? strings.previewed, look)}</p>
      ${outcome !== this.about && outcome.changes?.length ? changeTable(outcome.changes, look) : nothing}
      ${callSheet({}, outcome.details, look)} ${this.renderRepeats(outcome)}`;
  }

  private renderActions() {
    const { strings } = this.look;
    const { step, sent, unknown } = this;
    const decline = unknown ? strings.dontRunAgain : strings.decline;
    const to = (next: Step, label: string, style = "") =>
      html`<button type="button" class="button ${style}" data-step=${next} aria-disabled=${sent}
        @click=${() => sent || this.go(next)}>${label}</button>`;
    const confirm = (label: string, style = "primary", ready = true) =>
      html`<button class="button ${style}" aria-disabled=${sent || !ready}>${sent ? icon("spinner") : nothing}${label}</button>`;
    if (step === "decline") return [to("review", strings.back, "quiet"), confirm(decline, "danger")];
    if (step === "edit")
      return [
        to("review", strings.back, "quiet"),
        confirm(strings.approveEdited, "primary", this.preview.shows()),
      ];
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
