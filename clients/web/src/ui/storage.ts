/** JSON in web storage. Where storage is blocked or full, values last until the page closes. */
class JsonStorage {
  private readonly unsaved = new Map<string, unknown>();

  constructor(private readonly storage: () => Storage) {}

  get<Value>(key: string): Value | undefined {
    if (this.unsaved.has(key)) return this.unsaved.get(key) as Value;
    try {
      return JSON.parse(this.storage().getItem(`agui:${key}`) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, value: unknown): void {
    try {
      if (value === undefined) this.storage().removeItem(`agui:${key}`);
      else this.storage().setItem(`agui:${key}`, JSON.stringify(value));
      this.unsaved.delete(key);
    } catch {
      this.unsaved.set(key, value);
    }
  }

  keys(prefix: string): string[] {
    try {
      const keys = Object.keys(this.storage()).filter((key) => key.startsWith(`agui:${prefix}`));
      return keys.map((key) => key.slice("agui:".length));
    } catch {
      return [];
    }
  }
}

export const thisTab = new JsonStorage(() => sessionStorage);
export const allTabs = new JsonStorage(() => localStorage);
