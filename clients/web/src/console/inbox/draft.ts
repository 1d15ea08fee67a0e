import type { LitElement } from "lit";
import { thisTab } from "../../ui/storage";

interface Kept {
  /** The card's step that was open, such as `decline`. */
  step?: string;
  /** What was typed, by the name of its field. */
  typed: Record<string, string>;
}

/** What one person has typed into one item's card. It outlasts another item, a reload and a new sign-in. */
export class Draft {
  private readonly key: string;

  constructor(user: string | undefined, itemId: string) {
    this.key = `inbox-draft:${location.pathname}:${user}:${itemId}`;
  }

  private get kept(): Kept {
    return thisTab.get<Kept>(this.key) ?? { typed: {} };
  }

  get texts(): string[] {
    return Object.values(this.kept.typed).filter((text) => text.trim());
  }

  forget(): void {
    thisTab.set(this.key, undefined);
  }

  type({ name, type, value }: HTMLInputElement): void {
    const { step, typed } = this.kept;
    if (name && type !== "checkbox") thisTab.set(this.key, { step, typed: { ...typed, [name]: value } });
  }

  enter(step?: string): void {
    thisTab.set(this.key, { ...this.kept, step });
  }

  /** Brings a new card to where the reader left the last one. */
  async restore(card: LitElement): Promise<void> {
    await card.updateComplete;
    const opener = card.querySelector<HTMLElement>(`[data-step="${this.kept.step}"]`);
    // Opening a step focuses its field, which would catch the keys of someone who is only passing through the list.
    card.inert = !!opener;
    opener?.click();
    await this.fill(card);
    card.inert = false;
  }

  async fill(card: LitElement): Promise<void> {
    await card.updateComplete;
    for (const [name, value] of Object.entries(this.kept.typed)) {
      const field = card.querySelector<HTMLInputElement>(`[name="${CSS.escape(name)}"]`);
      if (!field || field.value === value) continue;
      field.value = value;
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    await card.updateComplete;
  }
}
