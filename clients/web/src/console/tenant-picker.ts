import { html, nothing, type PropertyValues } from "lit";
import { state } from "lit/decorators.js";
import type { Page } from "../transport/api";
import { icon } from "../ui/icons";
import { element, onSubmit } from "../ui/part";
import { inTenant } from "../ui/sign-in";
import { View } from "./view";

/** Lets the platform's staff enter a tenant. That loads the page anew, so nothing of the last tenant stays on it. */
@element("agui-tenant-picker")
export class TenantPicker extends View {
  @state() private tenants: string[] = [];
  @state() private chosen?: string;

  protected override willUpdate(changed: PropertyValues) {
    if (changed.has("api")) void this.load();
  }

  private load = () =>
    this.attempt(async () => {
      const found: string[] = [];
      let cursor: string | undefined = "";
      while (cursor !== undefined) {
        const path = `tenants?limit=1000&cursor=${encodeURIComponent(cursor)}`;
        const page: Page<{ id: string }> = await this.api.json("GET", path);
        found.push(...page.items.map(({ id }) => id));
        cursor = page.nextCursor;
      }
      this.tenants = found;
    });

  override render() {
    const current = this.look.viewer?.tenant ?? "";
    const chosen = this.chosen ?? current;
    const choose = (event: Event) => {
      this.chosen = (event.target as HTMLSelectElement).value;
    };
    const option = (name: string) =>
      html`<option value=${name} .selected=${name === chosen}>${name || "Default tenant"}</option>`;
    // The button comes second because arrow keys change a closed list, and each change would load a page.
    return html`<form @submit=${onSubmit(() => location.assign(inTenant("console", chosen)))}>
        <span class="picker"><select class="input" aria-label="Tenant" @change=${choose} @focus=${this.load}>
          ${[...new Set(["", current, ...this.tenants])].map(option)}
        </select>${icon("chevronDown")}</span>
        ${chosen === current ? nothing : html`<button class="button primary">Enter</button>`}
      </form>
      ${this.renderFailure()}`;
  }
}
