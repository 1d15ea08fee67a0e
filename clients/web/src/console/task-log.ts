import { html, type PropertyValues } from "lit";
import { property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import "../chat/transcript";
import { Session } from "../thread/session";
import { element } from "../ui/part";
import { View } from "./view";

/** A task's own thread, token by token. */
@element("agui-task-log")
export class TaskLog extends View {
  @property({ attribute: false }) taskId = "";
  private session?: Session;

  protected override willUpdate(changed: PropertyValues) {
    if (!changed.has("taskId") && !changed.has("api")) return;
    this.session?.close();
    this.session = new Session(this.api, this.taskId, {
      extras: async () => ({}),
      agent: () => undefined,
      tools: () => [],
      changed: () => this.requestUpdate(),
      event: () => {},
      missing: () => {},
      failed: (error) => {
        this.failure = error;
      },
    });
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.session?.close();
  }

  override render() {
    const { session, look } = this;
    const blank = session?.loaded && !session.thread.messages.length;
    return html`${this.renderFailure(session?.refusal)}
      ${
        blank
          ? html`<p class="empty muted">This task has not begun.</p>`
          : keyed(
              session,
              html`<agui-transcript .look=${look} .session=${session} .fixed=${true}></agui-transcript>`,
            )
      }`;
  }
}
