import type { Interrupt, Message, ToolMessage } from "@ag-ui/core";
import { html, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { waitsForOthers } from "../thread/approvers";
import type { Session } from "../thread/session";
import { ApiError } from "../transport/api";
import { element, Part } from "../ui/part";
import { interruptCard } from "./interrupt";
import type { Respond } from "./interrupt-card";

type Filed = Interrupt & { status: string; canAnswer: boolean };

/** If this is the stand-in result of a call that waits for a person in the background, the id of its interrupt. */
export function filedAs({ role, metadata }: Message): string | undefined {
  const waits = role === "tool" && metadata?.background && ["awaiting", "unknown"].includes(metadata.status);
  return waits ? metadata.interruptId : undefined;
}

/**
 * A call that waits for a person while the conversation goes on. No run lists its interrupt, so it is read and
 * answered through the inbox's routes. A reader who may not answer it sees the call's ordinary card.
 */
@element("agui-filed")
export class FiledCall extends Part {
  @property({ attribute: false }) session!: Session;
  @property({ attribute: false }) result!: ToolMessage;
  @property({ attribute: false }) ordinary!: (result: ToolMessage) => unknown;
  @state() private filed?: Filed;
  private loads = 0;

  protected override willUpdate(changed: PropertyValues) {
    if (this.filed?.id !== filedAs(this.result)) this.filed = undefined;
    // The server replaces the result when the terms change. The look changes when an outage ends.
    if (changed.has("result") || changed.has("look")) void this.load();
  }

  private async load(): Promise<void> {
    const load = ++this.loads;
    const path = `interrupts/${filedAs(this.result)}`;
    const found = await this.session.api.json<Filed>("GET", path).catch(() => undefined);
    if (found && load === this.loads) this.filed = found;
  }

  private readonly respond: Respond = async (id, answer) => {
    try {
      const answered = await this.session.api.json<Filed>("POST", `interrupts/${id}`, answer);
      // An edit may have raised the next interrupt already.
      if (id !== filedAs(this.result)) return;
      this.loads++;
      this.filed = answered;
    } catch (error) {
      this.session.refused(ApiError.from(error));
      throw error;
    } finally {
      this.session.wake();
    }
  };

  override render() {
    const { filed, look, result } = this;
    // The result is corrected only when the call starts or ends, which an answer that is being written puts off.
    if (filed && filed.status !== "open")
      return this.ordinary({ ...result, metadata: { ...result.metadata, why: look.strings.outcomeLater } });
    if (!filed?.canAnswer || waitsForOthers(filed, look)) return this.ordinary(result);
    return html`${interruptCard(filed, this.respond, this.session.api, look)}
      <p class="muted footnote">${look.strings.answerLater}</p>`;
  }
}
