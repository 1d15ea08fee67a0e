import type { Effect } from "./types";

export interface Warning {
  effects: readonly Effect[];
  decide(goOn: boolean): void;
}

/** Asks the reader before another branch leaves calls behind, since no branch can undo them. */
export class Leaving {
  /** The question that is open, if any. */
  warning?: Warning;
  private checks = 0;

  constructor(
    private readonly effectsAfter: (messageId: string) => Promise<Effect[]>,
    private readonly changed: () => void,
  ) {}

  /** Whether to leave this message and all that follows it. A later check ends an earlier one with false. */
  async check(messageId: string): Promise<boolean> {
    const check = ++this.checks;
    this.warning?.decide(false);
    let accepted: string[] = [];
    // Another call may have run while the warning was open, so the list is fetched again after a yes.
    for (;;) {
      const effects = await this.effectsAfter(messageId);
      if (check !== this.checks) return false;
      if (effects.every(({ callId }) => accepted.includes(callId))) return true;
      if (!(await this.ask(effects))) return false;
      accepted = effects.map(({ callId }) => callId);
    }
  }

  private ask(effects: Effect[]): Promise<boolean> {
    return new Promise((resolve) => {
      const decide = (goOn: boolean) => {
        this.warning = undefined;
        this.changed();
        resolve(goOn);
      };
      this.warning = { effects, decide };
      this.changed();
    });
  }
}
